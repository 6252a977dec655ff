/* Layers alive, each in its place on the screen. */
#pragma once

#include "layer/layer.h"

/* What a layer is there for, from the bottom of its zone up. The overlays lie above every scene. */
enum role {
	ROLE_GROUND, /* a zone's background */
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

/* It must not move in memory. */
struct layer {
	const struct layer_type *type;
	void *self;
	enum role role;
	bool deaf;         /* it cannot be seen at present, so no gesture may begin on it */
	bool solid;        /* to the touch, though it may be seen through */
	struct rect place; /* of its view, on the screen */
	struct rect drawn; /* the part of the screen that it may draw on; empty while it does not */
	struct below *below; /* the compositor's, until it is next reset */
	uint64_t below_since;
	struct damage damage; /* on the screen, since it was last drawn */

	/* The router's. */
	uint16_t followed; /* a bit for each pointer whose gesture it gets */
	bool hovered;
	bool used, visited; /* it has taken a press or a key: from anyone; and from a visitor */
	bool *due;          /* optional: set at each event, for an owner that lets it sleep */
	bool *led;          /* optional: its owner sets this when it calls go_to() */

	struct layer_env env;
	struct layer_status status;
	int64_t updated;
};

void layer_init(struct layer *layer, const struct layer_type *type, enum role role,
		struct layer_env env);
/* Safe on a zeroed layer. */
void layer_finish(struct layer *layer);
void layer_configure(struct layer *layer, const struct view *view);
/* Its view's corner, on the screen. */
void layer_move(struct layer *layer, int x, int y);
/* update(), then prepare(). */
void layer_advance(struct layer *layer, const struct tick *tick);

static inline bool layer_is_drawn(const struct layer *layer)
{
	return layer->drawn.width > 0;
}

/* From the bottom up. */
struct stack {
	struct layer *const *layers;
	int count;
	struct color background;
};

/* Less the layers of this role and above. */
struct stack stack_below(struct stack stack, enum role role);
