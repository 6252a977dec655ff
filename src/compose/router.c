#include "compose/router.h"

#include <math.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "compose/focus.h"

/* In fractions of the view's width. */
#define EDGE 0.04f
#define SWIPE_DISTANCE 0.2f
#define SWIPE_TIME SECOND
/* From the lift of a double tap to its second press; the distance is in the view's shorter side. */
#define ECHO_TIME (300 * MILLISECOND)
#define ECHO_DISTANCE 0.07f

struct gesture {
	bool down, phantom;
	bool on_scene; /* no overlay took it */
	bool alone;    /* no other finger came during it */
	bool on_widget;
	struct swipe swipe; /* should it turn out to be one */
	struct event first, last;
};

struct router {
	const GPtrArray *layers;
	struct router_listener listener;
	struct rect bounds;
	struct gesture gestures[MAX_POINTERS];
	int tab_owner;     /* the layer that holds the keyboard's focus, counted from the bottom */
	struct event leap; /* the lift of the last tap that led somewhere */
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

static struct layer *layer_at(const struct router *router, int depth)
{
	return router->layers->pdata[depth];
}

static int full_depth(const struct router *router)
{
	return (int)router->layers->len;
}

/* How many layers from the top lie above this role, which is no lower than ROLE_WIDGET. */
static int depth_above(const struct router *router, enum role role)
{
	int depth = 0;
	while (depth < full_depth(router) && layer_at(router, depth)->role > role)
		depth++;
	return depth;
}

static struct point in_view(const struct router *router, const struct layer *layer, struct point at)
{
	return (struct point){at.x * router->bounds.width - layer->place.x,
			      at.y * router->bounds.height - layer->place.y};
}

static bool lies_under(const struct router *router, const struct layer *layer, struct point at)
{
	struct rect listens = layer->status.listens;
	if (rect_empty(listens) && rect_equal(layer->place, router->bounds))
		return !layer->deaf;
	if (rect_empty(listens))
		listens = (struct rect){0, 0, layer->place.width, layer->place.height};
	return !layer->deaf && box_holds(box_of(listens), in_view(router, layer, at));
}

/* A touch goes neither through a tile, nor where the eye cannot. */
static bool hides_the_rest(const struct layer *layer)
{
	return layer->solid || (layer->role <= ROLE_SCENE && layer->status.opaque);
}

static bool tell(const struct router *router, struct layer *layer, struct event event)
{
	/* The phantom shows how a scene works; buttons and menus are not for it. */
	bool widget = layer->role >= ROLE_WIDGET && layer->role != ROLE_PHANTOM;
	if (!layer->type->event || (event.phantom && widget))
		return false;
	event.at = in_view(router, layer, event.at);
	if (layer->due)
		*layer->due = true;
	bool taken = layer->type->event(layer->self, &event);
	layer->used |= taken && event.type != EVENT_HOVER && event.type != EVENT_CANCEL;
	layer->visited |= layer->used && taken && !event.phantom;
	return taken;
}

static bool offer(const struct router *router, int depth, struct event event)
{
	return !layer_at(router, depth)->deaf && tell(router, layer_at(router, depth), event);
}

/* The depth of the layer that took the key, or -1. */
static int offer_between(const struct router *router, int first, int end, const struct event *event)
{
	for (int depth = first; depth < end; depth++)
		if (offer(router, depth, *event))
			return depth;
	return -1;
}

static struct event cancelled(struct event event)
{
	event.type = EVENT_CANCEL;
	return event;
}

/* The wheel, or a mouse that hovers or goes away. Layers that it has left are told so. */
static void point_at(const struct router *router, int end, const struct event *event)
{
	bool taken = false, hidden = false;
	for (int depth = 0; depth < end; depth++) {
		struct layer *layer = layer_at(router, depth);
		bool under = !hidden && lies_under(router, layer, event->at);
		if (under && !taken) {
			taken = tell(router, layer, *event);
			layer->hovered = event->type != EVENT_CANCEL;
		} else if (layer->hovered && (!under || layer->role == ROLE_WIDGET) &&
			   !(layer->followed & 1 << POINTER_MOUSE)) {
			struct event gone = cancelled(*event);
			gone.pointer = POINTER_MOUSE;
			tell(router, layer, gone);
			layer->hovered = false;
		}
		hidden |= under && hides_the_rest(layer);
	}
}

/* To the layers of this role and below that follow its pointer. */
static void pass_on(struct router *router, enum role highest, struct event event)
{
	for (int depth = 0; depth < full_depth(router); depth++) {
		struct layer *layer = layer_at(router, depth);
		if (!(layer->followed & 1 << event.pointer) || layer->role > highest)
			continue;
		if (event.type != EVENT_MOVE)
			layer->followed &= ~(1 << event.pointer);
		if (layer->led)
			*layer->led = false;
		bool taken = tell(router, layer, event) && event.type == EVENT_UP;
		if (layer->led && *layer->led && !event.phantom)
			router->leap = event;
		if (taken && layer->role == ROLE_WIDGET)
			event.type = EVENT_CANCEL;
	}
}

void router_cancel(struct router *router, enum role highest, int64_t time)
{
	for (struct gesture *gesture = router->gestures; gesture < router->gestures + MAX_POINTERS;
	     gesture++) {
		gesture->last.time = time;
		if (gesture->down)
			pass_on(router, highest, cancelled(gesture->last));
		gesture->alone = gesture->on_scene = false;
		gesture->down &= !gesture->phantom || highest < ROLE_PHANTOM;
	}
	router->tab_owner = highest < FIRST_OVERLAY ? 0 : router->tab_owner;
}

static void check_for_swipe(const struct router *router, const struct gesture *gesture)
{
	struct point from = gesture->first.at, to = gesture->last.at;
	float across = to.x - from.x;
	float down = (to.y - from.y) * router->bounds.height / router->bounds.width;
	if (!gesture->alone || gesture->phantom || !gesture->on_scene || gesture->on_widget ||
	    fabsf(across) < SWIPE_DISTANCE || fabsf(across) < 2 * fabsf(down) ||
	    gesture->last.time - gesture->first.time > SWIPE_TIME)
		return;
	struct swipe swipe = gesture->swipe;
	swipe.forward = across < 0;
	swipe.from_edge = swipe.forward ? from.x > 1 - EDGE : from.x < EDGE;
	router->listener.swipe(router->listener.data, swipe);
}

static void follow_gesture(struct router *router, struct event event)
{
	struct gesture *gesture = &router->gestures[event.pointer];
	gesture->last = event;
	gesture->down = event.type == EVENT_MOVE;
	pass_on(router, ROLE_COUNT, event);
	if (event.type == EVENT_UP)
		check_for_swipe(router, gesture);
}

/* The second half of a double tap, which would land on whatever the first half brought. */
static bool is_echo(const struct router *router, const struct event *event)
{
	const struct event *leap = &router->leap;
	struct rect bounds = router->bounds;
	return event->type == EVENT_DOWN && leap->type == EVENT_UP &&
	       event->time - leap->time < ECHO_TIME &&
	       hypotf((event->at.x - leap->at.x) * bounds.width,
		      (event->at.y - leap->at.y) * bounds.height) <
		       ECHO_DISTANCE * MIN(bounds.width, bounds.height);
}

static void begin_gesture(struct router *router, const struct event *event, int end)
{
	struct gesture *gestures = router->gestures, *gesture = &gestures[event->pointer];
	if (gesture->down)
		follow_gesture(router, cancelled(gesture->last));
	bool alone = true;
	for (struct gesture *other = gestures; other < gestures + MAX_POINTERS; other++)
		if (other->down && other->on_scene)
			alone = other->alone = false;
	*gesture = (struct gesture){true,
				    event->phantom,
				    .alone = alone,
				    .swipe.ignored = true,
				    .first = *event,
				    .last = *event};
	bool over = false;
	for (int depth = 0; depth < full_depth(router); depth++) {
		struct layer *layer = layer_at(router, depth);
		layer->followed &= ~(1 << event->pointer);
		if (over || depth >= end || !lies_under(router, layer, event->at))
			continue;
		layer->followed |= 1 << event->pointer;
		layer->hovered |= event->pointer == POINTER_MOUSE;
		bool taken = tell(router, layer, *event);
		gesture->on_scene = layer->role < FIRST_OVERLAY;
		gesture->on_widget = taken && layer->role == ROLE_WIDGET;
		gesture->swipe.ignored &= !taken && layer->role != ROLE_EFFECT;
		gesture->swipe.taken = taken;
		gesture->swipe.drew = taken && (layer->type->lasting || layer->status.pans);
		over = taken || hides_the_rest(layer);
	}
}

/* When the focus runs off the end of one layer, it goes on to the next, and round again. */
static void pass_tab(struct router *router, const struct event *event)
{
	int end = full_depth(router), count = end - depth_above(router, ROLE_WIDGET);
	int holder = focus_holder(router->layers);
	if (holder >= 0)
		router->tab_owner = end - 1 - holder;
	for (int tried = 0; count > 0 && tried <= count; tried++) {
		router->tab_owner %= count;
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
	if (event->key == XKB_KEY_Tab) {
		pass_tab(router, event);
		return;
	}
	int holder = focus_holder(router->layers);
	if ((!event->phantom && focus_steer(router->layers, event->key)) ||
	    (holder >= 0 && offer(router, holder, *event)) ||
	    offer_between(router, overlays, full_depth(router), event) >= 0 || event->phantom)
		return;
	focus_summon(router->layers, event->key);
	for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
		if (event->key == steps[i].key)
			listener->step(listener->data, steps[i].direction);
}

void router_deliver(struct router *router, const struct event *event, bool withheld)
{
	withheld |= is_echo(router, event);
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
		point_at(router, depth, event);
	else if (its_own && event->type != EVENT_HOVER)
		follow_gesture(router, *event);
}
