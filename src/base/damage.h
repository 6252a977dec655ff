/* What must be repainted: a few rectangles, so that ten fingers do not become one big box. */
#pragma once

#include "base/geometry.h"

enum { DAMAGE_MAX_RECTS = 16 };

/* What is out of date inside the rectangles: every pixel of `all`, and elsewhere only what the
 * scene has changed in version `since` of its picture, or later. */
struct staleness {
	struct rect all;
	int64_t since;
};

/* Empty whenever `count` is 0. */
struct damage {
	int count;
	struct rect rects[DAMAGE_MAX_RECTS];
	struct staleness stale;
};

/* Rectangles may overhang the screen. They merge when one box costs no more than two. */
void damage_add(struct damage *damage, struct rect rect);
/* For a scene that can patch(): only some of these pixels changed, in a version that only grows. */
void damage_add_sparse(struct damage *damage, struct rect rect, int64_t version);
void damage_add_all(struct damage *damage);
void damage_join(struct damage *damage, const struct damage *other, int margin);
/* Adds what was reported from inside `place`, in coordinates that start at its corner. */
void damage_join_from(struct damage *damage, const struct damage *other, struct rect place);
void damage_clip(struct damage *damage, struct rect bounds);
/* Cuts to `bounds`, and becomes `bounds` when that is no dearer to draw. A `tiled` GPU loads and
 * stores all that a rectangle touches, so there a whole frame is all stale, to start from a clear.
 */
void damage_plan(struct damage *damage, struct rect bounds, bool tiled);
/* For a layer that reads few bytes to draw: whether a tiled GPU, which must load what it repaints
 * in part, would rather repaint all of `bounds` than so many pixels. */
bool damage_floods(int64_t area, struct rect bounds);
