/* Room on the disk. 64 MiB of it are always left free, and the cache gives way to all else. */
#pragma once

#include <glib.h>
#include <stdint.h>
#include <sys/stat.h>

#include "base/error.h"

/* For path_in_cache(): entries that may be deleted at any time. */
#define DISK_CACHE "decoded"
/* And those that are dear to make again, which go last, and never while they are locked. */
#define DISK_PYRAMIDS "pyramids"

enum { DISK_BLOCK = 4096 }; /* the least that a file takes */

struct disk_file {
	char *path;
	int64_t size, age;
};

/* What may still be written on this folder's disk; below zero if it is too full already. */
int64_t disk_spare(const char *folder);
int64_t disk_spare_around(int fd);
/* Whether that is `bytes` or more. Deletes cache entries, if that makes it so. Blocks. */
bool disk_make_room(const char *folder, uint64_t bytes, struct error *error);

/* A folder's ordinary files as disk_file, oldest first, and their size together. */
GArray *disk_list(const char *folder, int64_t *total);
/* Deletes a file, unless somebody holds a lock on it. */
bool disk_remove_unused(const char *path);
/* Since it was modified. A board with no battery may think that a file comes from the future. */
int64_t disk_age(const struct stat *file);
