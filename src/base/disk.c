#include "base/disk.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/path.h"

#define RESERVE (INT64_C(64) << 20)

static int64_t spare_of(const struct statvfs *disk)
{
	return (int64_t)(disk->f_bavail * disk->f_frsize) - RESERVE;
}

int64_t disk_spare_around(int fd)
{
	struct statvfs disk = {0};
	fstatvfs(fd, &disk);
	return spare_of(&disk);
}

int64_t disk_spare(const char *folder)
{
	struct statvfs disk = {0};
	statvfs(folder, &disk);
	return spare_of(&disk);
}

int64_t disk_age(const struct stat *file)
{
	return llabs(clock_read(CLOCK_REALTIME) - clock_from_timespec(file->st_mtim));
}

static int oldest_first(const void *first, const void *second)
{
	const struct disk_file *a = first, *b = second;
	return (a->age < b->age) - (a->age > b->age);
}

static void clear_file(void *file)
{
	g_free(((struct disk_file *)file)->path);
}

GArray *disk_list(const char *folder, int64_t *total)
{
	GArray *files = g_array_new(false, false, sizeof(struct disk_file));
	g_array_set_clear_func(files, clear_file);
	g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
	*total = 0;
	for (const char *name; entries && (name = g_dir_read_name(entries));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);
		struct stat status;
		if (lstat(path, &status) < 0 || !S_ISREG(status.st_mode))
			continue;
		struct disk_file file = {g_steal_pointer(&path), MAX(status.st_size, DISK_BLOCK),
					 disk_age(&status)};
		g_array_append_val(files, file);
		*total += file.size;
	}
	g_array_sort(files, oldest_first);
	return files;
}

static int lock_unused(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) < 0) {
		close(fd);
		return -1;
	}
	return fd;
}

bool disk_remove_unused(const char *path)
{
	auto_close int fd = lock_unused(path);
	return fd >= 0 && unlink(path) == 0;
}

static void empty_cache(const char *folder, dev_t device, int64_t wanted)
{
	g_autofree char *top = path_in_cache("."), *cache = path_in_cache(DISK_CACHE);
	g_autofree char *vault = path_in_cache(DISK_PYRAMIDS);
	struct stat status;
	if (stat(top, &status) < 0 || status.st_dev != device)
		return;
	int64_t total, in_vault;
	g_autoptr(GArray) files = disk_list(cache, &total), pyramids = disk_list(vault, &in_vault);
	for (unsigned i = 0; i < pyramids->len; i++) {
		const struct disk_file *file = &g_array_index(pyramids, struct disk_file, i);
		int fd = lock_unused(file->path);
		if (fd >= 0 && close(fd) == 0)
			total += file->size;
	}
	if (disk_spare(folder) + total < wanted)
		return;
	for (unsigned i = 0; i < files->len && disk_spare(folder) < wanted; i++)
		unlink(g_array_index(files, struct disk_file, i).path);
	for (unsigned i = 0; i < pyramids->len && disk_spare(folder) < wanted; i++)
		disk_remove_unused(g_array_index(pyramids, struct disk_file, i).path);
}

bool disk_make_room(const char *folder, uint64_t bytes, struct error *error)
{
	struct stat status;
	if (stat(folder, &status) < 0)
		return error_set(error, "%s: %m", folder);
	int64_t wanted = (int64_t)MIN(bytes, INT64_MAX);
	if (wanted && disk_spare(folder) < wanted)
		empty_cache(folder, status.st_dev, wanted);
	int64_t spare = MAX(disk_spare(folder), 0);
	return wanted <= spare ||
	       error_set(error,
			 "not enough room on the disk: %.0f MB are needed, and it can spare %.0f",
			 bytes / 1e6 + 0.5, spare / 1e6);
}
