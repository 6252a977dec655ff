#include "compose/stack.h"

void layer_init(struct layer *layer, const struct layer_type *type, enum role role,
		struct layer_env env)
{
	*layer = (struct layer){
		.type = type, .role = role, .env = env, .status = {.wake = NEVER, .hidden = true}};
	layer->self = type->create(&layer->env);
}

void layer_finish(struct layer *layer)
{
	if (layer->type)
		layer->type->destroy(layer->self);
	layer->type = NULL;
}

static void find_drawn(struct layer *layer)
{
	const struct layer_status *status = &layer->status;
	struct rect place = layer->place;
	if (status->hidden || status->state == LAYER_LOADING || status->state == LAYER_FAILED)
		layer->drawn = (struct rect){0};
	else if (rect_empty(status->extent))
		layer->drawn = place;
	else
		layer->drawn = rect_intersect(rect_moved(status->extent, place.x, place.y), place);
}

static void set_place(struct layer *layer, struct rect place)
{
	damage_add(&layer->damage, layer->place);
	damage_add(&layer->damage, layer->place = place);
	find_drawn(layer);
}

void layer_configure(struct layer *layer, const struct view *view)
{
	layer->type->configure(layer->self, view);
	set_place(layer, (struct rect){layer->place.x, layer->place.y, view->width, view->height});
}

void layer_move(struct layer *layer, int x, int y)
{
	if (x != layer->place.x || y != layer->place.y)
		set_place(layer, (struct rect){x, y, layer->place.width, layer->place.height});
}

void layer_advance(struct layer *layer, const struct tick *tick)
{
	/* Offline a tick repeats while something loads, and how often must not show. */
	struct damage so_far =
		tick->now == layer->updated ? layer->status.damage : (struct damage){0};
	layer->updated = tick->now;
	layer->status = (struct layer_status){.wake = NEVER};
	layer->type->update(layer->self, tick, &layer->status);
	damage_join_from(&layer->damage, &layer->status.damage, layer->place);
	damage_join(&layer->status.damage, &so_far, 0);
	find_drawn(layer);
	if (layer->type->prepare)
		layer->type->prepare(layer->self, layer->env.gfx);
}

struct stack stack_below(struct stack stack, enum role role)
{
	while (stack.count > 0 && stack.layers[stack.count - 1]->role >= role)
		stack.count--;
	return stack;
}
