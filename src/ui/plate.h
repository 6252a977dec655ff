/* A rounded rectangle with a rim, as cells for the "plate" shader. */
#pragma once

#include "gfx/gfx.h"

struct plate {
	struct box box;
	float radius;    /* above 0, and at most half the shorter side */
	float rim_width; /* inside the box; 0 for none */
	struct color rim;
	bool loose; /* it may lie between pixels, or be bent */
};

enum { PLATE_CELLS = 9, PLATE_MIDDLE = 4 }; /* row by row; the middle one is a flat fill */

struct cell {
	struct box place, uv;
};

/* A cell may be empty. */
struct cell plate_cell(const struct plate *plate, int index);
/* Begins the draw, whose vertices give the fill. */
void plate_use(const struct plate *plate, struct gfx *gfx);
