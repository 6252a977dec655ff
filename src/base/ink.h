/* Whether see-through artwork can be made out on a background, as a black logo on black cannot. */
#pragma once

#include "base/color.h"
#include "base/image.h"

enum ground {
	GROUND_OWN, /* the background will do */
	GROUND_PAPER,
	GROUND_SLATE,
	GROUND_GREY, /* for ink that is both black and white */
};

/* The ground that it needs. Only the outlines count, since they are what meets the background. */
enum ground ink_ground(const struct image *artwork, const uint8_t background[3]);
/* Of any but GROUND_OWN. */
struct color ground_color(enum ground ground);

#define INK_UNSEEN "a ground to be seen on: much of it is the colour of the background"
