#include "compose/compositor.h"

#include <string.h>

#include "base/log.h"

enum { TILE = 64, MOST_SPARE = 4 };

static void below_finish(struct below *below, struct gfx *gfx)
{
	texture_finish(&below->exact.texture, gfx);
	texture_finish(&below->small.texture, gfx);
	packed_finish(&below->packed, gfx);
}

/* But for those that span the screen, if so many are to be `kept`. */
static void drop_belows(struct compositor *compositor, unsigned kept)
{
	GPtrArray *belows = compositor->belows;
	for (unsigned i = belows ? belows->len : 0; i-- > 0;) {
		struct below *below = belows->pdata[i];
		below->owner = NULL;
		if (i < kept && rect_equal(below->place, compositor->bounds))
			continue;
		below_finish(below, compositor->gfx);
		g_ptr_array_remove_index(belows, i);
	}
}

void compositor_reset(struct compositor *compositor, struct gfx *gfx, struct rect bounds)
{
	compositor->gfx = gfx;
	compositor->bounds = bounds;
	compositor->division = (struct division){0};
	compositor->resets++;
	drop_belows(compositor, MOST_SPARE);
	damage_add_all(&compositor->changed);
}

void compositor_finish(struct compositor *compositor)
{
	drop_belows(compositor, 0);
	g_clear_pointer(&compositor->belows, g_ptr_array_unref);
	texture_finish(&compositor->mirror.texture, compositor->gfx);
}

static struct below *below_of(const struct compositor *compositor, const struct layer *layer)
{
	return layer->below_since == compositor->resets ? layer->below : NULL;
}

static struct below *claim_below(struct compositor *compositor, struct layer *layer)
{
	GPtrArray *belows = compositor->belows =
		compositor->belows ?: g_ptr_array_new_with_free_func(g_free);
	struct below *below = NULL;
	for (unsigned i = 0; i < belows->len && !below; i++) {
		struct below *spare = belows->pdata[i];
		if (!spare->owner && rect_equal(spare->place, layer->place))
			below = spare;
	}
	if (!below)
		g_ptr_array_add(belows, below = g_new0(struct below, 1));
	below->owner = layer;
	below->place = (struct rect){0};
	below->plan = (struct below_plan){0};
	layer->below_since = compositor->resets;
	return layer->below = below;
}

static enum form form_of(const struct compositor *compositor, const struct layer *layer)
{
	const struct below *below = below_of(compositor, layer);
	return below ? below->plan.form : FORM_NONE;
}

/* The highest layer under `end` that sets every pixel of a rectangle, or -1. */
static int base_of(const struct compositor *compositor, const struct stack *stack, int end,
		   struct rect rect)
{
	while (--end >= 0) {
		const struct layer *layer = stack->layers[end];
		if (!rect_meets(layer->drawn, rect) || !rect_holds(layer->place, rect))
			continue;
		enum form form = form_of(compositor, layer);
		if (layer->status.opaque || (form != FORM_NONE && form != FORM_BLENDED))
			break;
	}
	return end;
}

static const struct layer *drawn_under(const struct stack *stack, int index)
{
	while (--index >= 0)
		if (layer_is_drawn(stack->layers[index]))
			return stack->layers[index];
	return NULL;
}

/* A small copy's pixel has the very centre of one of the view's, not the edge of two. */
static struct box space_of(const struct texture *copy, struct rect area, int shrink)
{
	float start = (1 - shrink) / 2.0f;
	return (struct box){area.x + start, area.y + start, copy->width * shrink,
			    copy->height * shrink};
}

static void draw_copy(struct gfx *gfx, const struct texture *copy, struct rect place, int shrink)
{
	struct rect view = {0, 0, place.width, place.height};
	gfx_copy(gfx, copy, box_of(view), box_within(space_of(copy, view, shrink), box_of(view)),
		 BLEND_NONE);
}

/* For an effect with no lens. */
static const struct texture *copy_of(const struct below *below)
{
	return below->plan.form == FORM_DRAFT ? &below->small.texture : &below->exact.texture;
}

static void draw_layer(struct compositor *compositor, const struct stack *stack, int index)
{
	struct gfx *gfx = compositor->gfx;
	const struct layer *layer = stack->layers[index];
	const struct below *below = below_of(compositor, layer);
	enum form form = form_of(compositor, layer);
	if (form == FORM_NONE || form == FORM_BLENDED) {
		layer->type->draw(layer->self, gfx, NULL);
		return;
	}
	if (!layer->status.lens) {
		layer->type->draw(layer->self, gfx, copy_of(below));
		return;
	}
	const struct lens *outer = lens_hold(gfx, layer->status.lens);
	const struct layer *scene = drawn_under(stack, index);
	if (form == FORM_DIRECT)
		scene->type->draw(scene->self, gfx, NULL);
	else if (form == FORM_EXACT)
		draw_copy(gfx, &below->exact.texture, layer->place, 1);
	else if (form == FORM_DRAFT && layer->status.small_below)
		draw_copy(gfx, &below->small.texture, layer->place, 2);
	else
		packed_draw(&below->packed, gfx);
	lens_hold(gfx, outer);
}

