/* A short text as textures, of coverage and of its emoji: wrapped, in any script and direction,
 * never markup. */
#pragma once

#include "gfx/texture.h"
#include "text/emoji.h"

struct fonts;

struct label_style {
	float size; /* all in pixels */
	int weight;
	int most_width;
	int most_height; /* 0 for one line; what does not fit becomes an ellipsis */
	bool centred;    /* with lines of even length */
	/* Not 0 for a number that changes: it tells this one from others, and digits are equally
	 * wide. */
	int counter;
	const char *font, *language; /* NULL for Inter, and for English */
	uint16_t italics[4][2];      /* from and to, in bytes */
	/* Optional, in place of the text: paints an icon in the unit square, which is `size` wide.
	 */
	void (*figure)(cairo_t *cairo);
};

struct label {
	int width, height; /* of the lines */
	struct rect ink;   /* the texture's place, from the lines' top left */
	bool cut;          /* some of the text did not fit */
	bool breaks_word;  /* a word is longer than a line */
	bool lacks_glyphs; /* no font has some of its characters */
	uint8_t *coverage; /* until uploaded */
	struct emoji_sheet sheet;
	GArray *emoji; /* of struct emoji_use, placed as `ink` is */
	struct texture texture, colors;
};

/* Makes no GL call. Bytes that are not UTF-8 show as such. */
void label_init(struct label *label, struct fonts *fonts, const char *text,
		const struct label_style *style);
/* Safe on a zeroed label. */
void label_finish(struct label *label, struct gfx *gfx);
bool label_styles_equal(const struct label_style *a, const struct label_style *b);
void label_upload(struct label *label, struct gfx *gfx);
/* Narrows the lines until one more would be needed, so that no word is left alone on the last. */
void label_balance(PangoLayout *layout);
