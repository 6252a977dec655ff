#include "base/damage.h"

#include <sys/param.h>

/* Each rectangle costs draw calls and part-used tiles, worth about this many pixels. */
enum { RECT_OVERHEAD = 48 * 48, EVERYWHERE = 1 << 20 };
/* On a Pi, where each rectangle is also a job, worth moving about this many pixels. */
enum { GPU_TILE = 64, JOB_OVERHEAD = 128 * 128 };

static int64_t merge_cost(struct rect a, struct rect b)
{
	return rect_area(rect_union(a, b)) - rect_area(a) - rect_area(b) - RECT_OVERHEAD;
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
	while (damage->count > 0) {
		int best = 0;
		for (int i = 1; i < damage->count; i++)
			if (merge_cost(damage->rects[i], rect) <
			    merge_cost(damage->rects[best], rect))
				best = i;
		if (merge_cost(damage->rects[best], rect) > 0 && damage->count < DAMAGE_MAX_RECTS)
			break;
		rect = rect_union(rect, damage->rects[best]);
		damage->rects[best] = damage->rects[--damage->count];
	}
	damage->rects[damage->count++] = rect;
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

void damage_plan(struct damage *damage, struct rect bounds, bool tiled)
{
	damage_clip(damage, bounds);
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
