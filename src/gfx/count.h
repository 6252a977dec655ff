/* The pixels that each shader really shades, and the memory traffic that goes with them. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "gfx/mesh.h"

struct pass {
	char shader[128];
	bool blend;
	int instructions; /* for each pixel; 0 until gfx/cost.h or a driver has said */
	int64_t draws;
	double pixels, texel_bytes;
};

struct counts {
	GArray *passes;      /* NULL unless counting */
	double target_bytes; /* tiles loaded and stored, and models read */
	int64_t jobs;        /* each target and scissor that was drawn into */
	int64_t vertices, upload_bytes;
};

/* Counts every draw from now on, starting again from nothing. */
void gfx_start_counting(struct gfx *gfx);
const struct counts *gfx_counts(const struct gfx *gfx);
void counts_describe(const struct counts *counts, json_t *object);

/* For the files of gfx/, after each GL draw. */
void count_triangles(struct gfx *gfx, const struct vertex *vertices, int count);
void count_mesh(struct gfx *gfx, const struct mesh_pose *pose, bool closed,
		const struct mesh_vertex *vertices, const uint16_t *indices, size_t count);
/* The tiles under the scissor are stored, and loaded first unless they start from a clear. */
void count_tiles(struct gfx *gfx, bool loaded);
