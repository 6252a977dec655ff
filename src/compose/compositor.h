/* Draws a stack of layers, and only where they have changed. */
#pragma once

#include "compose/below.h"
#include "gfx/context.h"
#include "gfx/packed.h"
#include "layer/layer.h"

enum { MAX_KEPT = 4, MAX_AGE = 4 };

/* What a layer is there for, from the bottom up. The overlays lie above every scene. */
enum role {
	ROLE_SCENE,
	ROLE_EFFECT,
	ROLE_WIDGET,
	ROLE_TRANSITION,
	ROLE_PHANTOM,
	ROLE_NOTICE,
	ROLE_SERVICE,
	ROLE_CURSOR,
	ROLE_COUNT,
	FIRST_OVERLAY = ROLE_TRANSITION,
};

/* A living layer. It must not move in memory. */
struct layer {
	const struct layer_type *type;
	void *self;
	enum role role;
	bool deaf; /* its scene cannot be seen at present, so no gesture may begin on it */
	struct layer_env env;
	struct layer_status status;
	int64_t updated;
	struct damage damage; /* since it was last drawn */
};

void layer_init(struct layer *layer, const struct layer_type *type, enum role role,
		struct layer_env env);
/* Safe on a zeroed layer. */
void layer_finish(struct layer *layer);
void layer_configure(struct layer *layer, const struct view *view);
/* update(), then prepare(). */
void layer_advance(struct layer *layer, const struct tick *tick);
bool layer_is_drawn(const struct layer *layer);

/* From the bottom up. */
struct stack {
	struct layer *const *layers;
	int count;
	struct color background;
};

/* Less the layers of this role and above. */
struct stack stack_below(struct stack stack, enum role role);

/* A picture of the view that is brought up to date only when it is needed. */
struct kept {
	struct texture texture;
	struct damage stale;
};

/* What one layer reads of those below it. */
struct below {
	const struct layer *owner;
	struct below_plan plan;
	struct kept exact;
	struct kept small;    /* the draft for a layer with no lens */
	struct packed packed; /* also the draft for one that has */
	struct damage draft_stale;
	int packed_bands;
};

/* What is left for GL, when the display does part of the work. Zeroed, it is everything. */
struct division {
	const struct layer *lifted; /* onto a plane, which shows through... */
	struct rect hole;           /* ...this part of the view */
	struct damage seen;         /* with `lifted`: the only parts of the surface on the screen */
	int width, height;          /* or else: the corner of the surface that is enlarged */
};

struct compositor {
	struct gfx *gfx;
	struct rect bounds;
	struct color background;
	struct below below[MAX_KEPT];
	struct kept mirror;    /* for screenshots */
	struct damage changed; /* since the last frame */
	struct division division;
	const struct layer *punched; /* the lifted one, while the screen and not a copy is drawn */
	bool lifted_changed;         /* which is no part of `changed` */
	struct damage history[MAX_AGE];
};

/* Forgets all that was drawn: after a change of scene, size or surface. */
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