/* With `stale`, it only patches. */
static void draw_in_place(struct compositor *compositor, const struct stack *stack, int index,
			  const struct staleness *stale)
{
	struct gfx *gfx = compositor->gfx;
	const struct layer *layer = stack->layers[index];
	bool whole = rect_equal(layer->place, compositor->bounds);
	bool punched = layer == compositor->punched;
	if (punched)
		gfx_erase(gfx, compositor->division.hole);
	if (punched && !layer->type->draw_around)
		return;
	if (!whole)
		gfx_enter(gfx, layer->place);
	if (punched)
		layer->type->draw_around(layer->self, gfx);
	else if (stale)
		layer->type->patch(
			layer->self, gfx,
			(struct staleness){rect_moved(stale->all, -layer->place.x, -layer->place.y),
					   stale->since});
	else
		draw_layer(compositor, stack, index);
	if (!whole)
		gfx_leave(gfx);
}

/* The pixels of a rectangle that the layer `base` must draw though it has not changed them: all,
 * unless it can patch; and then those that a layer above is blended with. */
static struct rect unpatchable(const struct stack *stack, int base, int end, struct rect rect)
{
	if (base < 0 || !stack->layers[base]->type->patch)
		return rect;
	struct rect covered = {0};
	for (int i = base + 1; i < end; i++)
		if (rect_meets(stack->layers[i]->drawn, rect))
			covered =
				rect_union(covered, rect_intersect(stack->layers[i]->drawn, rect));
	return covered;
}

/* A Pi's GPU copies all of a buffer that it shares with the display again for each draw from it. */
static void spare_shared_buffers(const struct compositor *compositor, const struct stack *stack,
				 int end, struct damage *damage)
{
	for (int i = 0; i < end && damage->count > 1; i++) {
		const struct layer *layer = stack->layers[i];
		if (!layer->status.scanout.buffer || layer == compositor->punched)
			continue;
		struct rect joined = {0};
		for (int rect = damage->count; rect-- > 0;) {
			if (!rect_meets(damage->rects[rect], layer->drawn))
				continue;
			joined = rect_union(joined, damage->rects[rect]);
			damage->rects[rect] = damage->rects[--damage->count];
		}
		if (!rect_empty(joined))
			damage->rects[damage->count++] = joined;
	}
}

/* What is bound stands for this part of the screen, with one pixel for `shrink` of it. */
struct sheet {
	struct rect area;
	int shrink;
};

/* The layers under `end`. */
static void paint(struct compositor *compositor, const struct stack *stack, int end,
		  struct damage *damage, struct sheet sheet)
{
	struct gfx *gfx = compositor->gfx;
	spare_shared_buffers(compositor, stack, end, damage);
	damage_clip(damage, sheet.area);
	for (const struct rect *rect = damage->rects; rect < damage->rects + damage->count; rect++)
		if (!rect_holds(damage->stale.all, *rect))
			damage->stale.all = rect_union(
				damage->stale.all,
				unpatchable(stack, base_of(compositor, stack, end, *rect), end,
					    *rect));
	damage_plan(damage, sheet.area, gfx_caps(gfx)->tiled);
	for (const struct rect *rect = damage->rects; rect < damage->rects + damage->count;
	     rect++) {
		/* A small copy's pixels reach a little beyond it. */
		struct rect reached =
			rect_intersect(rect_grow(*rect, 2 * (sheet.shrink - 1)), sheet.area);
		int base = base_of(compositor, stack, end, reached);
		struct staleness stale = damage->stale;
		stale.all = rect_union(stale.all, unpatchable(stack, base, end, reached));
		bool patched = !rect_holds(stale.all, *rect);
		gfx_scissor(gfx, rect_shrunk(rect_moved(*rect, -sheet.area.x, -sheet.area.y),
					     sheet.shrink));
		if (base < 0)
			gfx_clear(gfx, stack->background);
		else if (!patched)
			gfx_discard(gfx);
		for (int i = MAX(base, 0); i < end; i++)
			if (rect_meets(stack->layers[i]->drawn, reached))
				draw_in_place(compositor, stack, i,
					      patched && i == base ? &stale : NULL);
	}
}

/* How many rows the first so many bands have. */
static int band_edge(int height, int bands)
{
	/* On the edge of a GPU's tiles, or those would be loaded and stored twice. */
	return MIN((height * bands / BELOW_BANDS + TILE - 1) / TILE * TILE, height);
}

