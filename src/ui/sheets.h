/* Four wavy sheets that come down from the top to hide a change of page or scene. `progress` runs
 * from 0 (nothing) to 1 (the whole screen); to withdraw them, run it back. */
#pragma once

#include "layer/layer.h"

enum { SHEET_COUNT = 4 };

/* The time that suits each of the two movements, with progress advancing evenly. */
#define SHEETS_DURATION (550 * MILLISECOND)

struct sheet_colors {
	struct color of[SHEET_COUNT]; /* the leading sheet first; the last one ends up on top */
};

/* Deepening shades of one colour, which the last sheet has. */
struct sheet_colors sheets_shades(struct color last);
/* Asks for the programs that sheets_draw() needs. */
void sheets_load(struct gfx *gfx);
void sheets_draw(struct gfx *gfx, const struct view *view, float progress,
		 const struct sheet_colors *colors);
/* The part of the screen in which what lies beneath can still be seen; empty at 1. */
struct rect sheets_uncovered(const struct view *view, float progress);
/* All that changes as the sheets move between two values of progress. */
struct rect sheets_damage(const struct view *view, float from, float to);
