#include "programs/vitrine-model/draft.h"

#include <math.h>

void draft_init(struct draft *draft, bool painted)
{
	*draft = (struct draft){0};
	draft->materials = painted ? materials_create(&draft->omissions) : NULL;
}

void draft_finish(struct draft *draft)
{
	surface_finish(&draft->surface);
	materials_destroy(draft->materials);
	omissions_finish(&draft->omissions);
}

bool draft_expect(struct draft *draft, size_t vertices, size_t triangles, size_t copies,
		  struct error *error)
{
	if (draft->triangle_room + (double)triangles * copies > DRAFT_MOST_TRIANGLES ||
	    draft->vertex_room + (double)vertices * copies > 3 * DRAFT_MOST_TRIANGLES)
		return error_set(error, "it has more than %d million triangles; simplify it first",
				 DRAFT_MOST_TRIANGLES / 1000000);
	draft->triangle_room += triangles * copies;
	draft->vertex_room += vertices * copies;
	return true;
}

bool draft_allows_depth(int depth, struct error *error)
{
	return depth <= DRAFT_MOST_NESTING ||
	       error_set(error, "its nodes are nested more than %d deep", DRAFT_MOST_NESTING);
}

void draft_reserve(struct draft *draft)
{
	struct surface *surface = &draft->surface;
	surface->vertices = g_renew(struct mesh_vertex, surface->vertices, draft->vertex_room);
	if (draft->materials)
		surface->paints = g_renew(struct mesh_paint, surface->paints, draft->vertex_room);
	surface->indices = g_renew(uint32_t, surface->indices, 3 * draft->triangle_room);
}

void draft_anchor(struct draft *draft, const struct affine *place, const double at[3])
{
	double moved[3];
	affine_move_point(place, at, moved);
	if (draft->anchored || !isfinite(moved[0] + moved[1] + moved[2]))
		return;
	memcpy(draft->anchor, moved, sizeof moved);
	draft->anchored = true;
}

void draft_add_vertex(struct draft *draft, const struct affine *place, const double at[3],
		      const double normal[3], const struct mesh_paint *paint)
{
	struct surface *surface = &draft->surface;
	struct mesh_vertex vertex = {0};
	double moved[3];
	affine_move_point(place, at, moved);
	for (int axis = 0; axis < 3; axis++)
		vertex.at[axis] = (float)(moved[axis] - draft->anchor[axis]);
	if (normal)
		affine_turn_normal(place, normal, vertex.normal);
	if (surface->paints)
		surface->paints[surface->vertex_count] = *paint;
	surface->vertices[surface->vertex_count++] = vertex;
}

static bool is_sound(const struct surface *surface, size_t vertex)
{
	if (vertex >= surface->vertex_count)
		return false;
	const float *at = surface->vertices[vertex].at;
	return isfinite(at[0]) && isfinite(at[1]) && isfinite(at[2]);
}

void draft_add_triangle(struct draft *draft, size_t first_vertex, const uint32_t corners[3],
			bool mirrored)
{
	struct surface *surface = &draft->surface;
	for (int i = 0; i < 3; i++) {
		size_t vertex = first_vertex + corners[mirrored && i ? 3 - i : i];
		if (vertex < first_vertex || !is_sound(surface, vertex)) {
			draft->omissions.kinds |= 1 << OMITS_BROKEN_FACES;
			return;
		}
		surface->indices[surface->index_count + i] = vertex;
	}
	surface->index_count += 3;
}

bool draft_has_faces(const struct draft *draft, struct error *error)
{
	if (draft->surface.index_count > 0)
		return true;
	uint32_t omitted = draft->omissions.kinds;
	if (omitted & 1 << OMITS_BROKEN_FACES)
		return error_set(
			error,
			"it is damaged: each face has a corner that is missing or is not a number");
	if (omitted & 1 << OMITS_CURVED_SURFACES)
		return error_set(error,
				 "it has no faces, only free-form surfaces; export it as a mesh");
	return error_set(
		error, "it has no faces%s",
		omitted & 1 << OMITS_POINTS_AND_LINES ? "; points and lines cannot be shaded" : "");
}
