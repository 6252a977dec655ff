/* Draws a stack of layers, and only where they have changed. */
#pragma once

#include "compose/below.h"
#include "compose/stack.h"
#include "gfx/context.h"
#include "gfx/packed.h"

enum { MAX_AGE = 4 };

/* A picture of part of the screen that is brought up to date only when it is needed. */
struct kept {
	struct texture texture;
	struct damage stale;
};

/* What one layer reads of those below it. */
struct below {
	const struct layer *owner;
	struct rect place; /* the owner's, when its copies were drawn */
	struct below_plan plan;
	struct kept exact;
	struct kept small;    /* the draft for a layer with no lens */
	struct packed packed; /* also the draft for one that has */
	struct damage draft_stale;
	int packed_bands;
	struct rect unstudied; /* on the screen */
};

/* What is left for GL, when the display does part of the work. Zeroed, it is everything. */
struct division {
	const struct layer *lifted; /* onto a plane, which shows through... */
	struct rect hole;           /* ...this part of the view */
	struct damage seen;         /* with `lifted`: the only parts of the surface on the screen */
	int width, height;          /* or else: the corner of the surface that is enlarged */
};

/* Whether one part of `seen` holds this. */
bool division_shows(const struct division *division, struct rect rect);

struct compositor {
	struct gfx *gfx;
	struct rect bounds;
	struct color background;
	GPtrArray *belows; /* or NULL; they outlast their owners, to spare making textures */
	uint64_t resets;
	struct kept mirror;    /* for screenshots */
	struct damage changed; /* since the last frame */
	struct division division;
	const struct layer *punched; /* the lifted one, while the screen and not a copy is drawn */
	bool lifted_changed;         /* which is no part of `changed` */
	bool reshaped; /* since the last frame, a layer that spans the screen has changed */
	struct damage history[MAX_AGE];
};

/* Forgets all that was drawn: after a change of size or surface, or when layers come or go. */
void compositor_reset(struct compositor *compositor, struct gfx *gfx, struct rect bounds);
void compositor_finish(struct compositor *compositor);
/* Takes the layers' damage and redraws what they read. Returns whether the screen must change. */
bool compositor_prepare(struct compositor *compositor, const struct stack *stack);
/* For each frame that changes the screen. Returns whether any of that is GL's to draw. */
bool compositor_divide(struct compositor *compositor, const struct division *division);
/* Into a surface of this age. */
void compositor_draw(struct compositor *compositor, const struct stack *stack,
		     const struct screen *screen, int age);
/* After compositor_prepare(): the stack in a view-sized texture, which `kept` holds. */
bool compositor_snapshot(struct compositor *compositor, const struct stack *stack,
			 struct kept *kept, struct error *error);
