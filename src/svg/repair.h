/* The steps by which mend.c turns what librsvg lacks into what it has. */
#pragma once

#include <pango/pangocairo.h>

#include "svg/style.h"

struct repair {
	xmlNode *root;
	struct style_sheets *styles;
	GHashTable *ids;       /* see repair_follow() */
	GHashTable *used;      /* the elements that a `use` shows; made when it is first wanted */
	PangoContext *context; /* see repair_layout() */
	GPtrArray *lacks;      /* each ends the sentence "It is shown without ..." */
	GHashTable *families;  /* whether each that has been looked for is there */
	int copied;            /* elements, for the sake of variables */
	bool changed;
};

/* As on a layer that is switched off. */
bool repair_is_hidden(struct repair *repair, xmlNode *node);
/* Notes it once, with the line of the first `node` that shows and lacks it; that may be NULL. */
void repair_lack(struct repair *repair, xmlNode *node, const char *what, const char *cause);
/* What the element's link to "#id" leads to, or NULL. */
xmlNode *repair_follow(struct repair *repair, const xmlNode *node);
/* An empty one, which measures as librsvg will draw. */
PangoLayout *repair_layout(struct repair *repair);
/* The type in which that element's text is set. */
PangoFontDescription *repair_font(struct repair *repair, xmlNode *node);
/* A text element in that type and nothing else of `like`'s, with its baseline's left end at 0, 0.
 */
xmlNode *repair_add_text(struct repair *repair, xmlNode *parent, xmlNode *like, const char *text);

/* var() and light-dark() give way to their values. */
void variables_resolve(struct repair *repair);
/* Adds another drawing where nothing is drawn but by a `use`, with `prefix` before its ids. */
bool parts_take_in(struct repair *repair, GBytes *file, const char *prefix, struct error *error);
/* The first of the element's families, if it has none of the first `count`. Free with g_free(). */
char *families_missing(struct repair *repair, xmlNode *node, int count);
/* Gives the element's own words a family that is there, or names the lack. */
void families_settle(struct repair *repair, xmlNode *node);
/* A flowRoot or a foreignObject becomes a group of plain text. */
void flow_set_text(struct repair *repair, xmlNode *node);
/* A text element's lists of places, and its text on paths, become letters placed one by one. */
void letters_place(struct repair *repair, xmlNode *text);
/* A text element is moved to its baseline, and stretched to its length. */
void fit_text(struct repair *repair, xmlNode *text);
/* A stroke that is not to be scaled gets the width that comes to the same. */
void fit_stroke(struct repair *repair, xmlNode *shape);
/* Adds a path's data to cairo's, as far as that is well formed. */
void outline_trace(cairo_t *cairo, const char *data);
