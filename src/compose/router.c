#include "compose/router.h"

#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

/* In fractions of the view's width. */
#define EDGE 0.04f
#define SWIPE_DISTANCE 0.2f
#define SWIPE_TIME SECOND

struct gesture {
	bool down, phantom;
	bool claimed; /* by some layer */
	bool alone;   /* no other finger came during it */
	int depth;    /* how many layers, from the top, follow it */
	struct event first, last;
};

struct router {
	const GPtrArray *layers;
	struct router_listener listener;
	struct rect bounds;
	struct gesture gestures[MAX_POINTERS];
	int tab_owner; /* the layer that holds the keyboard's focus, counted from the bottom */
};

struct router *router_create(const GPtrArray *layers, struct router_listener listener)
{
	return g_memdup2(&(struct router){layers, listener}, sizeof(struct router));
}

void router_destroy(struct router *router)
{
	g_free(router);
}

void router_set_bounds(struct router *router, struct rect bounds)
{
	router->bounds = bounds;
}

static const struct layer *layer_at(const struct router *router, int depth)
{
	return router->layers->pdata[depth];
}

/* How many layers from the top are listening, and lie above this role. */
static int depth_above(const struct router *router, int role)
{
	int depth = 0;
	while (depth < (int)router->layers->len && (int)layer_at(router, depth)->role > role &&
	       !layer_at(router, depth)->deaf)
		depth++;
	return depth;
}

static int full_depth(const struct router *router)
{
	return depth_above(router, -1);
}

static bool offer(const struct router *router, int depth, struct event event)
{
	const struct layer *layer = layer_at(router, depth);
	/* The phantom shows how a scene works; buttons and menus are not for it. */
	bool widget = layer->role >= ROLE_WIDGET && layer->role != ROLE_PHANTOM;
	if (!layer->type->event || (event.phantom && widget))
		return false;
	event.at.x *= router->bounds.width;
	event.at.y *= router->bounds.height;
	return layer->type->event(layer->self, &event);
}

/* The depth of the layer that took the event, or -1. */
static int offer_between(const struct router *router, int first, int end, const struct event *event)
{
	for (int depth = first; depth < end; depth++)
		if (offer(router, depth, *event))
			return depth;
	return -1;
}

void router_cancel(struct router *router, enum role highest, int64_t time)
{
	int first = depth_above(router, (int)highest);
	for (int pointer = 0; pointer < MAX_POINTERS; pointer++) {
		struct gesture *gesture = &router->gestures[pointer];
		struct event event = gesture->last;
		event.type = EVENT_CANCEL;
		event.time = time;
		for (int depth = first; gesture->down && depth < gesture->depth; depth++)
			offer(router, depth, event);
		gesture->depth = MIN(gesture->depth, first);
		gesture->alone = false;
		gesture->down &= !gesture->phantom || highest < ROLE_PHANTOM;
	}
	router->tab_owner = highest < FIRST_OVERLAY ? 0 : router->tab_owner;
}

static bool reaches_scene(const struct router *router, const struct gesture *gesture)
{
	return gesture->depth > 0 && layer_at(router, gesture->depth - 1)->role < FIRST_OVERLAY;
}

static void check_for_swipe(const struct router *router, const struct gesture *gesture)
{
	struct point from = gesture->first.at, to = gesture->last.at;
	float across = to.x - from.x;
	float down = (to.y - from.y) * router->bounds.height / router->bounds.width;
	if (!gesture->alone || gesture->phantom || !reaches_scene(router, gesture) ||
	    layer_at(router, gesture->depth - 1)->role == ROLE_WIDGET ||
	    fabsf(across) < SWIPE_DISTANCE || fabsf(across) < 2 * fabsf(down) ||
	    gesture->last.time - gesture->first.time > SWIPE_TIME)
		return;
	bool has_effects = depth_above(router, ROLE_SCENE) > depth_above(router, ROLE_EFFECT);
	router->listener.swipe(
		router->listener.data,
		(struct swipe){across<0, across> 0 ? from.x < EDGE : from.x > 1 - EDGE,
			       !gesture->claimed && !has_effects});
}

