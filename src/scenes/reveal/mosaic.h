/* The screen in tiles, each known to be bare, painted or crossed by an edge. Only the last need
 * more than a copy of one picture, and only those whose look has changed need drawing again. */
#pragma once

#include <stddef.h>

#include "base/damage.h"
#include "scenes/reveal/edge.h"

enum tile_kind { TILE_BARE, TILE_EDGE, TILE_PAINTED };

enum { CELLS_A_TILE = 4, MAX_GRID_COLUMNS = 2048 };

/* vc4 stores a texture of bytes in squares of this side, and is slow to write a part of one. */
enum { BAND = 8 };

static inline int in_whole_bands(int rows)
{
	return (rows + BAND - 1) / BAND * BAND;
}

struct tile {
	uint8_t kind;
	struct edge_limits limits;
	int64_t changed; /* the version in which it last may have looked new */
};

/* Zeroed means none. It is laid over a grid of levels, whose points are its cells' corners. */
struct mosaic {
	int width, height;       /* of the view */
	int columns, rows, side; /* tiles, and the pixels along one */
	struct tile *tiles;
	int64_t version;
	bool new_look;               /* so a tile may change though its levels have not */
	int grid_columns, grid_rows; /* in whole lanes, and whole bands */
	uint8_t *levels_before;
};

/* Covers a view of this size, all bare. */
void mosaic_init(struct mosaic *mosaic, int width, int height, int cell);
void mosaic_finish(struct mosaic *mosaic);

/* Knowing the image's colours in each block of `block` pixels narrows the edge to a tile or two;
 * they may be NULL. The next review must be of the whole grid. */
void mosaic_set_look(struct mosaic *mosaic, const struct edge *edge,
		     const struct pixels_range *colors, int block);

/* Makes a new version from levels that have changed only in these boxes of points, and adds the
 * tiles that may look new to `damage`. */
void mosaic_review(struct mosaic *mosaic, const uint8_t *levels, const struct rect *boxes,
		   int count, struct damage *damage);
