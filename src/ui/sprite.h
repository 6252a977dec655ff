/* A white shape with a dark outline and a soft shadow: the mouse's arrow, the phantom's hand. */
#pragma once

#include <cairo.h>

#include "layer/layer.h"

/* In design units, with the point that is placed at the origin. */
struct sprite_shape {
	struct box extent;
	float line_width;
	void (*outline)(cairo_t *cairo);
	void (*details)(cairo_t *cairo); /* optional: lines inside it */
};

/* Where the texture goes. */
struct rect sprite_bounds(const struct sprite_shape *shape, float unit, struct point at);

/* Zeroed means none yet. */
struct sprite {
	struct texture texture;
	int width;                      /* as last asked for */
	struct sprite_drawing *drawing; /* with the worker, or not yet uploaded */
};

void sprite_finish(struct sprite *sprite, struct gfx *gfx);
/* For update(), while it should be seen at `place`. */
void sprite_await(const struct sprite *sprite, struct rect place, struct layer_status *status);
/* For prepare(): has the worker draw the shape, unless the texture holds it at this size. */
void sprite_prepare(struct sprite *sprite, const struct layer_env *env,
		    const struct sprite_shape *shape, float unit);
