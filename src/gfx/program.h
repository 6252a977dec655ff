/* Shader programs. `#include "name.glsl"` takes a file of shaders/. Fragment shaders ask for
 * highp, and get mediump where the GPU computes in fp16. Every vertex shader includes
 * "place.glsl", which knows the target's size, rotation and direction. */
#pragma once

#include "base/error.h"

struct gfx;
struct program;

/* shaders/NAME.frag with NAME.vert, or else quad.vert. Compiled on first use and owned by `gfx`:
 * ask in create() or configure(), never in a frame. One that fails is logged and draws nothing. */
struct program *program_get(struct gfx *gfx, const char *name);

/* A user's fragment shader with quad.vert. On failure `error` holds the driver's log, in which
 * included files leave the numbering of the source's lines alone. */
struct program *program_create(struct gfx *gfx, const char *name, const char *fragment,
			       struct error *error);
void program_destroy(struct program *program);
/* Whether the uniform survived compilation. */
bool program_uses(const struct program *program, const char *uniform);
const struct uniform *program_find(const struct program *program, const char *name);
