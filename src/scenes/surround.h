/* What lies around a picture that does not fill its place. */
#pragma once

#include "gfx/gfx.h"
#include "layer/common.h"
#include "layer/layer.h"

/* Fills what lies in `outer` but not in `inner`, each pixel once. */
static inline void surround_fill(struct gfx *gfx, struct box outer, struct box inner,
				 struct color color)
{
	float right = inner.x + inner.width, bottom = inner.y + inner.height;
	struct box sides[] = {
		{outer.x, outer.y, outer.width, inner.y - outer.y},
		{outer.x, inner.y, inner.x - outer.x, inner.height},
		{right, inner.y, outer.x + outer.width - right, inner.height},
		{outer.x, bottom, outer.width, outer.y + outer.height - bottom},
	};
	for (int i = 0; i < 4; i++)
		if (sides[i].width > 0 && sides[i].height > 0)
			gfx_fill(gfx, sides[i], color);
}

/* Whether a picture that is shown whole stands on a blur of itself, rather than the background. */
static inline bool surround_is_blur(const struct layer_env *env, enum fit fit)
{
	return fit == FIT_AUTO && !env->groups[0].values[COMMON_BACKGROUND].given;
}
