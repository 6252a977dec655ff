/* A ghost for each finger. It comes at a touch, stays a while, and floats away. */
#include <glib.h>
#include <math.h>

#include "effects/ghost-paint.h"
#include "layer/layer.h"

enum { SIZE, COLOR, BORDER, FLAT, COUNT, LINGER };

static bool has_rim(const struct settings *settings)
{
	return settings->values[FLAT].number == 0;
}

static const struct param params[] = {
	[SIZE] = {"size", PARAM_NUMBER, "0.1",
		  "The ghost's radius, as a fraction of the screen's shorter side.", PARAM_PANEL,
		  0.02, 0.3},
	[COLOR] = {"color", PARAM_COLOR, "#ffffff", "The ghost's main colour.", PARAM_PANEL,
		   .label = "Colour"},
	[BORDER] = {"border", PARAM_COLOR, "#3380b3",
		    "The colour of its pulsing rim, which a flat ghost lacks.", PARAM_PANEL,
		    .label = "Rim", .applies = has_rim},
	[FLAT] = {"flat", PARAM_FLAG, "no", "One solid colour with a clean edge.", PARAM_PANEL},
	[COUNT] = {"count", PARAM_INTEGER, "10",
		   "The most ghosts at once; further fingers get none.", PARAM_LIVE, 1, MOST_GHOSTS,
		   .label = "Most ghosts"},
	[LINGER] = {"linger", PARAM_DURATION, "6s",
		    "How long a ghost stays after its finger has gone or the mouse has stopped.",
		    PARAM_LIVE, 0.5, 86400, .label = "Stays for"},
	{0},
};

#define LIGHT_TIER_DETAIL 0.75f
/* Any less puts steps in the outline, and saves next to nothing. */
#define LEAST_DETAIL 0.6f

struct ghost_layer {
	const struct layer_env *env;
	struct fingers fingers;
	struct ghosts ghosts;
	struct haunt haunt;
	struct ghost_look look;
	struct ghost_painter painter;
	struct rect drawn[MOST_GHOSTS];
	bool stale; /* the painter's targets */
	struct error problem;
};

static void *create(const struct layer_env *env)
{
	struct ghost_layer *layer = g_new0(struct ghost_layer, 1);
	layer->env = env;
	return layer;
}

static void destroy(void *self)
{
	struct ghost_layer *layer = self;
	ghost_painter_finish(&layer->painter, layer->env->gfx);
	g_free(layer);
}

static void configure(void *self, const struct view *view)
{
	struct ghost_layer *layer = self;
	const struct value *values = layer->env->settings->values;
	if (view->width != layer->haunt.view.width || view->height != layer->haunt.view.height)
		layer->ghosts = (struct ghosts){0};
	layer->haunt = (struct haunt){
		.view = view_box(view),
		.radius = values[SIZE].number * MIN(view->width, view->height),
		.most = (int)values[COUNT].number,
		.linger = clock_from_seconds(values[LINGER].number),
		.panel_closed = layer->haunt.panel_closed,
		.calm = view->reduce_motion,
	};
	layer->look = (struct ghost_look){values[COLOR].color, values[BORDER].color,
					  values[FLAT].number != 0};
	layer->stale = true;
	layer->problem.text[0] = '\0';
	ghost_painter_init(&layer->painter, layer->env->gfx,
			   fmaxf(view->detail * (view->tier == TIER_FULL ? 1 : LIGHT_TIER_DETAIL),
				 LEAST_DETAIL),
			   &layer->problem);
}

static bool event(void *self, const struct event *event)
{
	struct ghost_layer *layer = self;
	fingers_note(&layer->fingers, event);
	return false;
}

static void update(void *self, const struct tick *tick, struct layer_status *status)
{
	struct ghost_layer *layer = self;
	if (layer->problem.text[0]) {
		status->state = LAYER_FAILED;
		status->problem = layer->problem.text;
		return;
	}

	bool changed[MOST_GHOSTS] = {0};
	layer->haunt.keep_clear = tick->keep_clear;
	if (tick->keep_clear.width > 0)
		layer->haunt.panel_closed = NEVER;
	else if (layer->haunt.panel_closed == NEVER)
		layer->haunt.panel_closed = tick->now;
	fingers_begin(&layer->fingers, tick->now);
	while (fingers_step(&layer->fingers)) {
		ghosts_step(&layer->ghosts, &layer->haunt, &layer->fingers);
		for (int i = 0; i < MOST_GHOSTS; i++)
			changed[i] |= layer->ghosts.of[i].changed;
	}
	if (!tick->shown)
		layer->ghosts = (struct ghosts){0};

	bool configured = layer->stale;
	status->hidden = true;
	for (int i = 0; i < MOST_GHOSTS; i++) {
		const struct ghost *ghost = &layer->ghosts.of[i];
		struct rect before = layer->drawn[i];
		if (ghost->presence == 0) {
			layer->drawn[i] = (struct rect){0};
		} else {
			if (changed[i] || configured)
				layer->drawn[i] = rect_around(ghost_bounds(ghost, &layer->haunt));
			int64_t next = ghost->changed ? tick->now
						      : ghost_departure(ghost, &layer->haunt,
									&layer->fingers);
			status->wake = MIN(status->wake, next);
			status->hidden = false;
		}
		if (changed[i] || ghost->presence == 0) {
			damage_add(&status->damage, before);
			damage_add(&status->damage, layer->drawn[i]);
		}
		layer->stale |= changed[i];
	}
	if (fingers_waiting(&layer->fingers))
		status->wake = tick->now;
}

static void prepare(void *self, struct gfx *gfx)
{
	struct ghost_layer *layer = self;
	if (layer->stale)
		ghost_painter_prepare(&layer->painter, gfx, &layer->ghosts, &layer->haunt,
				      &layer->look);
	layer->stale = false;
}

static void draw(const void *self, struct gfx *gfx, const struct texture *below)
{
	(void)below;
	const struct ghost_layer *layer = self;
	ghost_painter_draw(&layer->painter, gfx, &layer->ghosts, &layer->haunt, &layer->look);
}

const struct layer_type ghost_effect = {
	.name = "ghost",
	.summary = "A ghost that follows each finger, startled while it moves and content at rest.",
	.params = params,
	.create = create,
	.destroy = destroy,
	.configure = configure,
	.event = event,
	.update = update,
	.prepare = prepare,
	.draw = draw,
};
