#include "compose/compositor.h"

#include <string.h>

#include "base/log.h"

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

void layer_configure(struct layer *layer, const struct view *view)
{
	layer->type->configure(layer->self, view);
	damage_add_all(&layer->damage);
}

void layer_advance(struct layer *layer, const struct tick *tick)
{
	layer->status = (struct layer_status){.wake = NEVER};
	layer->type->update(layer->self, tick, &layer->status);
	damage_join(&layer->damage, &layer->status.damage, 0);
	if (layer->type->prepare)
		layer->type->prepare(layer->self, layer->env.gfx);
}

struct stack stack_below(struct stack stack, enum role role)
{
	while (stack.count > 0 && stack.layers[stack.count - 1]->role >= role)
		stack.count--;
	return stack;
}

void compositor_reset(struct compositor *compositor, struct gfx *gfx, struct rect bounds)
{
	compositor->gfx = gfx;
	compositor->bounds = bounds;
	for (int i = 0; i < MAX_KEPT; i++)
		compositor->below[i].owner = NULL;
	damage_add_all(&compositor->changed);
}

void compositor_finish(struct compositor *compositor)
{
	for (int i = 0; i < MAX_KEPT; i++)
		texture_finish(&compositor->below[i].texture, compositor->gfx);
	texture_finish(&compositor->mirror.texture, compositor->gfx);
}

static struct kept *kept_for(struct compositor *compositor, const void *owner)
{
	for (int i = 0; i < MAX_KEPT; i++)
		if (compositor->below[i].owner == owner)
			return &compositor->below[i];
	return NULL;
}

static bool is_drawn(const struct layer *layer)
{
	return !layer->status.hidden && layer->status.state != LAYER_LOADING &&
	       layer->status.state != LAYER_FAILED;
}

static bool sets_every_pixel(const struct layer *layer)
{
	return is_drawn(layer) && (layer->status.opaque || layer->status.reads_below);
}

/* The pixels of the layer `first` that must be drawn though it has not changed them: all, unless
 * it can patch; and then those that a layer above is blended with. */
static struct rect unpatchable(const struct stack *stack, int first, int end, struct rect bounds)
{
	if (first < 0 || !stack->layers[first]->type->patch)
		return bounds;
	struct rect covered = {0};
	for (int i = first + 1; i < end; i++) {
		struct rect extent = stack->layers[i]->status.extent;
		if (is_drawn(stack->layers[i]))
			covered = rect_union(covered, rect_empty(extent) ? bounds : extent);
	}
	return covered;
}

/* The layers under `end`, into what is bound. */
static void paint(struct compositor *compositor, const struct stack *stack, int end,
		  struct damage *damage)
{
	struct gfx *gfx = compositor->gfx;
	int first = end - 1;
	while (first >= 0 && !sets_every_pixel(stack->layers[first]))
		first--;
	damage->stale.all =
		rect_union(damage->stale.all, unpatchable(stack, first, end, compositor->bounds));
	damage_plan(damage, compositor->bounds, gfx_caps(gfx)->tiled);
	for (int rect = 0; rect < damage->count; rect++) {
		bool patched = !rect_holds(damage->stale.all, damage->rects[rect]);
		gfx_scissor(gfx, damage->rects[rect]);
		if (first < 0)
			gfx_clear(gfx, stack->background);
		else if (patched)
			stack->layers[first]->type->patch(stack->layers[first]->self, gfx,
							  damage->stale);
		else
			gfx_discard(gfx);
		for (int i = first < 0 ? 0 : first + patched; i < end; i++) {
			const struct layer *layer = stack->layers[i];
			const struct kept *below =
				layer->status.reads_below ? kept_for(compositor, layer) : NULL;
			if (is_drawn(layer) && (below || !layer->status.reads_below))
				layer->type->draw(layer->self, gfx, below ? &below->texture : NULL);
		}
	}
}

static bool refresh(struct compositor *compositor, const struct stack *stack, int end,
		    struct kept *kept, struct error *error)
{
	struct rect bounds = compositor->bounds;
	if (kept->texture.width != bounds.width || kept->texture.height != bounds.height) {
		struct texture_spec spec = {bounds.width, bounds.height, .target = true};
		if (!texture_init(&kept->texture, compositor->gfx, &spec, error))
			return false;
		damage_add_all(&kept->stale);
	}
	if (kept->stale.count > 0) {
		gfx_target(compositor->gfx, &kept->texture, box_of(bounds));
		paint(compositor, stack, end, &kept->stale);
		kept->stale.count = 0;
	}
	return true;
}

static void refresh_below(struct compositor *compositor, const struct stack *stack, int index)
{
	struct layer *layer = stack->layers[index];
	struct kept *kept = kept_for(compositor, layer);
	if (!kept && (kept = kept_for(compositor, NULL))) {
		kept->owner = layer;
		damage_add_all(&kept->stale);
	}
	struct error error = {"too many effects read the picture"};
	if (!kept || !refresh(compositor, stack, index, kept, &error)) {
		log_problem("%s is left out: %s", layer->type->name, error.text);
		layer->status.hidden = true;
	} else if (kept->texture.smooth != layer->status.smooth_below) {
		texture_set_smooth(&kept->texture, layer->status.smooth_below);
	}
}

bool compositor_prepare(struct compositor *compositor, const struct stack *stack)
{
	struct damage damage = {0};
	for (int i = 0; i < stack->count; i++) {
		struct layer *layer = stack->layers[i];
		/* A sleeping effect's picture is kept, so that a touch need not draw it again. */
		struct kept *kept = kept_for(compositor, layer);
		if (kept)
			damage_join(&kept->stale, &damage, 0);
		if (is_drawn(layer) && layer->status.reads_below) {
			refresh_below(compositor, stack, i);
			struct damage beneath = damage;
			damage.count = 0;
			damage_join(&damage, &beneath, layer->status.reach);
		}
		damage_join(&damage, &layer->damage, 0);
		layer->damage.count = 0;
	}
	damage_join(&compositor->changed, &damage, 0);
	damage_clip(&compositor->changed, compositor->bounds);
	damage_join(&compositor->mirror.stale, &compositor->changed, 0);
	return compositor->changed.count > 0;
}

void compositor_draw(struct compositor *compositor, const struct stack *stack,
		     const struct screen *screen, int age, struct damage *changed)
{
	struct damage *history = compositor->history;
	memmove(history + 1, history, (MAX_AGE - 1) * sizeof *history);
	history[0] = compositor->changed;
	compositor->changed.count = 0;

	struct damage repaint = {0};
	if (age < 1 || age > MAX_AGE)
		damage_add_all(&repaint);
	for (int i = 0; i < age && i < MAX_AGE; i++)
		damage_join(&repaint, &history[i], 0);
	gfx_screen(compositor->gfx, screen);
	paint(compositor, stack, stack->count, &repaint);

	changed->count = history[0].count;
	for (int i = 0; i < changed->count; i++)
		changed->rects[i] = screen_rect(screen, history[0].rects[i]);
}

bool compositor_snapshot(struct compositor *compositor, const struct stack *stack,
			 struct kept *kept, struct error *error)
{
	return refresh(compositor, stack, stack->count, kept, error);
}
