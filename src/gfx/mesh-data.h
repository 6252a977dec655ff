/* Triangles as one block of memory, the same in a helper, in the cache and on the way to the GPU:
 * this header, every part's vertices, their paints if it has any, then every part's indices. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
	MESH_MAX_MATERIALS = 128,
	MESH_MAX_PARTS = MESH_MAX_MATERIALS + 32,
	MESH_PART_VERTICES = 65535
};

/* x is to the right, y up and z towards the viewer. Front faces wind anticlockwise. */
struct mesh_vertex {
	float at[3], normal[3];
};

struct mesh_paint {
	float uv[2];
	uint8_t color[4];  /* sRGB, not premultiplied */
	uint32_t material; /* the same at each corner of a triangle */
};

struct mesh_data {
	uint32_t closed; /* no back face is ever seen */
	uint32_t painted;
	uint32_t vertex_count, index_count, part_count;
	struct mesh_part {
		uint32_t vertex_count, index_count; /* indices count from the part's first vertex */
		uint32_t material;
	} parts[MESH_MAX_PARTS];
	struct mesh_vertex vertices[];
};

static inline size_t mesh_data_vertex_bytes(const struct mesh_data *data)
{
	return data->vertex_count *
	       (sizeof *data->vertices + (data->painted ? sizeof(struct mesh_paint) : 0));
}

static inline const uint16_t *mesh_data_indices(const struct mesh_data *data)
{
	return (const uint16_t *)((const char *)data->vertices + mesh_data_vertex_bytes(data));
}

static inline size_t mesh_data_size(const struct mesh_data *data)
{
	return sizeof *data + mesh_data_vertex_bytes(data) +
	       (size_t)data->index_count * sizeof(uint16_t);
}

/* Moves the middle of the vertices to the origin, and scales them to just fit the unit sphere.
 * False if they are all in one place. */
bool mesh_vertices_fit(struct mesh_vertex *vertices, size_t count);
/* Splits the triangles into parts for 16-bit indices, and wherever the material changes. `paints`
 * may be NULL. Free with g_free(); NULL if there are too many parts. */
struct mesh_data *mesh_data_create(const struct mesh_vertex *vertices,
				   const struct mesh_paint *paints, size_t vertex_count,
				   const uint32_t *indices, size_t index_count);
/* Whether bytes from elsewhere hold whole triangles, all within the unit sphere. */
bool mesh_data_valid(const void *bytes, size_t size);
