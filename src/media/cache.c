#include "media/cache.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include <glib.h>

#include "base/checksum.h"
#include "base/clock.h"
#include "base/descriptor.h"
#include "base/disk.h"
#include "base/identity.h"
#include "base/log.h"
#include "base/path.h"
#include "wire/excerpt.h"

#define MOST_BYTES (INT64_C(512) << 20)
#define LARGEST_HASHED (64 << 20)
#define WRITES_PER_SWEEP 256
#define HOUR (3600 * SECOND)
/* An entry's modification time is its last use, to the hour. What was used within a day is never
 * displaced: a playlist larger than the cache would otherwise rewrite the card on every lap. */
#define KEEP_FOR (24 * HOUR)

void cache_init(struct cache *cache)
{
	*cache = (struct cache){path_in_cache(DISK_CACHE), path_in_cache(CACHE_ALIASES)};
}

void cache_finish(struct cache *cache)
{
	g_free(cache->folder);
	g_free(cache->aliases);
}

static void add_identity(GChecksum *sum, struct identity identity)
{
	g_checksum_update(sum, (const guchar *)identity.text, (gssize)strlen(identity.text) + 1);
}

static bool add_contents(GChecksum *sum, int fd, const struct stat *file)
{
	if (file->st_size > LARGEST_HASHED)
		return false;
	guchar block[1 << 16];
	ssize_t count;
	g_checksum_update(sum, (const guchar *)&file->st_size, sizeof file->st_size);
	for (off_t at = 0; (count = pread(fd, block, sizeof block, at)) > 0; at += count)
		g_checksum_update(sum, block, count);
	return count == 0;
}

/* By identity alone: reading all of a page for each of its pictures would cost more than it saves.
 */
static void add_excerpt(GChecksum *sum, int fd, const struct stat *file, off_t at)
{
	guchar head[EXCERPT_HEAD] = {0};
	if (file->st_nlink == 0 && pread(fd, head, sizeof head, at) > 0) {
		g_checksum_update(sum, head, sizeof head);
	} else {
		add_identity(sum, identity_of_open(fd));
		g_checksum_update(sum, (const guchar *)&at, sizeof at);
	}
}

char *cache_key(enum cache_naming naming, const char *program, const void *request,
		size_t request_size, const int *fds, int fd_count)
{
	g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
	g_autofree char *path = path_installed(program);
	struct stat file = {0};
	add_identity(sum, identity_at(path));
	for (int i = 0; i < fd_count; i++) {
		fstat(fds[i], &file);
		off_t at = lseek(fds[i], 0, SEEK_CUR);
		if (naming == BY_IDENTITY && at > 0)
			add_excerpt(sum, fds[i], &file, at);
		else if (naming == BY_IDENTITY)
			add_identity(sum, identity_of_open(fds[i]));
		else if (at > 0 || !add_contents(sum, fds[i], &file))
			return NULL;
	}
	g_checksum_update(sum, request, (gssize)request_size);
	return g_strndup(g_checksum_get_string(sum), 32);
}

/* The real path of what this key finds, or NULL. */
static char *find_entry(const struct cache *cache, const char *key)
{
	g_autofree char *own = g_build_filename(cache->folder, key, NULL);
	g_autofree char *alias = g_build_filename(cache->aliases, key, NULL);
	char *path = realpath(own, NULL);
	return path ? path : realpath(alias, NULL);
}

void cache_alias(const struct cache *cache, const char *alias, const char *key)
{
	g_autofree char *entry = find_entry(cache, key);
	g_autofree char *link = g_build_filename(cache->aliases, alias, NULL);
	if (!entry || g_mkdir_with_parents(cache->aliases, 0755) < 0)
		return;
	unlink(link);
	if (symlink(entry, link) < 0)
		log_info("not cached: %s: %m", link);
}

static void drop_dead_aliases(const struct cache *cache)
{
	g_autoptr(GDir) links = g_dir_open(cache->aliases, 0, NULL);
	for (const char *name; links && (name = g_dir_read_name(links));) {
		g_autofree char *link = g_build_filename(cache->aliases, name, NULL);
		if (access(link, F_OK) < 0)
			unlink(link);
	}
}

/* An entry is a result and then its checksum, which this takes off. */
static bool check_entry(struct blob *blob)
{
	uint64_t sum;
	if (blob->size <= sizeof sum)
		return false;
	size_t size = blob->size - sizeof sum;
	memcpy(&sum, (const char *)blob->bytes + size, sizeof sum);
	if (sum != checksum(blob->bytes, size) ||
	    mremap(blob->bytes, blob->size, size, 0) == MAP_FAILED)
		return false;
	blob->size = size;
	return true;
}

bool cache_read(const struct cache *cache, const char *key, size_t most_bytes, struct blob *blob)
{
	g_autofree char *path = find_entry(cache, key);
	int fd = path ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK) : -1;
	if (fd < 0)
		return false;
	struct stat file;
	if (fstat(fd, &file) == 0 && disk_age(&file) > HOUR)
		futimens(fd, NULL);
	if (blob_map_file(blob, fd, most_bytes + sizeof(uint64_t), &(struct error){0}) &&
	    !check_entry(blob)) {
		log_info("%s is damaged; decoding again", path);
		blob_unmap(blob);
		unlink(path);
	}
	close(fd);
	return blob->bytes != NULL;
}

static bool has_room(const struct cache *cache, int64_t size)
{
	return size <= MOST_BYTES - cache->used && size <= disk_spare(cache->folder);
}

static bool make_room(struct cache *cache, int64_t size)
{
	if (cache->used && has_room(cache, size))
		return true;
	g_autoptr(GArray) files = disk_list(cache->folder, &cache->used);
	for (unsigned i = 0; i < files->len && !has_room(cache, size); i++) {
		const struct disk_file *file = &g_array_index(files, struct disk_file, i);
		if (file->age >= KEEP_FOR && unlink(file->path) == 0)
			cache->used -= file->size;
	}
	return has_room(cache, size);
}

/* Not flushed: after a power cut the checksum tells, and the card is spared the wait. */
bool cache_write(struct cache *cache, const char *key, const struct blob *blob)
{
	if (cache->writes++ % WRITES_PER_SWEEP == 0)
		drop_dead_aliases(cache);
	int64_t size = MAX((int64_t)blob->size, DISK_BLOCK);
	if (size > MOST_BYTES || g_mkdir_with_parents(cache->folder, 0755) < 0 ||
	    !make_room(cache, size))
		return false;
	g_autofree char *path = g_build_filename(cache->folder, key, NULL);
	g_autofree char *draft = g_strconcat(path, ".XXXXXX", NULL);
	uint64_t sum = checksum(blob->bytes, blob->size);
	auto_close int fd = g_mkstemp_full(draft, O_WRONLY | O_CLOEXEC, 0600);
	bool kept = fd >= 0 && blob_write(fd, blob->bytes, blob->size) &&
		    blob_write(fd, &sum, sizeof sum) && rename(draft, path) == 0;
	if (kept) {
		cache->used += size;
	} else {
		log_info("not cached: %s: %m", path);
		unlink(draft);
	}
	return kept;
}
