#include "base/damage.h"

#include <sys/param.h>

/* Each rectangle costs draw calls and part-used tiles, worth about this many pixels. */
enum { RECT_OVERHEAD = 48 * 48, EVERYWHERE = 1 << 20 };
/* On a Pi, where each rectangle is also a job, worth moving about this many pixels. */
enum { GPU_TILE = 64, JOB_OVERHEAD = 128 * 128 };

/* The pixels that one box has over two, all grown by `margin`. The inner loop of all merging. */
static int64_t merge_cost(struct rect a, struct rect b, int margin)
{
	int64_t width = MAX(a.x + a.width, b.x + b.width) - MIN(a.x, b.x);
	int64_t height = MAX(a.y + a.height, b.y + b.height) - MIN(a.y, b.y);
	return (width + margin) * (height + margin) -
	       (int64_t)(a.width + margin) * (a.height + margin) -
	       (int64_t)(b.width + margin) * (b.height + margin);
}

static void merge_in(struct damage *damage, struct rect rect, int margin, int overhead)
{
	while (damage->count > 0) {
		int best = 0;
		int64_t least = INT64_MAX;
		for (int i = 0; i < damage->count; i++) {
			int64_t cost = merge_cost(damage->rects[i], rect, margin);
			best = cost < least ? i : best;
			least = MIN(least, cost);
		}
		if (least > overhead && damage->count < DAMAGE_MAX_RECTS)
			break;
		rect = rect_union(rect, damage->rects[best]);
		damage->rects[best] = damage->rects[--damage->count];
	}
	damage->rects[damage->count++] = rect;
}

static void add_rect(struct damage *damage, struct rect rect, struct staleness stale)
{
	if (rect_empty(rect))
		return;
	if (damage->count > 0) {
		stale.all = rect_union(stale.all, damage->stale.all);
		stale.since = MIN(stale.since, damage->stale.since);
	}
	damage->stale = stale;
	merge_in(damage, rect, 0, RECT_OVERHEAD);
}

void damage_add(struct damage *damage, struct rect rect)
{
	add_rect(damage, rect, (struct staleness){rect, INT64_MAX});
}

void damage_add_sparse(struct damage *damage, struct rect rect, int64_t version)
{
	add_rect(damage, rect, (struct staleness){.since = version});
}

void damage_add_all(struct damage *damage)
{
	damage->count = 0;
	damage_add(damage, (struct rect){-EVERYWHERE, -EVERYWHERE, 2 * EVERYWHERE, 2 * EVERYWHERE});
}

void damage_join(struct damage *damage, const struct damage *other, int margin)
{
	for (int i = 0; i < other->count; i++) {
		if (margin)
			damage_add(damage, rect_grow(other->rects[i], margin));
		else
			add_rect(damage, other->rects[i], other->stale);
	}
}

void damage_join_from(struct damage *damage, const struct damage *other, struct rect place)
{
	for (int i = 0; i < other->count; i++)
		add_rect(damage,
			 rect_intersect(rect_moved(other->rects[i], place.x, place.y), place),
			 (struct staleness){
				 rect_intersect(rect_moved(other->stale.all, place.x, place.y),
						place),
				 other->stale.since});
}

void damage_clip(struct damage *damage, struct rect bounds)
{
	struct damage inside = {0};
	for (int i = 0; i < damage->count; i++)
		add_rect(&inside, rect_intersect(damage->rects[i], bounds), damage->stale);
	*damage = inside;
}

/* In pixels moved to or from memory. About a quarter of a sparse rectangle is drawn. */
static int64_t tiled_cost(struct rect rect, struct rect all, struct rect bounds)
{
	int64_t touched = rect_area(rect_intersect(rect_grow(rect, GPU_TILE / 2), bounds));
	int64_t solid = rect_area(rect_intersect(rect, all));
	return JOB_OVERHEAD + 2 * touched + solid + (rect_area(rect) - solid) / 4;
}

/* On average a rectangle touches one more tile each way than it would fill. */
static void merge_for_tiles(struct damage *damage)
{
	struct damage apart = *damage;
	damage->count = 0;
	for (int i = 0; i < apart.count; i++)
		merge_in(damage, apart.rects[i], GPU_TILE, JOB_OVERHEAD / 2);
}

void damage_plan(struct damage *damage, struct rect bounds, bool tiled)
{
	damage_clip(damage, bounds);
	if (tiled)
		merge_for_tiles(damage);
	int64_t cost = 0, whole = tiled ? 2 * rect_area(bounds) : rect_area(bounds) * 9 / 10;
	for (int i = 0; i < damage->count; i++)
		cost += tiled ? tiled_cost(damage->rects[i], damage->stale.all, bounds)
			      : rect_area(damage->rects[i]);
	if (!damage->count || cost < whole)
		return;
	damage->count = 1;
	damage->rects[0] = bounds;
	if (tiled)
		damage->stale.all = bounds;
}

bool damage_floods(int64_t area, struct rect bounds)
{
	return area * 100 > rect_area(bounds) * 45;
}
