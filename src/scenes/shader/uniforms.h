/* What a user's shader is told. */
#pragma once

#include "scenes/grip.h"
#include "scenes/shader/buffers.h"
#include "scenes/shader/inlets.h"

struct uniforms {
	int view_width, view_height;
	int width, height; /* of what the shader draws */
	bool resized;
	float seconds, step, rate;
	int frame;
	float date[4]; /* year, month from 0, day, seconds since midnight */

	/* In view pixels. */
	struct grip grip;
	int leader; /* the finger that counts as the pointer */
	bool pointed, pressed, clicked;
	struct point pointer, dragged_to, pressed_at;

	struct buffers *buffers;
	struct inlets *inlets;
};

/* Returns whether the event changed anything. */
bool uniforms_follow(struct uniforms *uniforms, const struct event *event);
/* After gfx_use() of the pass's program. */
void uniforms_set(const struct uniforms *uniforms, struct gfx *gfx,
		  const struct pass_of_piece *pass);
