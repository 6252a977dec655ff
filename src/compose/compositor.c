#include "compose/compositor.h"

#include <string.h>

#include "base/log.h"

enum { TILE = 64 };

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
	/* Offline a tick repeats while something loads, and how often must not show. */
	struct damage so_far =
		tick->now == layer->updated ? layer->status.damage : (struct damage){0};
	layer->updated = tick->now;
	layer->status = (struct layer_status){.wake = NEVER};
	layer->type->update(layer->self, tick, &layer->status);
	damage_join(&layer->damage, &layer->status.damage, 0);
	damage_join(&layer->status.damage, &so_far, 0);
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
	compositor->division = (struct division){0};
	for (int i = 0; i < MAX_KEPT; i++)
		compositor->below[i].owner = NULL;
	damage_add_all(&compositor->changed);
}

void compositor_finish(struct compositor *compositor)
{
	for (int i = 0; i < MAX_KEPT; i++) {
		texture_finish(&compositor->below[i].exact.texture, compositor->gfx);
		texture_finish(&compositor->below[i].small.texture, compositor->gfx);
		packed_finish(&compositor->below[i].packed, compositor->gfx);
	}
	texture_finish(&compositor->mirror.texture, compositor->gfx);
}

static struct below *below_of(struct compositor *compositor, const struct layer *owner)
{
	for (int i = 0; i < MAX_KEPT; i++)
		if (compositor->below[i].owner == owner)
			return &compositor->below[i];
	return NULL;
}

static enum form form_of(struct compositor *compositor, const struct layer *layer)
{
	const struct below *below = below_of(compositor, layer);
	return below ? below->plan.form : FORM_NONE;
}

bool layer_is_drawn(const struct layer *layer)
{
	return !layer->status.hidden && layer->status.state != LAYER_LOADING &&
	       layer->status.state != LAYER_FAILED;
}

static bool sets_every_pixel(struct compositor *compositor, const struct layer *layer)
{
	enum form form = form_of(compositor, layer);
	return layer_is_drawn(layer) &&
	       (layer->status.opaque || (form != FORM_NONE && form != FORM_BLENDED));
}

static const struct layer *drawn_under(const struct stack *stack, int index)
{
	while (--index >= 0)
		if (layer_is_drawn(stack->layers[index]))
			return stack->layers[index];
	return NULL;
}

static void draw_layer(struct compositor *compositor, const struct stack *stack, int index)
{
	struct gfx *gfx = compositor->gfx;
	const struct layer *layer = stack->layers[index];
	const struct below *below = below_of(compositor, layer);
	enum form form = form_of(compositor, layer);
	if (layer == compositor->punched) {
		gfx_erase(gfx, compositor->division.hole);
		return;
	}
	if (form == FORM_NONE || form == FORM_BLENDED) {
		layer->type->draw(layer->self, gfx, NULL);
		return;
	}
	if (!layer->status.lens) {
		const struct kept *kept = form == FORM_DRAFT ? &below->small : &below->exact;
		layer->type->draw(layer->self, gfx, &kept->texture);
		return;
	}
	const struct lens *outer = lens_hold(gfx, layer->status.lens);
	const struct layer *scene = drawn_under(stack, index);
	if (form == FORM_DIRECT)
		scene->type->draw(scene->self, gfx, NULL);
	else if (form == FORM_EXACT)
		gfx_copy(gfx, &below->exact.texture, box_of(compositor->bounds), BOX_UNIT,
			 BLEND_NONE);
	else
		packed_draw(&below->packed, gfx);
	lens_hold(gfx, outer);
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
		if (layer_is_drawn(stack->layers[i]))
			covered = rect_union(covered, rect_empty(extent) ? bounds : extent);
	}
	return covered;
}

/* A Pi's GPU copies all of a buffer that it shares with the display again for each draw from it. */
static void spare_shared_buffers(const struct compositor *compositor, const struct stack *stack,
				 int end, struct damage *damage)
{
	for (int i = 0; i < end; i++) {
		const struct layer *layer = stack->layers[i];
		if (!layer->status.scanout.buffer || layer == compositor->punched)
			continue;
		for (; damage->count > 1; damage->count--)
			damage->rects[0] =
				rect_union(damage->rects[0], damage->rects[damage->count - 1]);
	}
}

/* The layers under `end`, into what is bound, which has one pixel for `shrink` of the view's. */
static void paint(struct compositor *compositor, const struct stack *stack, int end,
		  struct damage *damage, int shrink)
{
	struct gfx *gfx = compositor->gfx;
	int first = end - 1;
	while (first >= 0 && !sets_every_pixel(compositor, stack->layers[first]))
		first--;
	damage->stale.all =
		rect_union(damage->stale.all, unpatchable(stack, first, end, compositor->bounds));
	spare_shared_buffers(compositor, stack, end, damage);
	damage_plan(damage, compositor->bounds, gfx_caps(gfx)->tiled);
	for (int rect = 0; rect < damage->count; rect++) {
		bool patched = !rect_holds(damage->stale.all, damage->rects[rect]);
		gfx_scissor(gfx, rect_shrunk(damage->rects[rect], shrink));
		if (first < 0)
			gfx_clear(gfx, stack->background);
		else if (patched)
			stack->layers[first]->type->patch(stack->layers[first]->self, gfx,
							  damage->stale);
		else
			gfx_discard(gfx);
		for (int i = first < 0 ? 0 : first + patched; i < end; i++)
			if (layer_is_drawn(stack->layers[i]))
				draw_layer(compositor, stack, i);
	}
}

