/* A text with every glyph in its place, cut into pieces that each become one picture: a block is
 * one piece, and there is one for each page, or for each stretch of a ribbon. Made, printed and
 * destroyed by the worker; the rest only reads it, and makes no call to Pango. */
#pragma once

#include "scenes/text/type.h"

struct glyph {
	PangoFont *font;
	PangoGlyph id;
	bool accented;
	double x, y;
};

/* Distances along the text are pixels, in the order of reading. */
struct piece {
	int64_t start;
	struct rect rect;   /* in the view; a ribbon's x is along the ribbon, and may be negative */
	guint first, count; /* its glyphs */
};

struct galley {
	struct type_style style;
	double size;   /* pixels in an em */
	bool leftward; /* it is read from right to left */
	bool cut, lacks_glyphs;
	int64_t length;
	GArray *glyphs, *pieces;
	GArray *stops; /* where each line starts */
	GPtrArray *fonts;
};

/* A place in a text that outlives an edit, and a change of size or form. */
struct galley_place {
	guint line, hash;
	double along; /* in ems */
};

/* The size at which a block of these lines would be set. */
double galley_fit(const struct type *type, const GPtrArray *lines, double most);
struct galley *galley_create(const struct type *type, const GPtrArray *lines, double most);
/* Takes NULL. */
void galley_destroy(struct galley *galley);

static inline const struct piece *galley_piece(const struct galley *galley, guint index)
{
	return &g_array_index(galley->pieces, struct piece, index);
}

/* The last piece that starts no later than this. */
guint galley_piece_at(const struct galley *galley, int64_t distance);
struct galley_place galley_place(const struct galley *galley, int64_t distance);
/* In the nearest line that reads the same, or else in the line of that number. */
int64_t galley_distance(const struct galley *galley, struct galley_place place);
/* How many pixels the shadow reaches beyond the ink. */
int galley_shadow_reach(const struct galley *galley);
