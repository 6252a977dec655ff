/* What tells one version of a file from every other, without reading it.
 *
 * It holds the change time, which no copying tool can set, so that new bytes never look like old.
 * But a hard link moves that time too. Files in the state folder are linked from one show to the
 * next, and never rewritten in place, so theirs is left out. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/stat.h>

enum { IDENTITY_BYTES = 72 };

struct identity {
	char text[IDENTITY_BYTES]; /* one word; empty if there is no such file */
	int64_t changed;           /* the latest time in it */
};

/* Both `path` and `real` are real paths. */
struct identity identity_at(const char *path);
struct identity identity_from(const char *real, const struct stat *status);
struct identity identity_of_open(int file);
/* Whether that is the text of this one, or was before the file gained or lost a link. */
bool identity_resembles(struct identity identity, const char *text);
