/* A small texture of smooth noise about 0.5, which repeats. */
#pragma once

#include "gfx/gfx.h"

/* About so many swells lie across it. */
enum { NOISE_CELLS = 6 };

bool noise_init(struct texture *noise, struct gfx *gfx, struct error *error);
