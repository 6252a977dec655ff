/* Drawing, in view pixels: origin top left, as the visitor sees it, whatever the panel's rotation.
 * Every draw goes through here, so that it is clipped to the damage and counted. */
#pragma once

#include "base/color.h"
#include "gfx/blend.h"
#include "gfx/gpu.h"
#include "gfx/program.h"
#include "gfx/texture.h"
#include "gfx/vertex.h"

const struct gfx_caps *gfx_caps(const struct gfx *gfx);

/* For prepare(): draws go into `target`, whose whole area stands for `space`. Unclipped. */
void gfx_target(struct gfx *gfx, const struct texture *target, struct box space);
/* For prepare(): a scissor, in the target's own pixels. Tiled GPUs skip only what this excludes. */
void gfx_scissor(struct gfx *gfx, struct rect pixels);
/* What the scissor lets through, in drawing coordinates, so that draw() can skip the rest. */
struct rect gfx_clip(const struct gfx *gfx);
/* Whether the target has no more than one pixel for each two of the drawing coordinates. */
bool gfx_is_halved(const struct gfx *gfx);
/* Sets everything inside the scissor to this colour, and resets depth if the target has any. */
void gfx_clear(struct gfx *gfx, struct color color);

/* Begins a draw. What follows applies to this program; a uniform that it lacks is ignored. */
void gfx_use(struct gfx *gfx, struct program *program, enum blend blend);
void gfx_bind(struct gfx *gfx, const char *sampler, const struct texture *texture);
void gfx_set1(struct gfx *gfx, const char *name, float x);
void gfx_set2(struct gfx *gfx, const char *name, float x, float y);
void gfx_set3(struct gfx *gfx, const char *name, float x, float y, float z);
void gfx_set4(struct gfx *gfx, const char *name, float x, float y, float z, float w);
/* A vec4, premultiplied on the way. */
void gfx_set_color(struct gfx *gfx, const char *name, struct color color);
/* Any float, int, vector or matrix uniform, or array of them, from `count` floats. */
void gfx_set(struct gfx *gfx, const char *name, const float *values, int count);

void gfx_quad(struct gfx *gfx, struct box place, struct box uv);
/* As gfx_quad(), with a second pair of coordinates, running over `second`, in v_data.xy. */
void gfx_quad2(struct gfx *gfx, struct box place, struct box uv, struct box second);
void gfx_triangles(struct gfx *gfx, const struct vertex *vertices, int count);

/* Whole draws: a flat colour, blended if translucent; and a texture. */
void gfx_fill(struct gfx *gfx, struct box place, struct color color);
void gfx_copy(struct gfx *gfx, const struct texture *texture, struct box place, struct box uv,
	      enum blend blend);
/* A texture blended over the target at an opacity. */
void gfx_fade(struct gfx *gfx, const struct texture *texture, struct box place, struct box uv,
	      float opacity);
