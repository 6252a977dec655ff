/* The files that a drawing links to. A decoder opens none: it answers with their names, and is
 * asked again with those that the player has found in the show. */
#pragma once

#include "wire/pixels.h"
#include "wire/wire.h"

enum { MOST_LINKS = WIRE_MAX_FDS - 1, LONGEST_LINK = 255 };

/* Among the names, it stands for all of the show's fonts. */
#define LINK_TO_FONTS "/fonts/"

/* The files come after the drawing's own. */
struct linked_request {
	struct pixels_request pixels;
	uint32_t marks[MOST_LINKS]; /* link_mark() of the name of each */
};

uint32_t link_mark(const char *name);
