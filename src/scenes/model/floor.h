/* The shadow that a model stands in. */
#pragma once

#include "gfx/mesh.h"
#include "media/model-look.h"

/* A disc, in pieces small enough that perspective within each does not matter. */
enum { FLOOR_RINGS = 6, FLOOR_SPOKES = 16 };

/* Zeroed means none. */
struct floor {
	struct texture texture;
	float level, reach;
	struct point room; /* from the middle of the view to its edges, at a focal length of 1 */
	int up;            /* the model's upright axis */
	float opacity;
	struct vertex grid[FLOOR_SPOKES][FLOOR_RINGS + 1];
};

/* Replaces what `floor` held. */
bool floor_init(struct floor *floor, struct gfx *gfx, const struct model_look *look, bool z_is_up,
		struct point room, struct error *error);
void floor_finish(struct floor *floor, struct gfx *gfx);
/* Lays it under the model in this pose. Returns its bounds, which are empty if it is not seen. */
struct rect floor_lay(struct floor *floor, const struct mesh_pose *pose);
void floor_draw(const struct floor *floor, struct gfx *gfx);
