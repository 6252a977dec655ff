/* From a part of the original to upright 8-bit sRGB, with or without straight alpha. */
#pragma once

#include "base/geometry.h"
#include "programs/vitrine-load/original.h"

/* `part` is in fractions of the upright picture. The result may be lazy; NULL on failure. */
VipsImage *develop(struct original *original, struct box part, int width, int height);
/* All of it, not yet upright. `scale` is 1, but for a drawing. */
VipsImage *develop_as_stored(struct original *original, double scale);
