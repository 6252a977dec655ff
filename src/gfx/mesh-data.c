#include "gfx/mesh-data.h"

#include <glib.h>
#include <math.h>
#include <string.h>

bool mesh_vertices_fit(struct mesh_vertex *vertices, size_t count)
{
	double middle[3], radius = 0;
	for (int axis = 0; axis < 3; axis++) {
		float low = INFINITY, high = -INFINITY;
		for (size_t i = 0; i < count; i++) {
			low = MIN(low, vertices[i].at[axis]);
			high = MAX(high, vertices[i].at[axis]);
		}
		middle[axis] = ((double)low + high) / 2;
	}
	for (size_t i = 0; i < count; i++) {
		const float *at = vertices[i].at;
		double x = at[0] - middle[0], y = at[1] - middle[1], z = at[2] - middle[2];
		radius = MAX(radius, x * x + y * y + z * z);
	}
	radius = sqrt(radius);
	/* Adding zero turns -0 into 0, so that equal places have equal bytes. */
	for (size_t i = 0; radius > 0 && i < count; i++)
		for (int axis = 0; axis < 3; axis++)
			vertices[i].at[axis] = (vertices[i].at[axis] - middle[axis]) / radius + 0.0;
	return radius > 0;
}

struct mesh_data *mesh_data_create(const struct mesh_vertex *vertices,
				   const struct mesh_paint *paints, size_t vertex_count,
				   const uint32_t *indices, size_t index_count)
{
	g_autofree struct mesh_data *data =
		g_malloc0(sizeof *data +
			  index_count * (sizeof *vertices + sizeof *paints + sizeof(uint16_t)));
	g_autofree struct mesh_paint *kept_paints =
		g_new(struct mesh_paint, paints ? index_count : 0);
	data->painted = paints != NULL;
	g_autofree uint16_t *short_indices = g_new(uint16_t, index_count);
	g_autofree struct {
		uint16_t part, index;
	} *placed = g_malloc0_n(vertex_count, sizeof *placed);

	struct mesh_part *part = NULL;
	for (size_t i = 0; i < index_count; i++) {
		uint32_t vertex = indices[i], material = paints ? paints[vertex].material : 0;
		if (!part || (i % 3 == 0 && (part->vertex_count + 3 > MESH_PART_VERTICES ||
					     part->material != material))) {
			if (data->part_count == MESH_MAX_PARTS)
				return NULL;
			part = &data->parts[data->part_count++];
			part->material = material;
		}
		if (placed[vertex].part != data->part_count) {
			placed[vertex].part = data->part_count;
			placed[vertex].index = part->vertex_count++;
			if (paints)
				kept_paints[data->vertex_count] = paints[vertex];
			data->vertices[data->vertex_count++] = vertices[vertex];
		}
		short_indices[data->index_count++] = placed[vertex].index;
		part->index_count++;
	}
	if (paints)
		memcpy(data->vertices + data->vertex_count, kept_paints,
		       data->vertex_count * sizeof *paints);
	memcpy((void *)mesh_data_indices(data), short_indices, index_count * sizeof(uint16_t));
	return g_memdup2(data, mesh_data_size(data));
}

bool mesh_data_valid(const void *bytes, size_t size)
{
	const struct mesh_data *data = bytes;
	if (size < sizeof *data || data->part_count > MESH_MAX_PARTS || !data->index_count ||
	    data->index_count > size || data->vertex_count > size / sizeof *data->vertices ||
	    mesh_data_size(data) != size)
		return false;
	const uint16_t *indices = mesh_data_indices(data);
	uint64_t vertex_count = 0, index_count = 0;
	for (const struct mesh_part *part = data->parts; part < data->parts + data->part_count;
	     part++) {
		vertex_count += part->vertex_count;
		index_count += part->index_count;
		if (part->index_count % 3 || index_count > data->index_count ||
		    part->material >= MESH_MAX_MATERIALS)
			return false;
		for (uint32_t i = 0; i < part->index_count; i++)
			if (*indices++ >= part->vertex_count)
				return false;
	}
	for (uint32_t i = 0; i < data->vertex_count; i++) {
		const float *at = data->vertices[i].at;
		if (!(at[0] * at[0] + at[1] * at[1] + at[2] * at[2] < 1.001f))
			return false;
	}
	return vertex_count == data->vertex_count && index_count == data->index_count;
}
