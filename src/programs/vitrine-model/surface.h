/* A model's triangles on their way from a file to a mesh. */
#pragma once

#include "gfx/mesh-data.h"

struct surface {
	struct mesh_vertex *vertices; /* a normal is zero where the file has none */
	struct mesh_paint *paints;    /* NULL, or one for each vertex */
	uint32_t *indices;
	size_t vertex_count, index_count;
};

/* Drops the vertices that no triangle uses. */
void surface_compact(struct surface *surface);
/* If it has more triangles than this, keeps its shape with fewer, and forgets its normals. */
void surface_simplify(struct surface *surface, size_t most_triangles);
/* Gives a normal to each corner that lacks one: smooth, but for sharp creases. */
void surface_complete_normals(struct surface *surface);
/* Whether it is the outside of solids that have no holes, so that no back face can be seen. */
bool surface_is_closed(const struct surface *surface);
void surface_finish(struct surface *surface);
