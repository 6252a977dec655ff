/* Colour glyphs. Text is only coverage, so these are drawn once each into a small picture. */
#pragma once

#include <pango/pangocairo.h>

#include "base/geometry.h"

enum { EMOJI_SHEET_SIDE = 1024 };

struct emoji {
	PangoFont *font;
	PangoGlyph glyph;
	struct rect ink;  /* from the glyph's origin */
	struct rect cell; /* on the sheet */
};

/* Zeroed, it is empty. */
struct emoji_sheet {
	GArray *all;
	uint8_t *rgba; /* premultiplied; EMOJI_SHEET_SIDE wide */
	int height;
	int x, y; /* where the next one goes */
};

/* One glyph of the sheet, in its place. */
struct emoji_use {
	int index; /* in `all` */
	struct rect rect;
};

/* Takes the colour glyphs out of a run that starts at `origin`, and adds a struct emoji_use for
 * each to `uses`. Those that find no room on the sheet stay, as shapes. */
void emoji_lift(struct emoji_sheet *sheet, PangoFont *font, PangoGlyphString *glyphs,
		struct point origin, GArray *uses);
/* Where a glyph is on the sheet, as fractions. */
struct box emoji_uv(const struct emoji_sheet *sheet, int index);
void emoji_sheet_finish(struct emoji_sheet *sheet);
