/* All that a file's meshes are made of, on its way to a look. */
#pragma once

#include "base/color.h"
#include "programs/vitrine-model/material.h"
#include "programs/vitrine-model/omissions.h"
#include "programs/vitrine-model/surface.h"

struct materials;

struct materials *materials_create(struct omissions *omissions);
/* Takes NULL. */
void materials_destroy(struct materials *materials);

/* Paints the vertices of one mesh. */
struct brush {
	struct placing placing;
	struct color tint;
	uint32_t material;
};

/* `index` tells this material from the file's others; they are numbered from 0, with few gaps. */
struct brush materials_brush(struct materials *materials, const struct material *material,
			     size_t index, bool has_uv, bool has_colors);
/* For a vertex at that place in its set of coordinates, and of that colour or else white. */
struct mesh_paint brush_paint(const struct brush *brush, float u, float v, struct color own);

/* It lasts as long as `materials`. */
struct model_look *materials_look(struct materials *materials);
/* Last: makes one of the materials that differ only in colour, and brings each one's triangles
 * together, in the order that they had. */
void materials_gather(struct materials *materials, struct surface *surface);
