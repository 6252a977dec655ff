#include "media/vault.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/clock.h"
#include "base/disk.h"
#include "base/path.h"
#include "media/cache.h"
#include "wire/tiles.h"

#define DRAFT ".draft"
/* A pyramid's modification time is its last use, to the hour. */
#define HOUR (3600 * SECOND)
#define KEEP_IN_NEED (24 * HOUR)
#define KEEP (90 * KEEP_IN_NEED)
enum { BLOCK = 1 << 20, SAMPLE = 4096, SAMPLES = 16, LOOK_EVERY_US = 100000 };

static struct cache shelves(void)
{
	return (struct cache){path_in_cache(DISK_PYRAMIDS), path_in_cache(CACHE_ALIASES)};
}

static char *path_of(const char *folder, const struct vault_name *name, const char *ending)
{
	g_autofree char *directory = path_in_cache(folder);
	return g_strconcat(directory, "/", name->text, ending, NULL);
}

static struct vault_name name_of(GChecksum *sum)
{
	struct vault_name name;
	g_strlcpy(name.text, g_checksum_get_string(sum), sizeof name.text);
	return name;
}

/* Not by its change time, which moves whenever an install links to the file. The samples stand in
 * for that. */
struct vault_name vault_identify(int picture)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	struct stat file = {0};
	fstat(picture, &file);
	int64_t facts[] = {(int64_t)file.st_ino, file.st_size, clock_from_timespec(file.st_mtim)};
	g_checksum_update(sum, (const guchar *)facts, sizeof facts);
	for (int i = 0; i < SAMPLES; i++) {
		guchar sample[SAMPLE];
		ssize_t count = pread(picture, sample, sizeof sample, file.st_size / SAMPLES * i);
		g_checksum_update(sum, sample, MAX(count, 0));
	}
	return name_of(sum);
}

static bool read_contents(int picture, const atomic_bool *cancelled, struct vault_name *name)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autofree void *block = g_malloc(BLOCK);
	ssize_t count = 0;
	for (off_t at = 0; !*cancelled && (count = pread(picture, block, BLOCK, at)) > 0;
	     at += count) {
		uint64_t digest = checksum(block, count);
		g_checksum_update(sum, (const guchar *)&digest, sizeof digest);
	}
	*name = name_of(sum);
	return count >= 0;
}

static int open_pyramid(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	if (fd >= 0 && !pyramid_read_header(fd, &(struct pyramid_header){0})) {
		close(fd);
		return -1;
	}
	return fd;
}

int vault_find(const struct vault_name *identity)
{
	g_autofree char *path = path_of(CACHE_ALIASES, identity, "");
	int fd = open_pyramid(path);
	struct stat file;
	if (fd >= 0 && flock(fd, LOCK_SH) == 0 && fstat(fd, &file) == 0 && disk_age(&file) > HOUR)
		futimens(fd, NULL);
	return fd;
}

void vault_discard(const struct vault_name *identity)
{
	g_autofree char *alias = path_of(CACHE_ALIASES, identity, "");
	g_autofree char *path = realpath(alias, NULL);
	if (path)
		unlink(path);
}

/* Gives the size of what is left. A draft that nobody holds was cut off. */
static int64_t sweep(int64_t age, bool *found)
{
	g_autofree char *folder = path_in_cache(DISK_PYRAMIDS);
	int64_t total;
	g_autoptr(GArray) files = disk_list(folder, &total);
	for (unsigned i = 0; i < files->len; i++) {
		const struct disk_file *file = &g_array_index(files, struct disk_file, i);
		if ((file->age >= age || g_str_has_suffix(file->path, DRAFT)) &&
		    disk_remove_unused(file->path)) {
			total -= file->size;
			*found = true;
		}
	}
	return total;
}

bool vault_clear_out(void)
{
	bool found = false;
	sweep(KEEP_IN_NEED, &found);
	return found;
}

/* Gives the pyramid this picture's name too, if it exists. */
static bool adopt(const struct vault_draft *draft)
{
	g_autofree char *path = path_of(DISK_PYRAMIDS, &draft->contents, "");
	int fd = open_pyramid(path);
	if (fd < 0)
		return false;
	close(fd);
	struct cache cache = shelves();
	cache_alias(&cache, draft->identity.text, draft->contents.text);
	cache_finish(&cache);
	return true;
}

/* Whoever held it before may have renamed or deleted it. */
static bool is_ours(int fd, const char *path)
{
	struct stat held, named;
	return flock(fd, LOCK_EX | LOCK_NB) == 0 && fstat(fd, &held) == 0 &&
	       stat(path, &named) == 0 && held.st_ino == named.st_ino;
}

bool vault_begin(struct vault_draft *draft, int picture, const atomic_bool *cancelled,
		 struct error *error)
{
	draft->file = -1;
	if (!read_contents(picture, cancelled, &draft->contents))
		return error_set(error, "%m");
	g_autofree char *folder = path_in_cache(DISK_PYRAMIDS);
	g_autofree char *path = path_of(DISK_PYRAMIDS, &draft->contents, DRAFT);
	g_mkdir_with_parents(folder, 0755);
	for (; !*cancelled && !adopt(draft); g_usleep(LOOK_EVERY_US)) {
		int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
		if (fd < 0)
			return error_set(error, "its tiles cannot be stored in %s: %m", folder);
		if (is_ours(fd, path) && ftruncate(fd, 0) == 0) {
			int64_t others = sweep(KEEP, &(bool){0});
			draft->file = fd;
			draft->most_bytes = (disk_spare(folder) + others) / 2 - others;
			break;
		}
		close(fd);
	}
	return true;
}

static void close_draft(struct vault_draft *draft)
{
	flock(draft->file, LOCK_UN); /* a decoder that is slow to die shares the lock */
	close(draft->file);
	draft->file = -1;
}

void vault_abandon(struct vault_draft *draft)
{
	if (draft->file < 0)
		return;
	g_autofree char *path = path_of(DISK_PYRAMIDS, &draft->contents, DRAFT);
	unlink(path);
	close_draft(draft);
}

bool vault_commit(struct vault_draft *draft, int picture, struct error *error)
{
	g_autofree char *from = path_of(DISK_PYRAMIDS, &draft->contents, DRAFT);
	g_autofree char *to = path_of(DISK_PYRAMIDS, &draft->contents, "");
	struct vault_name now = vault_identify(picture);
	if (strcmp(now.text, draft->identity.text) != 0) {
		vault_abandon(draft);
		return true;
	}
	if (fdatasync(draft->file) < 0 || rename(from, to) < 0) {
		bool deleted = errno == ENOENT;
		error_set(error, "its tiles cannot be stored: %m");
		vault_abandon(draft);
		return deleted;
	}
	close_draft(draft);
	return adopt(draft) || error_set(error, "the decoder's answer makes no sense");
}
