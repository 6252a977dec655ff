/* An SVG together with the pictures and fonts that it holds or links to. */
#pragma once

#include "programs/vitrine-load/original.h"
#include "wire/links.h"

enum { LINKED_LONGEST_SIDE = 4096 };

/* For an original whose `svg` is set: one name a line, or NULL if it links to nothing. */
char *linked_list(const struct original *original);
/* Mends it and makes it ready to draw, with its pictures no longer than `side`. `message` may be
 * NULL, or a request that brings no files. Adds to `lacks`, and gives what svg_mend() does. */
GBytes *linked_complete(struct original *original, const struct wire_message *message, int side,
			GPtrArray *lacks, struct error *error);
/* For any original, where there is nobody to find its links or hear what it lacks. */
bool linked_stand_alone(struct original *original, struct error *error);
