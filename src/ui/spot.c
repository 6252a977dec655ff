/* What makes a zone a tile, a hot spot or a pin. */
#include "layer/common.h"
#include "ui/overlays.h"
#include "ui/tap.h"

struct spot {
	const struct layer_env *env;
	float unit;
	struct box box;
	struct tap taps[MAX_POINTERS];
};

static void *create(const struct layer_env *env)
{
	return g_memdup2(&(struct spot){env}, sizeof(struct spot));
}

static void configure(void *self, const struct view *view)
{
	((struct spot *)self)->unit = view->unit;
}

static bool event(void *self, const struct event *event)
{
	struct spot *spot = self;
	const char *target = spot->env->groups[0].values[COMMON_GO].text;

	if (!target || (event->type == EVENT_DOWN && !box_holds(spot->box, event->at)) ||
	    tap_follow(&spot->taps[event->pointer], event, TAP_REACH * spot->unit) == TAP_NONE)
		return false;
	spot->env->calls->go_to(spot->env->host, target);
	return true;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	((struct spot *)self)->box = tick->spot;
	status->listens = rect_around(tick->spot);
	status->hidden = true;
}

const struct layer_type spot_layer = {
	.name = "spot",
	.create = create,
	.destroy = g_free,
	.configure = configure,
	.event = event,
	.update = update,
};
