#include "programs/vitrine-model/surface.h"

#include <cglm/cglm.h>
#include <glib.h>
#include <meshoptimizer.h>

#include "programs/vitrine-model/groups.h"
#include "programs/vitrine-model/thin.h"

/* Past the first number, collapsing edges would need more memory than a small board has. */
enum { MOST_TO_COLLAPSE = 600000, MOST_NEIGHBOURS = 64 };

#define CREASE_COSINE 0.75f /* 41 degrees */

void surface_finish(struct surface *surface)
{
	g_free(surface->vertices);
	g_free(surface->paints);
	g_free(surface->indices);
}

void surface_compact(struct surface *surface)
{
	g_autofree uint32_t *places = g_new0(uint32_t, surface->vertex_count);
	for (size_t i = 0; i < surface->index_count; i++)
		places[surface->indices[i]] = 1;
	size_t kept = 0;
	for (size_t i = 0; i < surface->vertex_count; i++) {
		if (!places[i])
			continue;
		surface->vertices[kept] = surface->vertices[i];
		if (surface->paints)
			surface->paints[kept] = surface->paints[i];
		places[i] = kept++;
	}
	for (size_t i = 0; i < surface->index_count; i++)
		surface->indices[i] = places[surface->indices[i]];
	surface->vertex_count = kept;
	surface->vertices = g_renew(struct mesh_vertex, surface->vertices, kept);
	surface->paints = g_renew(struct mesh_paint, surface->paints, surface->paints ? kept : 0);
	surface->indices = g_renew(uint32_t, surface->indices, surface->index_count);
}

/* Makes one of the vertices that agree in their first `bytes`. */
static void weld(const struct surface *surface, uint32_t *indices, size_t bytes)
{
	meshopt_generateShadowIndexBuffer(indices, surface->indices, surface->index_count,
					  surface->vertices, surface->vertex_count, bytes,
					  sizeof *surface->vertices);
}

/* The same for its own triangles, but never across a seam of the texture or between materials. */
static void weld_alike(struct surface *surface, size_t bytes, bool by_color)
{
	if (!surface->paints) {
		weld(surface, surface->indices, bytes);
	} else {
		const struct mesh_paint *paint = surface->paints;
		const struct meshopt_Stream streams[] = {
			{surface->vertices, bytes, sizeof *surface->vertices},
			{paint->uv, sizeof paint->uv, sizeof *paint},
			{&paint->material, sizeof paint->material, sizeof *paint},
			{paint->color, sizeof paint->color, sizeof *paint},
		};
		meshopt_generateShadowIndexBufferMulti(surface->indices, surface->indices,
						       surface->index_count, surface->vertex_count,
						       streams, G_N_ELEMENTS(streams) - !by_color);
	}
	surface_compact(surface);
}

/* Collapsing edges heeds only the shape, and would smear these across whatever is flat. */
static bool has_colored_vertices(const struct surface *surface)
{
	for (size_t i = 0; surface->paints && i < surface->index_count; i += 3)
		if (memcmp(surface->paints[surface->indices[i]].color,
			   surface->paints[surface->indices[i + 1]].color, 4) != 0)
			return true;
	return false;
}

/* Quick, and sure to reach its goal, but careless of how the surface is joined. */
static void cluster(struct surface *surface, size_t most_triangles)
{
	if (surface->index_count <= most_triangles * 3)
		return;
	if (surface->paints) {
		thin_triangles(surface, most_triangles);
		surface_compact(surface);
		return;
	}
	uint32_t *fewer = g_new(uint32_t, surface->index_count);
	surface->index_count = meshopt_simplifySloppy(
		fewer, surface->indices, surface->index_count, surface->vertices->at,
		surface->vertex_count, sizeof *surface->vertices, most_triangles * 3, 1, NULL);
	g_free(surface->indices);
	surface->indices = fewer;
	surface_compact(surface);
}

void surface_simplify(struct surface *surface, size_t most_triangles)
{
	if (surface->index_count <= most_triangles * 3)
		return;
	weld_alike(surface, sizeof surface->vertices->at, false);
	cluster(surface, has_colored_vertices(surface) ? most_triangles * 5 / 4 : MOST_TO_COLLAPSE);
	if (surface->index_count == 0)
		return;
	const float most_error = 0.02f; /* of the model's size */
	surface->index_count = meshopt_simplify(surface->indices, surface->indices,
						surface->index_count, surface->vertices->at,
						surface->vertex_count, sizeof *surface->vertices,
						most_triangles * 3, most_error, 0, NULL);
	surface_compact(surface);
	cluster(surface, most_triangles);
	for (size_t i = 0; i < surface->vertex_count; i++)
		glm_vec3_zero(surface->vertices[i].normal);
}

