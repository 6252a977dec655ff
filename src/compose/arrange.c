#include "compose/arrange.h"

#include <math.h>
#include <string.h>

/* The largest layer that offers a buffer, unless something needs the picture as a texture. */
static const struct layer *liftable(const struct stack *stack)
{
	const struct layer *found = NULL;
	struct damage read = {0};
	for (int i = stack->count; i-- > 0;) {
		const struct layer *layer = stack->layers[i];
		if (layer_is_drawn(layer) && layer->status.reads_below)
			damage_add(&read, layer->place);
		if (!layer_is_drawn(layer) || !layer->status.scanout.buffer ||
		    (found && rect_area(found->place) >= rect_area(layer->place)))
			continue;
		bool needed = false;
		for (int rect = 0; rect < read.count; rect++)
			needed |= rect_meets(read.rects[rect], layer->place);
		found = needed ? found : layer;
	}
	return found;
}

/* The buffer's pixel at this point of the view. In doubles, so that whole pixels stay whole. */
static struct point source_at(const struct scanout *from, int view_x, int view_y)
{
	const int *turn = from->turn;
	double x = (double)(view_x - from->place.x) / from->place.width - 0.5;
	double y = (double)(view_y - from->place.y) / from->place.height - 0.5;
	const struct buffer_layout *layout = &from->buffer->layout;
	return (struct point){round((0.5 + turn[0] * x + turn[1] * y) * layout->width * 256) / 256,
			      round((0.5 + turn[2] * x + turn[3] * y) * layout->height * 256) /
				      256};
}

/* Displays can mirror a plane either way, but not lay it on its side. */
static bool plane_for(const struct scanout *from, struct rect hole, const struct screen *screen,
		      struct plane *plane)
{
	if (rect_empty(hole) || (from->turn[0] == 0) != (screen->quarter_turns % 2 != 0))
		return false;
	struct point near = source_at(from, hole.x, hole.y);
	struct point far = source_at(from, hole.x + hole.width, hole.y + hole.height);
	struct point far_on_panel = point_turn((struct point){1, 1}, screen->quarter_turns);
	*plane = (struct plane){
		from->buffer,
		{fminf(near.x, far.x), fminf(near.y, far.y), fabsf(far.x - near.x),
		 fabsf(far.y - near.y)},
		screen_rect(screen, hole),
		(far.x > near.x) != (far_on_panel.x > 0.5f),
		(far.y > near.y) != (far_on_panel.y > 0.5f),
	};
	return true;
}

static void add_surround(struct damage *seen, struct rect all, struct rect hole)
{
	int right = hole.x + hole.width, bottom = hole.y + hole.height;
	damage_add(seen, (struct rect){all.x, all.y, all.width, hole.y - all.y});
	damage_add(seen, (struct rect){all.x, bottom, all.width, all.y + all.height - bottom});
	damage_add(seen, (struct rect){all.x, hole.y, hole.x - all.x, hole.height});
	damage_add(seen, (struct rect){right, hole.y, all.x + all.width - right, hole.height});
}

/* Where there is anything to see besides the lifted layer and black. */
static struct damage measure(const struct compositor *compositor, const struct stack *stack,
			     const struct division *division)
{
	struct damage seen = {0};
	struct color behind = stack->background;
	if (behind.r > 0 || behind.g > 0 || behind.b > 0)
		add_surround(&seen, compositor->bounds, division->hole);
	else if (division->lifted->status.opaque)
		add_surround(&seen, rect_intersect(division->lifted->place, compositor->bounds),
			     division->hole);
	gfx_begin_measuring(compositor->gfx, compositor->bounds, &seen);
	for (int i = 0; i < stack->count; i++) {
		const struct layer *layer = stack->layers[i];
		if (layer == division->lifted || !layer_is_drawn(layer))
			continue;
		if (layer->status.reads_below || !rect_equal(layer->place, compositor->bounds))
			damage_add(&seen, rect_intersect(layer->drawn, compositor->bounds));
		else
			layer->type->draw(layer->self, compositor->gfx, NULL);
	}
	gfx_end_measuring(compositor->gfx);
	return seen;
}

