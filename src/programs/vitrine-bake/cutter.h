/* Cuts a picture into tiles as its rows come, from the top. */
#pragma once

#include "programs/vitrine-bake/loaf.h"

struct cutter {
	struct loaf *loaf;
	int width, height;
	int rows, bands; /* that have come, and have been cut */
	uint8_t *ring;   /* the last TILE_SIDE rows */
	GArray *tiles;   /* of struct baked_tile, row by row */
};

struct cutter *cutter_create(struct loaf *loaf, int width, int height);
void cutter_destroy(void *data);
/* `width` pixels of premultiplied RGBA. */
void cutter_add_row(struct cutter *cutter, const uint8_t *row);
