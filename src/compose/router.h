/* Takes each event to the layers that should have it, and tells of what none of them wants. */
#pragma once

#include "compose/stack.h"

struct router;

struct swipe {
	bool forward, from_edge;
	bool ignored; /* nothing under it has a use for fingers */
	bool taken;   /* by a scene; an effect only looks on */
	bool drew;    /* it left its mark on a scene, or panned it */
};

struct router_listener {
	/* A visitor's key that no overlay wants, ahead of the scene. Returns whether it is bound.
	 */
	bool (*shortcut)(void *data, const struct event *event);
	/* By a key that nothing wants: "next", "previous", "back" or "home". */
	void (*step)(void *data, const char *direction);
	void (*swipe)(void *data, struct swipe swipe);
	void *data;
};

/* `layers` holds any number of struct layer, the topmost first, and is read at each event. */
struct router *router_create(const GPtrArray *layers, struct router_listener listener);
void router_destroy(struct router *router);
void router_set_bounds(struct router *router, struct rect bounds);

/* `at` is in fractions of the view. What is `withheld` goes no lower than the service menu. */
void router_deliver(struct router *router, const struct event *event, bool withheld);
/* Ends every gesture for the layers of this role and below. */
void router_cancel(struct router *router, enum role highest, int64_t time);