/* Takes out of `stale` what lies in the first so many rows. */
static struct damage take_above(struct damage *stale, struct rect area, int rows)
{
	struct damage above = *stale;
	damage_clip(&above, (struct rect){area.x, area.y, area.width, rows});
	damage_clip(stale, (struct rect){area.x, area.y + rows, area.width, area.height - rows});
	return above;
}

struct copy {
	enum texture_format format;
	int shrink, bands;
};

static bool refresh(struct compositor *compositor, const struct stack *stack, int end,
		    struct kept *kept, struct copy copy, struct error *error)
{
	struct rect area = end < stack->count ? stack->layers[end]->place : compositor->bounds;
	struct rect size = rect_shrunk((struct rect){0, 0, area.width, area.height}, copy.shrink);
	if (kept->texture.width != size.width || kept->texture.height != size.height) {
		struct texture_spec spec = {size.width, size.height, copy.format,
					    .smooth = copy.shrink > 1, .target = true};
		if (!texture_init(&kept->texture, compositor->gfx, &spec, error))
			return false;
		damage_add_all(&kept->stale);
	}
	struct damage due = take_above(&kept->stale, area, band_edge(area.height, copy.bands));
	if (due.count == 0)
		return true;
	gfx_target(compositor->gfx, &kept->texture, space_of(&kept->texture, area, copy.shrink));
	paint(compositor, stack, end, &due, (struct sheet){area, copy.shrink});
	return true;
}

static bool refresh_draft(struct compositor *compositor, const struct stack *stack, int end,
			  struct below *below, struct error *error)
{
	struct gfx *gfx = compositor->gfx;
	const struct layer_status *effect = &below->owner->status;
	if (!effect->lens || effect->small_below) {
		struct copy copy = effect->small_below
					   ? (struct copy){TEXTURE_RGBA, 2, BELOW_BANDS}
					   : (struct copy){TEXTURE_RGB565, 1, BELOW_BANDS};
		return refresh(compositor, stack, end, &below->small, copy, error);
	}
	if (below->draft_stale.count == 0)
		return true;
	struct stack draft = *stack;
	struct lens dither;
	if (!packed_begin_draft(&below->packed, gfx, below->place, &draft.background, &dither,
				error))
		return false;
	gfx_target(gfx, &below->packed.coarse, box_of(below->place));
	lens_hold(gfx, &dither);
	paint(compositor, &draft, end, &below->draft_stale, (struct sheet){below->place, 1});
	lens_hold(gfx, NULL);
	below->draft_stale.count = below->packed_bands = 0;
	return true;
}

