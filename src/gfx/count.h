/* The pixels that each shader really shades, and the memory traffic that goes with them. */
#pragma once

#include <jansson.h>

#include "base/geometry.h"

struct gfx;

/* Counts every draw from now on, starting again from nothing. */
void gfx_start_counting(struct gfx *gfx);
/* Adds `passes` and `target_bytes` to a JSON object. */
void gfx_describe_counts(const struct gfx *gfx, json_t *object);

/* For the files of gfx/ that issue their own GL draw: when counting, report one draw and then
 * each triangle that it shades, in drawing coordinates. */
bool gfx_counting(const struct gfx *gfx);
void gfx_count_draw(struct gfx *gfx);
void gfx_count_triangle(struct gfx *gfx, const struct point corners[3]);
/* The tiles under the scissor are stored, and loaded first unless they start from a clear. */
void count_tiles(struct gfx *gfx, bool loaded);
