/* Paragraphs, shaped and wrapped. All are shaped at one size and scaled afterwards, which unhinted
 * glyphs allow, so that trying many sizes loads each font once. Lengths here are in ems. */
#pragma once

#include <pango/pangocairo.h>
#include <stdbool.h>

#include "base/color.h"
#include "base/geometry.h"

enum { TYPE_EM = 128, TYPE_UNITS = TYPE_EM * PANGO_SCALE };

enum type_form {
	FORM_BLOCK,  /* all at once, as large as fits */
	FORM_RIBBON, /* in one endless line */
	FORM_PAGES,  /* at a ribbon's size, a part at a time */
};

enum type_align { TYPE_NATURAL, TYPE_LEFT, TYPE_CENTRE, TYPE_RIGHT };

/* Compared as bytes: its texts are interned, and it has no padding. */
struct type_style {
	const char *font, *language; /* may be NULL */
	const char *separator;
	enum type_form form;
	enum type_align align;
	int weight;
	struct rect area;
	float most_size, readable_size; /* pixels in an em */
	struct color ink, accent, shadow;
};

struct type {
	PangoContext *context;
	const struct type_style *style;
	bool tabular; /* digits are equally wide, if the font has such */
};

struct row {
	double width, above, below;
};

/* By its first letter, or failing that by the language. */
bool type_runs_leftward(const GPtrArray *lines, const char *language);
/* On one line, until it is wrapped. */
PangoLayout *type_paragraph(const struct type *type, const char *text);
/* One for each line, or several for a very long one, of which all but the last run on. */
GPtrArray *type_paragraphs(const struct type *type, const GPtrArray *lines);
bool type_runs_on(PangoLayout *paragraph);
/* A word is broken only if it is wider than a line. */
void type_wrap(PangoLayout *paragraph, double width);
struct row type_measure(PangoLayoutLine *line);
/* The largest size up to `most` at which the paragraphs fit a box of pixels. If none that can be
 * made out does, it is the smallest such. */
double type_fit(const struct type *type, const GPtrArray *paragraphs, struct box box, double most);
/* Puts the widest digit of its script in the place of each. Free with g_free(). */
char *type_widen_digits(const struct type *type, const char *text);
