/* Decoded results on disk, within a fixed size, each with a checksum. Reading and writing block. */
#pragma once

#include <stdint.h>

#include "wire/blob.h"

#define CACHE_ALIASES "aliases"

struct cache {
	char *folder;
	char *aliases; /* links that give entries further names */
	int64_t used;  /* as far as the writer knows; 0 to look afresh */
	unsigned writes;
};

void cache_init(struct cache *cache);
void cache_finish(struct cache *cache);

/* By contents, any copy of the files has the same key, at the price of reading them. */
enum cache_naming { BY_IDENTITY, BY_CONTENTS };
/* Names the answer to a request: it changes with any of the files, and with the program. NULL if
 * they are too large to be read. */
char *cache_key(enum cache_naming naming, const char *program, const void *request,
		size_t request_size, const int *fds, int fd_count);
/* Makes `alias` find what `key` finds, for as long as that is kept. */
void cache_alias(const struct cache *cache, const char *alias, const char *key);
bool cache_read(const struct cache *cache, const char *key, size_t most_bytes, struct blob *blob);
/* One thread only. With no room, or on failure, the result is not kept. */
bool cache_write(struct cache *cache, const char *key, const struct blob *blob);
