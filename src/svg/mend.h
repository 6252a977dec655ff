/* Makes an SVG, as some tool has exported it, into one that stands by itself and that librsvg draws
 * as a browser would; and lists what that still lacks. */
#pragma once

#include <glib.h>

#include "base/error.h"

struct svg;

struct svg_picture {
	GBytes *bytes;
	const char *type;  /* "image/png" */
	int width, height; /* of the original */
};

struct svg_supply {
	/* A linked file, or the next of the fonts, as a new reference. NULL if there is none:
	 * whoever looked for it says why. */
	GBytes *(*file)(void *data, const char *link);
	/* One of `count` pictures, in a form that librsvg shows rightly. */
	bool (*picture)(void *data, struct svg_picture *picture, int count, struct error *error);
	void *data;
};

struct svg *svg_read(GBytes *file, struct error *error);
/* Takes NULL. */
void svg_destroy(struct svg *svg);
/* The files that it links to, as written, once each, and perhaps LINK_TO_FONTS. The array is the
 * caller's. */
GPtrArray *svg_list_links(struct svg *svg);
/* Once. Gives a DRAWING_TYPE, and adds to `lacks` the ends of the sentence "It is shown without".
 */
GBytes *svg_mend(struct svg *svg, const struct svg_supply *supply, GPtrArray *lacks);
