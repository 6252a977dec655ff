/* A document placed on a page: flat pieces in pixels, indexed by rows so that a long page costs no
 * more to look into than a short one. Colours are only named, so they can change for nothing. */
#pragma once

#include <pango/pango.h>
#include <stdatomic.h>

#include "base/geometry.h"
#include "text/document.h"
#include "text/emoji.h"

/* With a pixel to spare above and below, a row makes a texture 256 pixels high. */
enum { LAYOUT_ROW_HEIGHT = 254 };

enum shade {
	SHADE_TEXT,
	SHADE_MUTED,
	SHADE_ACCENT,
	SHADE_ACCENT_INK, /* for words, where the accent itself may be too faint */
	SHADE_PALE_ACCENT,
	SHADE_HAIRLINE,
	SHADE_PANEL,
	SHADE_BACKGROUND,
	SHADE_ON_ACCENT,
	SHADE_BLACK,
	SHADE_WHITE,
	SHADE_COUNT,
};

/* In the order in which they are drawn. */
enum piece_kind { PIECE_FILL, PIECE_PILL, PIECE_MEDIA, PIECE_TEXT, PIECE_EMOJI };

struct piece {
	enum piece_kind kind;
	struct rect rect;            /* of text: its ink, which no other text overlaps */
	enum shade shade, hot_shade; /* at rest, and when its link is pointed at */
	int link;
	int group;
	int first, count; /* of text: its runs; else `first` is its frame or its emoji */
	uint32_t tint;    /* 0xRRGGBB that the page asks for in place of `shade`; or 0 */
};

/* Glyphs of one font and direction. */
struct run {
	PangoFont *font;
	PangoGlyphString *glyphs;
	struct point origin; /* on the baseline, from the corner of its piece */
	const char *text;    /* in the document; not terminated */
	int length;
	bool right_to_left;
};

/* A place for a picture or a clip. */
struct frame {
	int piece;
	int reference;
	/* The size to show it at. What is taller than the piece slides behind it as the page moves.
	 */
	int width, height;
};

/* Pieces that move as one. */
struct group {
	int top, bottom;
	bool floats; /* it may drift a little against the page */
};

/* Somewhere to tap. A link that wraps has several, one after another. */
struct target {
	struct rect rect;
	int link;
	bool round;
	int group;
};

struct layout {
	const struct document *document;
	int width, height;
	float em;     /* the size of body text */
	bool fitted;  /* all of it is in view, and it is just as high as that */
	bool cramped; /* a word broke, a title shrank, or columns did not come out as asked */
	GArray *pieces, *runs, *frames, *groups, *targets;
	struct emoji_sheet emoji;
	GArray *block_tops; /* of int, by the block's index; -1 for one that is not here */
	GPtrArray *piece_rows, *target_rows; /* for each row NULL, or an array of indices */
};

struct layout_spec {
	PangoContext *fonts;
	const char *family;                /* or NULL */
	int width, height;                 /* of the view */
	float text_size;                   /* 1 for the usual */
	float unit;                        /* pixels in a design unit of the whole screen */
	const char *language;              /* of text that names none; or NULL */
	int header_height, covered_height; /* of the view, what is not the page's */
	bool fit;                          /* the page is not to scroll */
	const atomic_bool *abandon;        /* optional: once set, the rest is skipped */

	/* Set only by the fitting of a page. */
	float em;
	int air;     /* spare height for each board to spread its rows over */
	bool sketch; /* it will only be measured */
};

/* The size of body text on a page that scrolls, and the least that visitors can be asked to read.
 */
float layout_usual_em(const struct layout_spec *spec);
float layout_readable_em(const struct layout_spec *spec);
/* Whether layout_page() tries to fit it: a board by itself always fills its view if it can. */
bool layout_would_fit(const struct document *document, const struct layout_spec *spec);

/* The document must outlive each of these. They and their results belong to the fonts' thread,
 * though any thread may read the fields. */
struct layout *layout_page(const struct document *document, const struct layout_spec *spec);
/* The bar that stays at the top, 0 high if it would be empty. `title` names a site whose header
 * does not. Adds its own links to the document. */
struct layout *layout_header(struct document *document, const struct layout_spec *spec,
			     const char *title, bool with_back);
/* An address as a QR code, in the middle of the view. Adds its text to the document, and one
 * link, its close mark. The first piece is the card itself. */
struct layout *layout_card(struct document *document, const struct layout_spec *spec,
			   const char *address, const char *caption);
void layout_destroy(struct layout *layout);

/* The indices of the pieces that reach into a row. */
const int *layout_row(const struct layout *layout, int row, int *count);
/* The same for targets. */
const int *layout_target_row(const struct layout *layout, int row, int *count);
/* The target under a point, else the nearest within `reach`, else NULL. */
const struct target *layout_target_at(const struct layout *layout, struct point at, float reach);
/* Where an anchor is, or -1. */
int layout_anchor_top(const struct layout *layout, const char *anchor);
/* Visits each piece of one kind that reaches into `area`, once. */
void layout_each(const struct layout *layout, enum piece_kind kind, struct rect area,
		 void (*visit)(const struct piece *piece, void *data), void *data);
/* The smallest rect that holds all the text within `area`. */
struct rect layout_text_bounds(const struct layout *layout, struct rect area);
/* The text's coverage, a byte a pixel. The width must be a multiple of 4. */
void layout_raster(const struct layout *layout, struct rect area, uint8_t *coverage);

#define LAYOUT_ITEM(layout, type, index) (&g_array_index((layout)->type##s, struct type, index))

static inline int layout_row_of(double y)
{
	return y < 0 ? 0 : (int)(y / LAYOUT_ROW_HEIGHT);
}