static int band_edge(const struct compositor *compositor, int bands)
{
	/* On the edge of a GPU's tiles, or those would be loaded and stored twice. */
	int height = compositor->bounds.height;
	return MIN((height * bands / BELOW_BANDS + TILE - 1) / TILE * TILE, height);
}

/* Takes out of `stale` what lies above a row. */
static struct damage take_above(struct damage *stale, struct rect bounds, int row)
{
	struct damage above = *stale;
	damage_clip(&above, (struct rect){0, 0, bounds.width, row});
	damage_clip(stale, (struct rect){0, row, bounds.width, bounds.height - row});
	return above;
}

struct copy {
	enum texture_format format;
	int shrink, bands;
};

static bool refresh(struct compositor *compositor, const struct stack *stack, int end,
		    struct kept *kept, struct copy copy, struct error *error)
{
	struct rect size = rect_shrunk(compositor->bounds, copy.shrink);
	if (kept->texture.width != size.width || kept->texture.height != size.height) {
		struct texture_spec spec = {size.width, size.height, copy.format,
					    .smooth = copy.shrink > 1, .target = true};
		if (!texture_init(&kept->texture, compositor->gfx, &spec, error))
			return false;
		damage_add_all(&kept->stale);
	}
	struct damage due =
		take_above(&kept->stale, compositor->bounds, band_edge(compositor, copy.bands));
	if (due.count == 0)
		return true;
	/* A small copy's pixel has the very centre of one of the view's, not the edge of two. */
	float start = (1 - copy.shrink) / 2.0f;
	gfx_target(compositor->gfx, &kept->texture,
		   (struct box){start, start, size.width * copy.shrink, size.height * copy.shrink});
	paint(compositor, stack, end, &due, copy.shrink);
	return true;
}

static bool refresh_draft(struct compositor *compositor, const struct stack *stack, int end,
			  struct below *below, struct error *error)
{
	struct gfx *gfx = compositor->gfx;
	const struct layer_status *effect = &below->owner->status;
	if (!effect->lens) {
		struct copy copy = effect->small_below
					   ? (struct copy){TEXTURE_RGBA, 2, BELOW_BANDS}
					   : (struct copy){TEXTURE_RGB565, 1, BELOW_BANDS};
		return refresh(compositor, stack, end, &below->small, copy, error);
	}
	if (below->draft_stale.count == 0)
		return true;
	struct stack draft = *stack;
	struct lens dither;
	if (!packed_begin_draft(&below->packed, gfx, compositor->bounds, &draft.background, &dither,
				error))
		return false;
	gfx_target(gfx, &below->packed.coarse, box_of(compositor->bounds));
	lens_hold(gfx, &dither);
	paint(compositor, &draft, end, &below->draft_stale, 1);
	lens_hold(gfx, NULL);
	below->draft_stale.count = below->packed_bands = 0;
	return true;
}

static bool refresh_packed(struct compositor *compositor, struct below *below, struct error *error)
{
	int top = band_edge(compositor, below->packed_bands);
	struct rect due = {0, top, compositor->bounds.width,
			   band_edge(compositor, below->plan.packed_bands) - top};
	below->packed_bands = MAX(below->packed_bands, below->plan.packed_bands);
	return rect_empty(due) ||
	       packed_copy(&below->packed, compositor->gfx, &below->exact.texture, due, error);
}

static bool refresh_below(struct compositor *compositor, const struct stack *stack, int index,
			  struct below *below, struct error *error)
{
	const struct below_plan *plan = &below->plan;
	if (plan->exact_bands > 0 &&
	    !refresh(compositor, stack, index, &below->exact,
		     (struct copy){TEXTURE_RGBA, 1, plan->exact_bands}, error))
		return false;
	if (plan->form == FORM_EXACT &&
	    below->exact.texture.smooth != below->owner->status.smooth_below)
		texture_set_smooth(&below->exact.texture, below->owner->status.smooth_below);
	if (plan->form == FORM_DRAFT)
		return refresh_draft(compositor, stack, index, below, error);
	damage_add_all(&below->draft_stale);
	return refresh_packed(compositor, below, error);
}

static void spoil(struct below *below, const struct damage *damage)
{
	damage_join(&below->exact.stale, damage, 0);
	damage_join(&below->small.stale, damage, 0);
	damage_join(&below->draft_stale, damage, 0);
	if (damage->count > 0)
		below->packed_bands = 0;
}