/* Unlike glm_vec3_normalize(), right for the tiny triangles of a scan too. */
static float normalise(vec3 vector)
{
	float length = glm_vec3_norm(vector);
	if (length > 0)
		glm_vec3_divs(vector, length, vector);
	return length;
}

struct face {
	vec3 normal;
	float area;
};

static struct face face_of(const struct surface *surface, const uint32_t corners[3])
{
	struct face face;
	vec3 one, other;
	glm_vec3_sub(surface->vertices[corners[1]].at, surface->vertices[corners[0]].at, one);
	glm_vec3_sub(surface->vertices[corners[2]].at, surface->vertices[corners[0]].at, other);
	glm_vec3_cross(one, other, face.normal);
	face.area = normalise(face.normal) / 2;
	return face;
}

/* Which side is the front is told by the winding, which a mirror or an exporter may have turned. */
static void wind_with_normals(struct surface *surface)
{
	for (size_t i = 0; i < surface->index_count; i += 3) {
		uint32_t *corners = surface->indices + i, first = corners[0];
		struct face face = face_of(surface, corners);
		float agreement = 0;
		for (int corner = 0; corner < 3; corner++)
			agreement += glm_vec3_dot(face.normal,
						  surface->vertices[corners[corner]].normal);
		if (agreement < 0) {
			corners[0] = corners[1];
			corners[1] = first;
		}
	}
}

void surface_complete_normals(struct surface *surface)
{
	wind_with_normals(surface);
	size_t count = surface->index_count;
	g_autofree struct face *faces = g_new(struct face, count / 3);
	for (size_t i = 0; i < count; i += 3)
		faces[i / 3] = face_of(surface, surface->indices + i);

	/* The corners that meet at each place, as a linked list that ends with `count`. */
	g_autofree uint32_t *places = g_new(uint32_t, count), *next = g_new(uint32_t, count);
	g_autofree uint32_t *first = g_new(uint32_t, surface->vertex_count);
	weld(surface, places, sizeof surface->vertices->at);
	for (size_t i = 0; i < surface->vertex_count; i++)
		first[i] = count;
	for (size_t i = 0; i < count; i++) {
		next[i] = first[places[i]];
		first[places[i]] = i;
	}

	struct mesh_vertex *corners = g_new(struct mesh_vertex, count);
	struct mesh_paint *paints = g_new(struct mesh_paint, surface->paints ? count : 0);
	for (size_t i = 0; i < count; i++) {
		if (paints)
			paints[i] = surface->paints[surface->indices[i]];
		corners[i] = surface->vertices[surface->indices[i]];
		surface->indices[i] = i;
		float *normal = corners[i].normal, *own = faces[i / 3].normal;
		if (normalise(normal) > 0)
			continue;
		uint32_t other = first[places[i]];
		for (int seen = 0; other < count && seen < MOST_NEIGHBOURS; seen++) {
			struct face *face = &faces[other / 3];
			if (glm_vec3_dot(face->normal, own) > CREASE_COSINE)
				glm_vec3_muladds(face->normal, face->area, normal);
			other = next[other];
		}
		if (normalise(normal) == 0)
			glm_vec3_copy(own, normal);
	}
	g_free(surface->vertices);
	surface->vertices = corners;
	g_free(surface->paints);
	surface->paints = paints;
	surface->vertex_count = count;
	weld_alike(surface, sizeof *corners, true);
}

static uint64_t scramble(uint32_t from, uint32_t to)
{
	uint64_t bits = ((uint64_t)from << 32 | to) * 0x9e3779b97f4a7c15;
	return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9;
}

bool surface_is_closed(const struct surface *surface)
{
	g_autofree uint32_t *places = g_new(uint32_t, surface->index_count);
	g_autofree uint32_t *solids = groups_create(surface->vertex_count);
	weld(surface, places, sizeof surface->vertices->at);
	uint64_t unmatched = 0; /* cancels if each edge is also run along the other way */
	for (size_t i = 0; i < surface->index_count; i++) {
		uint32_t from = places[i], to = places[i - i % 3 + (i + 1) % 3];
		unmatched += scramble(from, to) - scramble(to, from);
		groups_join(solids, from, to);
	}
	g_autofree double *volumes = g_new0(double, surface->vertex_count);
	for (size_t i = 0; i < surface->index_count; i += 3) {
		struct face face = face_of(surface, places + i);
		volumes[groups_find(solids, places[i])] +=
			face.area * glm_vec3_dot(face.normal, surface->vertices[places[i]].at);
	}
	for (size_t i = 0; i < surface->vertex_count; i++)
		if (volumes[i] < 0)
			return false;
	return unmatched == 0;
}
