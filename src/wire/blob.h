/* Bulk data between processes: a memfd, sealed so that its maker cannot change what was checked. */
#pragma once

#include <stddef.h>

#include "base/error.h"

/* A mapping. Zeroed means none. */
struct blob {
	void *bytes;
	size_t size;
};

/* An empty memfd to write() to, or -1. */
int blob_create(struct error *error);
/* Fails with errno set. */
bool blob_write(int fd, const void *bytes, size_t size);
/* Fixes its size and its bytes for good. */
bool blob_seal(int fd, struct error *error);
/* Maps a helper's memfd to read, once it is known that it cannot shrink or change. */
bool blob_map_sealed(struct blob *blob, int fd, size_t most_bytes, struct error *error);
/* Maps a file of the player's own to read, and reads it in now. */
bool blob_map_file(struct blob *blob, int fd, size_t most_bytes, struct error *error);

void blob_unmap(struct blob *blob);
