/* The cascade of an SVG's own stylesheets, as far as mending needs it; librsvg has its own for
 * drawing. Selectors are of names, classes and ids, with descendants and children. */
#pragma once

#include "svg/tree.h"

struct declaration {
	const char *property, *value;
	bool important;
};

struct sheet_face {
	const char *family, *sources; /* as written in its @font-face */
};

struct styles {
	GArray *faces;      /* of struct sheet_face */
	GPtrArray *imports; /* the addresses of other stylesheets */
	bool animates, has_variables;
};

/* It takes over the `_private` of each element. Every text lasts until it is destroyed. */
struct styles *styles_create(xmlNode *root);
void styles_destroy(struct styles *styles);

/* Of struct declaration, the weakest first; or NULL. Attributes are not among them. */
const GArray *styles_of(struct styles *styles, xmlNode *node);
/* What the cascade or else an attribute gives this very element, or NULL. */
const char *style_own(struct styles *styles, xmlNode *node, const char *property);
/* The same from the nearest element that has it, and does not say "inherit". */
const char *style_inherited(struct styles *styles, xmlNode *node, const char *property);
/* Above all else, for us and for librsvg. */
void style_set(struct styles *styles, xmlNode *node, const char *property, const char *value);

/* In user units, or `otherwise` if it is NULL or no length. Percentages are of `em` too. */
double style_length(const char *value, double em, double otherwise);
double style_font_size(struct styles *styles, xmlNode *node);
/* The first of the `stops` that is in no string, comment or bracket; or the end of the text. */
const char *style_scan(const char *text, const char *stops);
/* Without its spaces and quotes. Free with g_free(). */
char *style_unquote(const char *text, const char *end);
