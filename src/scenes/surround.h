/* What lies around a picture that does not fill its place. */
#pragma once

#include "gfx/gfx.h"
#include "layer/common.h"
#include "layer/layer.h"

/* What lies in `outer` but not in `inner`, each pixel once. Returns how many boxes that takes. */
static inline int surround_sides(struct box outer, struct box inner, struct box found[4])
{
	float right = inner.x + inner.width, bottom = inner.y + inner.height;
	struct box sides[] = {
		{outer.x, outer.y, outer.width, inner.y - outer.y},
		{outer.x, inner.y, inner.x - outer.x, inner.height},
		{right, inner.y, outer.x + outer.width - right, inner.height},
		{outer.x, bottom, outer.width, outer.y + outer.height - bottom},
	};
	int count = 0;
	for (int i = 0; i < 4; i++)
		if (sides[i].width > 0 && sides[i].height > 0)
			found[count++] = sides[i];
	return count;
}

static inline void surround_fill(struct gfx *gfx, struct box outer, struct box inner,
				 struct color color)
{
	struct box sides[4];
	for (int i = 0, count = surround_sides(outer, inner, sides); i < count; i++)
		gfx_fill(gfx, sides[i], color);
}

/* From an opaque texture that stands for all of `outer`. */
static inline void surround_copy(struct gfx *gfx, struct box outer, struct box inner,
				 const struct texture *texture)
{
	struct box sides[4];
	for (int i = 0, count = surround_sides(outer, inner, sides); i < count; i++)
		gfx_copy(gfx, texture, sides[i], box_within(outer, sides[i]), BLEND_NONE);
}

/* Whether a picture that is shown whole stands on a blur of itself, rather than the background. */
static inline bool surround_is_blur(const struct layer_env *env, enum fit fit)
{
	return fit == FIT_AUTO && !env->groups[0].values[COMMON_BACKGROUND].given;
}
