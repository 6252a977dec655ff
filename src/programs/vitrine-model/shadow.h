/* The soft shadow under a model that stands on a floor, darkest where it touches. */
#pragma once

#include "media/model-look.h"
#include "programs/vitrine-model/surface.h"

/* `up` is the upright axis: 1 or 2. */
void shadow_cast(struct look_shadow *shadow, const struct surface *surface, int up);
