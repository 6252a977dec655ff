/* A model while it is being read, whatever its format. */
#pragma once

#include "base/error.h"
#include "programs/vitrine-model/affine.h"
#include "programs/vitrine-model/materials.h"
#include "programs/vitrine-model/omissions.h"
#include "programs/vitrine-model/surface.h"

enum { DRAFT_MOST_TRIANGLES = 5000000, DRAFT_MOST_NESTING = 1000 };

struct draft {
	struct surface surface;
	struct materials *materials; /* NULL if it is not to be painted */
	struct omissions omissions;
	size_t vertex_room, triangle_room;
	bool anchored;
	double anchor[3];
};

void draft_init(struct draft *draft, bool painted);
void draft_finish(struct draft *draft);

/* First all that will be added is counted, which fails past the limits... */
bool draft_expect(struct draft *draft, size_t vertices, size_t triangles, size_t copies,
		  struct error *error);
bool draft_allows_depth(int depth, struct error *error);
/* ...and then there is made room for it. */
void draft_reserve(struct draft *draft);

/* Offers a corner of a face, before its vertices are added. They are all measured from the first
 * such corner, since a float would not hold them apart far from the origin. */
void draft_anchor(struct draft *draft, const struct affine *place, const double at[3]);
/* `normal` may be NULL. If it is painted, `paint` may not. */
void draft_add_vertex(struct draft *draft, const struct affine *place, const double at[3],
		      const double normal[3], const struct mesh_paint *paint);
/* The corners count from `first_vertex`. A mirror turns the winding, which tells the front. */
void draft_add_triangle(struct draft *draft, size_t first_vertex, const uint32_t corners[3],
			bool mirrored);
/* Whether there is anything to show. */
bool draft_has_faces(const struct draft *draft, struct error *error);
