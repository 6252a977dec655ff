/* The picture as a sketch studies it, and how fast its colour changes. */
#pragma once

#include "base/color.h"
#include "programs/vitrine-load/sketch-plane.h"

struct subject {
	int width, height;
	const uint8_t *rgba;
	size_t stride;
	float unit;    /* its pixels to one of a 1080p screen; never more than 1 */
	float detail;  /* from 0 to 1 */
	bool negative; /* the pen is lighter than the paper */
};

/* Of whichever channel changes most, from dark to light, in whole ranges to a unit. */
struct slopes {
	struct plane across, down;
};

/* From 0 to 1: the sum of its channels, so weighted. */
struct plane subject_plane(const struct subject *subject, struct color weights);
/* The nearest pixel. */
const uint8_t *subject_rgb(const struct subject *subject, struct point at);
/* From 0 to 1: how like skin, of any complexion, its colour is there. */
float subject_skin(const struct subject *subject, struct point at);
struct slopes subject_slopes(const struct subject *subject);
/* The share of each square of this side that has any texture. */
struct plane slopes_busy(const struct slopes *slopes, int side);
void slopes_finish(struct slopes *slopes);
