/* Waves as a film of oil, through which a picture shows. Its thickness and strength are worked out
 * once a cell, and each pixel looks up its colour by the two. */
#pragma once

#include "effects/pond.h"

/* Starts zeroed. */
struct oil {
	struct texture colors, noise;
};

bool oil_init(struct oil *oil, struct gfx *gfx, struct error *error);
void oil_finish(struct oil *oil, struct gfx *gfx);
/* The numbers are those of the fluid's keys. */
void oil_paint(struct oil *oil, struct gfx *gfx, float hue, float saturation, float softness);
/* In place of pond_shade(), with the shader "oil-surface". */
void oil_shade(const struct oil *oil, struct gfx *gfx, const struct pond *pond);

/* Turned about the grey axis by `hue` radians, then moved away from its own brightness. Opaque. */
struct color color_turned(struct color color, float hue, float saturation);