static bool refresh_packed(struct compositor *compositor, struct below *below, struct error *error)
{
	int top = band_edge(below->place.height, below->packed_bands);
	struct rect due = {0, top, below->place.width,
			   band_edge(below->place.height, below->plan.packed_bands) - top};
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

static struct rect bounds_within(const struct damage *damage, struct rect place)
{
	struct rect bounds = {0};
	for (int i = 0; i < damage->count; i++)
		bounds = rect_union(bounds, rect_intersect(damage->rects[i], place));
	return bounds;
}

static void spoil(struct below *below, const struct damage *damage)
{
	struct damage within = *damage;
	damage_clip(&within, below->place);
	damage_join(&below->exact.stale, &within, 0);
	damage_join(&below->small.stale, &within, 0);
	damage_join(&below->draft_stale, &within, 0);
	below->unstudied = rect_union(below->unstudied, bounds_within(damage, below->place));
	if (within.count > 0)
		below->packed_bands = 0;
}

static float share_of(const struct damage *damage, struct rect place)
{
	int64_t area = 0;
	for (int i = 0; i < damage->count; i++)
		if (rect_meets(damage->rects[i], place))
			area += rect_area(
				rect_intersect(rect_grow(damage->rects[i], TILE / 2), place));
	return (float)area / (float)rect_area(place);
}

/* An effect has ready what it needs for a cheap form of its own scene, but of nothing else. */
static void plan_below(struct below *below, const struct stack *stack, int index, float changed)
{
	const struct layer *layer = stack->layers[index], *next = drawn_under(stack, index);
	struct layer_status effect = layer->status;
	bool own = stack->layers[0]->env.host == layer->env.host;
	for (int i = index; !own && i-- > 0 && stack->layers[i]->env.host == layer->env.host;)
		own = stack->layers[i]->role != ROLE_GROUND && stack->layers[i]->status.opaque;
	effect.rough_below &= own;
	below_plan(&below->plan, &effect, own && next ? &next->status : NULL, changed);
}

static bool is_rough(enum form form)
{
	return form == FORM_DRAFT || form == FORM_PACKED;
}

/* What the layers so far have changed. */
struct tally {
	struct damage shown;  /* on GL's surface */
	struct damage lifted; /* on a plane */
	struct damage moved;  /* by their own account, in this frame */
};

static void study(struct compositor *compositor, const struct layer *layer, struct below *below,
		  const struct damage *moved)
{
	struct rect place = layer->place, changed = rect_intersect(below->unstudied, place);
	below->unstudied = (struct rect){0};
	layer->type->study(layer->self, compositor->gfx, copy_of(below),
			   rect_moved(changed, -place.x, -place.y),
			   rect_moved(bounds_within(moved, changed), -place.x, -place.y));
}

/* Brings what a layer reads up to date, and adds how that shows through it. */
static void serve(struct compositor *compositor, const struct stack *stack, int index,
		  struct tally *tally)
{
	struct layer *layer = stack->layers[index];
	bool reads = layer_is_drawn(layer) && layer->status.reads_below;
	/* A sleeping effect's pictures are kept, so that a touch need not draw them again. */
	struct below *below = below_of(compositor, layer)
				      ?: reads ? claim_below(compositor, layer)
					       : NULL;
	if (!below)
		return;
	if (!rect_equal(below->place, layer->place)) {
		struct damage all;
		damage_add_all(&all);
		below->place = layer->place;
		spoil(below, &all);
	}
	enum form before = below->plan.form;
	spoil(below, &tally->shown);
	spoil(below, &tally->lifted);
	if (reads)
		plan_below(below, stack, index, share_of(&tally->moved, layer->place));
	else
		below_plan(&below->plan, NULL, NULL, share_of(&tally->moved, layer->place));
	struct error error;
	if (reads && !refresh_below(compositor, stack, index, below, &error)) {
		log_problem("%s is left out: %s", layer->type->name, error.text);
		layer->drawn = (struct rect){0};
	} else if (reads && layer->type->study) {
		study(compositor, layer, below, &tally->moved);
	}

	struct damage beneath = tally->shown;
	for (int i = 0; reads && layer->status.reach > 0 && i < beneath.count; i++)
		damage_add(&tally->shown,
			   rect_intersect(rect_grow(rect_intersect(beneath.rects[i], layer->place),
						    layer->status.reach),
					  layer->place));
	/* No two forms give quite the same pixels, but at rest the exact ones give the scene's. */
	enum form now = below->plan.form;
	if (now != before &&
	    (is_rough(now) || is_rough(before) || (now != FORM_NONE && before != FORM_NONE)))
		damage_add(&tally->shown, layer->place);
}

bool compositor_prepare(struct compositor *compositor, const struct stack *stack)
{
	if (!color_equal(stack->background, compositor->background))
		damage_add_all(&compositor->changed);
	compositor->background = stack->background;
	struct tally tally = {0};
	for (int i = 0; i < stack->count; i++) {
		struct layer *layer = stack->layers[i];
		if (layer->role == ROLE_EFFECT)
			serve(compositor, stack, i, &tally);
		if (layer->status.damage.count > 0)
			damage_join_from(&tally.moved, &layer->status.damage, layer->place);
		if (layer->damage.count == 0)
			continue;
		bool lifted = layer == compositor->division.lifted;
		compositor->lifted_changed |= lifted;
		for (int rect = 0; lifted && rect < layer->damage.count; rect++)
			lifted = rect_holds(
				compositor->division.hole,
				rect_intersect(layer->damage.rects[rect], compositor->bounds));
		damage_join(lifted ? &tally.lifted : &tally.shown, &layer->damage, 0);
		compositor->reshaped |= !lifted && rect_equal(layer->place, compositor->bounds);
		layer->damage.count = 0;
	}
	damage_join(&compositor->changed, &tally.shown, 0);
	damage_clip(&compositor->changed, compositor->bounds);
	damage_join(&compositor->mirror.stale, &tally.lifted, 0);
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

bool division_shows(const struct division *division, struct rect rect)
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
		if (!division_shows(before, division->seen.rects[i]))
			damage_add(changed, division->seen.rects[i]);
	if (division->lifted)
		keep_within(changed, &division->seen);
	compositor->division = *division;
	compositor->lifted_changed = compositor->reshaped = false;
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
	paint(compositor, stack, stack->count, &repaint, (struct sheet){compositor->bounds, 1});
	compositor->punched = NULL;
}

bool compositor_snapshot(struct compositor *compositor, const struct stack *stack,
			 struct kept *kept, struct error *error)
{
	return refresh(compositor, stack, stack->count, kept,
		       (struct copy){TEXTURE_RGBA, 1, BELOW_BANDS}, error);
}
