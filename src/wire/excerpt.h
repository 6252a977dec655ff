/* A picture or a clip that lies inside another file, as a data: URI in base64. The player names it
 * by a path below that file, and opens the file at the URI; the helper decodes it from there. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* In a file that has no name, each URI begins with its own digest, within this many bytes. */
enum { EXCERPT_HEAD = 160 };

/* Offsets in the file. */
struct excerpt {
	size_t payload, end;
};

/* Whether such a URI begins at `at`. */
bool excerpt_find(const char *bytes, size_t size, size_t at, struct excerpt *excerpt);
/* `edition` changes with the file. `place` is the path that it would have as a file of its own,
 * for messages and for its links. Free with g_free(). */
char *excerpt_path(const char *file, size_t at, uint64_t edition, const char *place);
/* That place; any other path is its own. */
const char *excerpt_place(const char *path);
/* As open() does, but the path may be an excerpt's. */
int excerpt_open(const char *path, int flags);
/* A memfd with the first bytes of the excerpt at which `fd` stands, or -1 if it stands at none. */
int excerpt_decode(int fd, size_t most_bytes);
