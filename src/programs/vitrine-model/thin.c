#include "programs/vitrine-model/thin.h"

#include <cglm/cglm.h>
#include <meshoptimizer.h>

#include "programs/vitrine-model/groups.h"

enum { FINEST_GRID = 1024 };

static void find_cells(const struct surface *surface, uint32_t grid, uint32_t *cells)
{
	for (size_t i = 0; i < surface->vertex_count; i++) {
		cells[i] = 0;
		for (int axis = 0; axis < 3; axis++) {
			float along = (surface->vertices[i].at[axis] + 1) / 2 * grid;
			cells[i] = cells[i] * FINEST_GRID + (uint32_t)glm_clamp(along, 0, grid - 1);
		}
	}
}

static bool survives(const uint32_t corners[3], const uint32_t *cells)
{
	uint32_t a = cells[corners[0]], b = cells[corners[1]], c = cells[corners[2]];
	return a != b && b != c && c != a;
}

/* In the finest grid that leaves few enough, numbered from 0. Returns how many there are. */
static size_t choose_cells(const struct surface *surface, size_t most_triangles, uint32_t *cells)
{
	g_autofree uint32_t *tried = g_new(uint32_t, surface->vertex_count);
	uint32_t coarse = 1;
	for (uint32_t too_fine = FINEST_GRID + 1; too_fine - coarse > 1;) {
		uint32_t grid = (coarse + too_fine) / 2;
		size_t left = 0;
		find_cells(surface, grid, tried);
		for (size_t i = 0; i < surface->index_count; i += 3)
			left += survives(surface->indices + i, tried);
		*(left > most_triangles ? &too_fine : &coarse) = grid;
	}
	find_cells(surface, coarse, tried);
	return meshopt_generateVertexRemap(cells, NULL, surface->vertex_count, tried,
					   surface->vertex_count, sizeof *tried);
}

/* xyz: the mean of each cell's vertices. */
static vec4 *find_middles(const struct surface *surface, const uint32_t *cells, size_t count)
{
	vec4 *middles = g_new0(vec4, count);
	for (size_t i = 0; i < surface->vertex_count; i++) {
		float *middle = middles[cells[i]];
		glm_vec3_lerp(middle, surface->vertices[i].at, 1 / ++middle[3], middle);
	}
	return middles;
}

/* What is joined within a cell is one patch. Its vertex nearest the middle stands for it, and is
 * given the mean colour of all. Returns that for each vertex. */
static uint32_t *choose_vertices(struct surface *surface, const uint32_t *cells, vec4 *middles)
{
	uint32_t *patches = groups_create(surface->vertex_count);
	for (size_t i = 0; i < surface->index_count; i++) {
		uint32_t from = surface->indices[i], to = surface->indices[i - i % 3 + (i + 1) % 3];
		if (cells[from] == cells[to])
			groups_join(patches, from, to);
	}
	g_autofree struct patch {
		uint32_t nearest, count, color[4];
	} *found = g_malloc0_n(surface->vertex_count, sizeof *found);
	for (size_t i = 0; i < surface->vertex_count; i++) {
		struct patch *patch = &found[patches[i] = groups_find(patches, i)];
		float *middle = middles[cells[i]];
		if (!patch->count++ ||
		    glm_vec3_distance2(surface->vertices[i].at, middle) <
			    glm_vec3_distance2(surface->vertices[patch->nearest].at, middle))
			patch->nearest = i;
		for (int channel = 0; channel < 4; channel++)
			patch->color[channel] += surface->paints[i].color[channel];
	}
	for (size_t i = 0; i < surface->vertex_count; i++) {
		struct patch *patch = &found[patches[i]];
		for (int channel = 0; channel < 4; channel++)
			surface->paints[i].color[channel] =
				(patch->color[channel] + patch->count / 2) / patch->count;
		patches[i] = patch->nearest;
	}
	return patches;
}

void thin_triangles(struct surface *surface, size_t most_triangles)
{
	g_autofree uint32_t *cells = g_new(uint32_t, surface->vertex_count);
	size_t cell_count = choose_cells(surface, most_triangles, cells), kept = 0;
	g_autofree vec4 *middles = find_middles(surface, cells, cell_count);
	g_autofree uint32_t *chosen = choose_vertices(surface, cells, middles);
	for (size_t i = 0; i < surface->index_count; i += 3)
		if (survives(surface->indices + i, cells))
			for (int corner = 0; corner < 3; corner++)
				surface->indices[kept++] = chosen[surface->indices[i + corner]];
	surface->index_count = kept;
	for (size_t i = 0; i < surface->vertex_count; i++)
		glm_vec3_copy(middles[cells[i]], surface->vertices[i].at);
}
