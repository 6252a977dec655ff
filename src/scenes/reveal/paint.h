/* Where the paint lies, on a coarse grid that the CPU keeps, so that it knows what has changed. */
#pragma once

#include "scenes/reveal/mosaic.h"

/* Zeroed means none. Grid points lie `cell` pixels apart, from the view's top left corner. */
struct paint {
	int width, height; /* of the view */
	int cell, columns, rows;

	enum edge edge;
	bool lasting; /* what is once painted is never taken back */

	uint16_t *closeness; /* to a brush's path: the most on it, and 0 at the brush's radius */
	struct grain *grain;
	double grain_seconds, wanted_seconds;
	uint8_t *level; /* what the shaders read */
	struct mosaic mosaic;
	const struct pixels_range *colors; /* the image's in each tile, if known */
	struct damage unsettled;
	struct rect changed_points; /* since the owner last zeroed this */
};

/* Paint that is there already is kept, and stretched to a new size. */
void paint_configure(struct paint *paint, int width, int height, enum edge edge, bool lasting);
void paint_finish(struct paint *paint);
/* A range for each tile of the mosaic, borrowed until the next resize. */
void paint_set_colors(struct paint *paint, const struct pixels_range *colors);

/* Returns the pixels that it may have touched. */
struct rect paint_stroke(struct paint *paint, struct point from, struct point to, float radius);
void paint_erase(struct paint *paint, struct rect pixels);
/* Takes off even paint that lasts. */
void paint_clear(struct paint *paint);
/* Narrows every stroke by this share of the brush's radius. Returns whether any paint is left. */
bool paint_dry(struct paint *paint, float amount);
/* Moves the ragged edge on, wherever paint is next laid or dried, to the time that the call before
 * named as `next_seconds`. */
void paint_drift(struct paint *paint, double next_seconds);

/* Brings `level` and `mosaic` up to date, and adds the pixels whose look may have changed. */
void paint_settle(struct paint *paint, struct damage *damage);