static float share_changed(const struct compositor *compositor, const struct stack *stack, int end)
{
	int64_t area = 0;
	for (int i = 0; i < end; i++) {
		const struct damage *damage = &stack->layers[i]->status.damage;
		for (int rect = 0; rect < damage->count; rect++)
			area += rect_area(rect_intersect(rect_grow(damage->rects[rect], TILE / 2),
							 compositor->bounds));
	}
	return (float)area / (float)rect_area(compositor->bounds);
}

static bool is_rough(enum form form)
{
	return form == FORM_DRAFT || form == FORM_PACKED;
}

/* Brings what a layer reads up to date. `damage` is that of the layers below, and becomes what of
 * it shows through this one. */
static void serve(struct compositor *compositor, const struct stack *stack, int index,
		  struct damage *damage)
{
	struct layer *layer = stack->layers[index];
	bool reads = layer_is_drawn(layer) && layer->status.reads_below;
	/* A sleeping effect's pictures are kept, so that a touch need not draw them again. */
	struct below *below = below_of(compositor, layer);
	if (!below && reads && (below = below_of(compositor, NULL))) {
		struct damage all;
		damage_add_all(&all);
		spoil(below, &all);
		below->owner = layer;
		below->plan = (struct below_plan){0};
	}
	enum form before = form_of(compositor, layer);
	if (below) {
		const struct layer *next = drawn_under(stack, index);
		spoil(below, damage);
		below_plan(&below->plan, reads ? &layer->status : NULL, next ? &next->status : NULL,
			   share_changed(compositor, stack, index));
	}
	struct error error = {"too many effects read the picture"};
	if (reads && (!below || !refresh_below(compositor, stack, index, below, &error))) {
		log_problem("%s is left out: %s", layer->type->name, error.text);
		layer->status.hidden = true;
	}

	enum form now = form_of(compositor, layer);
	struct damage beneath = *damage;
	damage->count = 0;
	damage_join(damage, &beneath, reads ? layer->status.reach : 0);
	/* No two forms give quite the same pixels, but at rest the exact ones give the scene's. */
	if (now != before &&
	    (is_rough(now) || is_rough(before) || (now != FORM_NONE && before != FORM_NONE)))
		damage_add_all(damage);
}

bool compositor_prepare(struct compositor *compositor, const struct stack *stack)
{
	const struct layer *lifted = compositor->division.lifted;
	if (!color_equal(stack->background, compositor->background))
		damage_add_all(&compositor->changed);
	compositor->background = stack->background;
	struct damage damage = {0};
	for (int i = 0; i < stack->count; i++) {
		struct layer *layer = stack->layers[i];
		if (layer->status.reads_below || below_of(compositor, layer))
			serve(compositor, stack, i, &damage);
		damage_join(&damage, &layer->damage, 0);
		if (layer == lifted)
			compositor->lifted_changed |= layer->damage.count > 0;
		else if (lifted)
			damage_join(&compositor->changed, &layer->damage, 0);
		layer->damage.count = 0;
	}
	damage_join(lifted ? &compositor->mirror.stale : &compositor->changed, &damage, 0);
	damage_clip(&compositor->changed, compositor->bounds);
	damage_join(&compositor->mirror.stale, &compositor->changed, 0);
	return compositor->changed.count > 0 || compositor->lifted_changed;
}

static void keep_within(struct damage *damage, const struct damage *seen)
{
	struct damage within = {0};
	for (int i = 0; i < damage->count; i++)
		for (int j = 0; j < seen->count; j++)
			damage_add(&within, rect_intersect(damage->rects[i], seen->rects[j]));
	*damage = within;
}

static bool was_seen(const struct division *division, struct rect rect)
{
	for (int i = 0; i < division->seen.count; i++)
		if (rect_holds(division->seen.rects[i], rect))
			return true;
	return false;
}

bool compositor_divide(struct compositor *compositor, const struct division *division)
{
	const struct division *before = &compositor->division;
	struct damage *changed = &compositor->changed;
	if (division->lifted != before->lifted || !rect_equal(division->hole, before->hole) ||
	    division->width != before->width || division->height != before->height)
		damage_add_all(changed);
	for (int i = 0; i < division->seen.count; i++)
		if (!was_seen(before, division->seen.rects[i]))
			damage_add(changed, division->seen.rects[i]);
	if (division->lifted)
		keep_within(changed, &division->seen);
	compositor->division = *division;
	compositor->lifted_changed = false;
	return changed->count > 0;
}

void compositor_draw(struct compositor *compositor, const struct stack *stack,
		     const struct screen *screen, int age)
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
	const struct division *division = &compositor->division;
	if (division->lifted)
		keep_within(&repaint, &division->seen);
	if (division->width)
		gfx_screen_corner(compositor->gfx, screen, division->width, division->height);
	else
		gfx_screen(compositor->gfx, screen);
	compositor->punched = division->lifted;
	paint(compositor, stack, stack->count, &repaint, 1);
	compositor->punched = NULL;
}

bool compositor_snapshot(struct compositor *compositor, const struct stack *stack,
			 struct kept *kept, struct error *error)
{
	return refresh(compositor, stack, stack->count, kept,
		       (struct copy){TEXTURE_RGBA, 1, BELOW_BANDS}, error);
}
