/* The pixels that each shader really shades, and the memory traffic that goes with them. */
#pragma once

#include "gfx/cost.h"
#include "gfx/mesh.h"

/* Counts every draw from now on, starting again from nothing. `board` is NULL, or one
 * that has a compiler. */
void gfx_start_counting(struct gfx *gfx, const struct board *board);
const struct counts *gfx_counts(const struct gfx *gfx);
/* From now on only one pixel of each target is really drawn, though all are counted. */
void gfx_only_count(struct gfx *gfx);

/* For the files of gfx/, after each GL draw. */
void count_triangles(struct gfx *gfx, const struct vertex *vertices, int count);
void count_mesh(struct gfx *gfx, const struct mesh_pose *pose, enum mesh_faces faces,
		const struct mesh_vertex *vertices, const uint16_t *indices, size_t count);
/* The tiles under the scissor are stored, and loaded first unless they start from a clear. */
void count_tiles(struct gfx *gfx, bool loaded);
/* Once, after those tiles are counted: the driver has been told to drop their depth. */
void count_depth_unstored(struct gfx *gfx);
