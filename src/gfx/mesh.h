/* A model on the GPU, drawn in perspective by shaders/surface.vert or model.vert. */
#pragma once

#include "gfx/gfx.h"
#include "gfx/mesh-data.h"

/* From the eye to the middle of a model, whose radius is 1. */
#define MESH_DISTANCE 3.0f

struct mesh_pose {
	float turn[3][3];    /* columns: where the model's axes point */
	struct point middle; /* in drawing coordinates */
	float focal_length;  /* the size in those of one unit, one unit from the eye */
};

enum mesh_faces { FACES_BOTH, FACES_FRONT, FACES_BACK };

/* Zeroed means none. */
struct mesh {
	const struct mesh_data *data;
	unsigned buffers[2];
};

/* Replaces what `mesh` held. `data` must outlive it. */
void mesh_init(struct mesh *mesh, struct gfx *gfx, const struct mesh_data *data);
void mesh_finish(struct mesh *mesh, struct gfx *gfx);
/* After gfx_use(), into a target whose depth has just been cleared, and is then spent. */
void mesh_draw(const struct mesh *mesh, struct gfx *gfx, const struct mesh_pose *pose);
/* The same in steps: the triangles of one material, which hide none drawn later if they are
 * blended; and after the last of them, the depth is spent. */
void mesh_draw_material(const struct mesh *mesh, struct gfx *gfx, const struct mesh_pose *pose,
			uint32_t material, enum mesh_faces faces);
void mesh_spend_depth(struct gfx *gfx);
/* Where a point of the model is drawn. */
struct point mesh_project(const struct mesh_pose *pose, const float at[3]);
