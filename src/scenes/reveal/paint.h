/* Where the paint lies, on a coarse grid that the CPU keeps, so that it knows what has changed. */
#pragma once

#include "scenes/reveal/mosaic.h"

/* Zeroed means none. Grid points lie `cell` pixels apart, from the view's top left corner. */
struct paint {
	int width, height; /* of the view */
	int cell, columns, rows;
	bool fine;       /* a grid for a small brush */
	int color_block; /* the side of those in `colors`, which changes only with the view */

	struct edge edge;
	bool lasting; /* what is once painted is never taken back */

	uint16_t *closeness; /* to a brush's path: the most on it, and 0 at the edge's reach */
	/* Lasting paint's closeness is moved here as the grain drifts, or a brush that passed near
	 * an old edge would redraw a piece of it. `unset` is the points that have some left to
	 * move. */
	uint16_t *set;
	struct rect unset;
	struct grain *grain;
	double grain_seconds, wanted_seconds;
	uint8_t *level; /* what the shaders read */
	struct mosaic mosaic;
	const struct pixels_range *colors; /* the image's, if known */
	struct damage unsettled;
	struct rect changed_points; /* since the owner last zeroed this */
};

/* Paint that is there already is kept, and stretched to a new size. */
void paint_configure(struct paint *paint, int width, int height, struct edge_spec spec,
		     bool lasting);
void paint_finish(struct paint *paint);
/* A range for each block of `color_block` pixels, borrowed until the view's size changes. */
void paint_set_colors(struct paint *paint, const struct pixels_range *colors);

void paint_stroke(struct paint *paint, struct point from, struct point to);
/* Returns the pixels that it may have touched. Crisp spots that meet flow together. */
struct rect paint_spot(struct paint *paint, struct point at);
void paint_erase(struct paint *paint, struct rect pixels);
/* Takes off even paint that lasts. */
void paint_clear(struct paint *paint);
/* Narrows every stroke by this share of its first width. Returns whether any paint is left. */
bool paint_dry(struct paint *paint, float amount);
/* Moves the ragged edge on, wherever paint is next laid or dried, to the time that the call before
 * named as `next_seconds`. */
void paint_drift(struct paint *paint, double next_seconds);

/* Brings `level` and `mosaic` up to date, and adds the pixels whose look may have changed. */
void paint_settle(struct paint *paint, struct damage *damage);
