/* Fewer triangles for a painted surface, however many pieces its texture is cut into. */
#pragma once

#include "programs/vitrine-model/surface.h"

/* Draws the vertices in each cell of a grid together. Those that a seam parts take one place but
 * keep their own paint, so no crack opens, and no triangle straddles two pieces of a texture. The
 * surface must fit the unit sphere, and wants compacting afterwards. */
void thin_triangles(struct surface *surface, size_t most_triangles);