/* Joins rectangles until none overlap and there are no more than `most`, wasting least. */
static void part_into(struct damage *seen, int most)
{
	struct rect *rects = seen->rects;
	while (seen->count > 1) {
		int first = 0, second = 1;
		int64_t least = INT64_MAX;
		for (int i = 0; i < seen->count; i++) {
			for (int j = i + 1; j < seen->count; j++) {
				int64_t waste =
					rect_empty(rect_intersect(rects[i], rects[j]))
						? rect_area(rect_union(rects[i], rects[j])) -
							  rect_area(rects[i]) - rect_area(rects[j])
						: -1;
				if (waste < least) {
					least = waste;
					first = i;
					second = j;
				}
			}
		}
		if (least >= 0 && seen->count <= most)
			return;
		rects[first] = rect_union(rects[first], rects[second]);
		rects[second] = rects[--seen->count];
	}
}

/* Overlays are cut from the one surface. A display with too few gets fewer and larger ones. */
static bool try_overlays(struct arrangement *next, const struct screen *screen,
			 struct backend *backend)
{
	struct damage *seen = &next->division.seen;
	for (int most = MAX_PLANES - 1;; most = seen->count - 1) {
		part_into(seen, most);
		next->planes.count = 1 + seen->count;
		for (int i = 0; i < seen->count; i++) {
			struct rect place = screen_rect(screen, seen->rects[i]);
			next->planes.list[1 + i] = (struct plane){NULL, box_of(place), place};
		}
		if (backend->type->test(backend, &next->planes))
			return true;
		if (seen->count <= 1)
			return false;
	}
}

static bool lie_alike(const struct plane *a, const struct plane *b)
{
	return rect_equal(a->place, b->place) && a->source.x == b->source.x &&
	       a->source.y == b->source.y && a->source.width == b->source.width &&
	       a->source.height == b->source.height && a->mirrored == b->mirrored &&
	       a->upside_down == b->upside_down;
}

/* A ticker beside a clip changes every frame, but never where it lies. */
static bool has_kept_shape(const struct compositor *compositor)
{
	for (int i = 0; i < compositor->changed.count; i++)
		if (compositor->reshaped ||
		    !division_shows(&compositor->division, compositor->changed.rects[i]))
			return false;
	return true;
}

static bool lift(struct arrangement *arrangement, const struct compositor *compositor,
		 const struct stack *stack, const struct screen *screen, struct backend *backend)
{
	const struct layer *layer = liftable(stack);
	if (!layer)
		return false;
	struct scanout from = layer->status.scanout;
	from.place = rect_moved(from.place, layer->place.x, layer->place.y);
	struct rect hole =
		rect_intersect(rect_intersect(from.place, layer->place), compositor->bounds);
	struct plane plane, *before = arrangement->planes.list;
	if (!plane_for(&from, hole, screen, &plane))
		return false;
	/* All that a playing clip changes, frame after frame. */
	if (layer == compositor->division.lifted && has_kept_shape(compositor) &&
	    lie_alike(&plane, before)) {
		before->buffer = plane.buffer;
		return true;
	}
	*arrangement = (struct arrangement){{1, {plane}}, {layer, hole}};
	arrangement->division.seen = measure(compositor, stack, &arrangement->division);
	return try_overlays(arrangement, screen, backend);
}

/* A scene of few pixels, with nothing over it, is drawn small and left to the display's scaler. */
static bool enlarge(struct arrangement *arrangement, const struct compositor *compositor,
		    const struct stack *stack, const struct screen *screen, struct backend *backend)
{
	const struct layer *only = NULL;
	for (int i = 0; i < stack->count; i++) {
		if (layer_is_drawn(stack->layers[i]) && only)
			return false;
		if (layer_is_drawn(stack->layers[i]))
			only = stack->layers[i];
	}
	if (!only || only->status.reduced_width <= 0 ||
	    !rect_equal(only->place, compositor->bounds))
		return false;
	bool sideways = screen->quarter_turns % 2;
	int width = sideways ? only->status.reduced_height : only->status.reduced_width;
	int height = sideways ? only->status.reduced_width : only->status.reduced_height;
	if (width >= screen->width || height >= screen->height)
		return false;
	bool tested =
		arrangement->division.width == width && arrangement->division.height == height;
	*arrangement = (struct arrangement){planes_of_surface(screen->width, screen->height),
					    {.width = width, .height = height}};
	arrangement->planes.list[0].source =
		(struct box){0, screen->height - height, width, height};
	return tested || backend->type->test(backend, &arrangement->planes);
}

void arrange(struct arrangement *arrangement, const struct compositor *compositor,
	     const struct stack *stack, const struct screen *screen, struct backend *backend)
{
	if (!backend->output.has_planes ||
	    (!lift(arrangement, compositor, stack, screen, backend) &&
	     !enlarge(arrangement, compositor, stack, screen, backend)))
		*arrangement =
			(struct arrangement){planes_of_surface(screen->width, screen->height)};
}
