/* Draws a pane. */
#pragma once

#include "scenes/site/palette.h"
#include "scenes/site/pane.h"

/* Asks for the programs that paint_pane() needs. */
void paint_load(struct gfx *gfx);
/* Nothing is drawn outside `seen`. */
void paint_pane(const struct pane *pane, struct gfx *gfx, const struct tiles *tiles,
		const struct palette *palette, struct rect seen);