static void follow_gesture(struct router *router, const struct event *event)
{
	struct gesture *gesture = &router->gestures[event->pointer];
	gesture->last = *event;
	gesture->down = event->type == EVENT_MOVE;
	for (int depth = 0; depth < gesture->depth; depth++)
		offer(router, depth, *event);
	if (event->type == EVENT_UP)
		check_for_swipe(router, gesture);
}

static void begin_gesture(struct router *router, const struct event *event, int depth)
{
	struct gesture *gestures = router->gestures, *gesture = &gestures[event->pointer];
	if (gesture->down) {
		struct event cancel = gesture->last;
		cancel.type = EVENT_CANCEL;
		follow_gesture(router, &cancel);
	}
	bool alone = true;
	for (struct gesture *other = gestures; other < gestures + MAX_POINTERS; other++)
		if (other->down && reaches_scene(router, other))
			alone = other->alone = false;
	int taker = offer_between(router, 0, depth, event);
	*gesture = (struct gesture){.down = true,
				    .phantom = event->phantom,
				    .claimed = taker >= 0,
				    .alone = alone,
				    .depth = taker >= 0 ? taker + 1 : depth,
				    .first = *event,
				    .last = *event};
}

/* When the focus runs off the end of one layer, it goes on to the next, and round again. */
static void pass_tab(struct router *router, const struct event *event)
{
	int end = full_depth(router), count = end - depth_above(router, ROLE_WIDGET);
	for (int tried = 0; count > 0 && tried <= count; tried++) {
		if (offer(router, end - 1 - router->tab_owner, *event))
			return;
		router->tab_owner = (router->tab_owner + (event->shift ? count - 1 : 1)) % count;
	}
}

static void press_key(struct router *router, const struct event *event, bool withheld)
{
	static const struct {
		uint32_t key;
		const char *direction;
	} steps[] = {
		{XKB_KEY_Right, "next"},     {XKB_KEY_Page_Down, "next"},   {XKB_KEY_space, "next"},
		{XKB_KEY_Left, "previous"},  {XKB_KEY_Page_Up, "previous"}, {XKB_KEY_Home, "home"},
		{XKB_KEY_BackSpace, "back"},
	};
	const struct router_listener *listener = &router->listener;
	int overlays = depth_above(router, ROLE_WIDGET);
	if (offer_between(router, 0, overlays, event) >= 0 ||
	    (!event->phantom && listener->shortcut(listener->data, event)) || withheld)
		return;
	if (event->key == XKB_KEY_Tab)
		pass_tab(router, event);
	else if (offer_between(router, overlays, full_depth(router), event) < 0 && !event->phantom)
		for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
			if (event->key == steps[i].key)
				listener->step(listener->data, steps[i].direction);
}

void router_deliver(struct router *router, const struct event *event, bool withheld)
{
	int depth = withheld ? depth_above(router, ROLE_NOTICE) : full_depth(router);
	const struct gesture *gesture = &router->gestures[event->pointer];
	/* A faulty panel may take the very slot that the phantom is using. */
	if (gesture->down && gesture->phantom && !event->phantom)
		return;
	bool its_own = gesture->down && gesture->phantom == event->phantom;
	if (event->type == EVENT_KEY)
		press_key(router, event, withheld);
	else if (event->type == EVENT_DOWN)
		begin_gesture(router, event, depth);
	else if (event->type == EVENT_WHEEL ||
		 (!its_own && event->pointer == POINTER_MOUSE &&
		  (event->type == EVENT_HOVER || event->type == EVENT_CANCEL)))
		offer_between(router, 0, depth, event);
	else if (its_own && event->type != EVENT_HOVER)
		follow_gesture(router, event);
}
