/* An effect that is worked out in the same draw as what lies under it, so that neither has to be
 * stored and read back. The pair of them is shaders/LENS-on-SHADER.frag; see shaders/lens.glsl. */
#pragma once

#include "gfx/gfx.h"

struct lens {
	const char *name;
	struct point scale; /* from drawing coordinates to v_lens */
	float reach;        /* the farthest that it moves the picture, in drawing coordinates */
	void (*bind)(const void *self, struct gfx *gfx); /* sets its own uniforms */
	const void *self;
};

/* Builds the pair for a built-in shader, which must have one. */
void lens_load(const struct lens *lens, struct gfx *gfx, const char *shader);
/* From now on a draw goes through this lens, or none, if their pair is loaded. Gives the last. */
const struct lens *lens_hold(struct gfx *gfx, const struct lens *lens);
/* How many pixels away the lens that is held may read. */
int lens_reach(const struct gfx *gfx);

/* For gfx.c, while a lens is held: the program to use instead, and its uniforms for a draw. */
struct program *lens_pair(const struct gfx *gfx, struct program *program);
void lens_focus(struct gfx *gfx, const struct vertex triangle[3]);
