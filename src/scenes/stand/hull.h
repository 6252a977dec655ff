/* A few hundred balls that together hold a model, to tell quickly where it will be drawn. */
#pragma once

#include "gfx/mesh.h"

enum { HULL_CELLS = 12 };

struct hull {
	int count;
	struct ball {
		float at[3], radius;
	} balls[HULL_CELLS * HULL_CELLS * HULL_CELLS];
};

enum { SHAPE_SIDES = 16 };

/* A convex shape: how far it reaches from the origin each way, clockwise from the right. */
struct shape {
	float reach[SHAPE_SIDES];
};

void hull_init(struct hull *hull, const struct mesh_data *data);
/* Holds the whole model in this pose. */
struct shape hull_shape(const struct hull *hull, const struct mesh_pose *pose);
struct box shape_bounds(const struct shape *shape);
/* `band`, cut at each end to within `margin` pixels of the shape, across or down. */
struct rect shape_within(const struct shape *shape, int margin, struct rect band);
/* The radius of the unit sphere as drawn, at a focal length of 1. */
float hull_sphere_radius(void);
