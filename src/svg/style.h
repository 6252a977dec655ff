/* The cascade of an SVG's own stylesheets, as far as mending needs it; librsvg has its own for
 * drawing. Selectors are of names, classes and ids, with descendants and children. */
#pragma once

#include "base/css.h"
#include "svg/dom.h"

struct declaration {
	const char *property, *value;
	bool important;
};

struct sheet_face {
	const char *family, *sources; /* as written in its @font-face */
};

struct style_sheets {
	GArray *faces;      /* of struct sheet_face */
	GPtrArray *imports; /* the addresses of other stylesheets */
	/* Each spares a drawing without it a look at every element. */
	bool animates, has_variables, has_fixed_strokes, has_new_colors;
};

/* It takes over the `_private` of each element. Every text lasts until it is destroyed. */
struct style_sheets *style_sheets_create(xmlNode *root);
void style_sheets_destroy(struct style_sheets *styles);

/* Of struct declaration, the weakest first; or NULL. Attributes are not among them. */
const GArray *style_list(struct style_sheets *styles, xmlNode *node);
/* What the cascade, an attribute or else its name in HTML gives this very element, or NULL. */
const char *style_own(struct style_sheets *styles, xmlNode *node, const char *property);
/* The same from the nearest element that has it, and does not say "inherit". */
const char *style_inherited(struct style_sheets *styles, xmlNode *node, const char *property);
/* Above all else, for us and for librsvg. */
void style_set(struct style_sheets *styles, xmlNode *node, const char *property, const char *value);

/* Whether it has a colour of CSS that librsvg does not know, such as oklch(). */
bool style_is_new_color(const char *value);
/* In user units, or `otherwise` if it is NULL or no length. Percentages are of `em` too. */
double style_length(const char *value, double em, double otherwise);
double style_font_size(struct style_sheets *styles, xmlNode *node);
/* Without its spaces and quotes. Free with g_free(). */
char *style_unquote(const char *text, const char *end);
