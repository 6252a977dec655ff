/* Drawing ghosts. Each body is shaded into a tile of a small target;
 * the screen gets one smooth read a pixel, and only the face is worked out in full. */
#pragma once

#include "effects/ghost-motion.h"
#include "gfx/gfx.h"

struct ghost_look {
	struct color main, border;
	bool flat;
};

/* Starts zeroed. */
struct ghost_painter {
	struct texture noise, bodies;
	float detail;
	struct ghost_tile {
		struct box place;  /* in view pixels */
		struct box texels; /* in the targets */
	} tiles[MOST_GHOSTS];
};

/* `detail` is 1 for the finest tiles. */
bool ghost_painter_init(struct ghost_painter *painter, struct gfx *gfx, float detail,
			struct error *error);
void ghost_painter_finish(struct ghost_painter *painter, struct gfx *gfx);
void ghost_painter_prepare(struct ghost_painter *painter, struct gfx *gfx,
			   const struct ghosts *ghosts, const struct haunt *haunt,
			   const struct ghost_look *look);
void ghost_painter_draw(const struct ghost_painter *painter, struct gfx *gfx,
			const struct ghosts *ghosts, const struct haunt *haunt,
			const struct ghost_look *look);
