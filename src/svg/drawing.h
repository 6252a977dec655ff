/* Draws an SVG that has been mended, with librsvg. It can reach no file. */
#pragma once

#include <cairo.h>
#include <glib.h>

#include "base/error.h"

/* A mended SVG: its fonts, as for typefaces_install(); and its text, which is empty if the file's
 * own will do. */
#define DRAWING_TYPE "(a(say)ay)"

struct drawing {
	struct _RsvgHandle *handle;
	double width, height; /* in pixels, of which an inch has 96 */
};

/* All of an open file; or nothing, if it cannot be read. */
GBytes *drawing_map(int file);
/* `mended` may be empty. Finish it even if this fails. */
bool drawing_init(struct drawing *drawing, int file, GBytes *mended, struct error *error);
void drawing_finish(struct drawing *drawing);
/* From 0, 0 to its width and height. */
bool drawing_paint(const struct drawing *drawing, cairo_t *cairo, struct error *error);
