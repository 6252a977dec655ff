/* What an overlay looks like, as a list of marks. When anything changes the overlay lists them
 * all again, between canvas_begin() and canvas_end(); the difference is the damage. */
#pragma once

#include <glib.h>

#include "layer/layer.h"
#include "ui/lettering.h"
#include "ui/palette.h"

struct canvas {
	const struct layer_env *env;
	struct view view;
	struct palette palette;
	float unit;    /* the view's */
	float opacity; /* of the marks added from now on */
	bool stale;    /* the marks must be listed again */
	bool behind;   /* the last list could not be drawn yet, so the one before it still is */
	bool has_shown;
	GArray *marks, *previous;
	struct lettering *lettering;
};

enum align { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT };

/* A layer's `size` bytes, zeroed but for the canvas with which they begin. The four functions
 * after it can then serve as the layer's own. */
void *canvas_create(size_t size, const struct layer_env *env);
void canvas_destroy(void *layer);
void canvas_configure(void *layer, const struct view *view);
void canvas_prepare(void *layer, struct gfx *gfx);
void canvas_draw(const void *layer, struct gfx *gfx, const struct texture *below);

void canvas_begin(struct canvas *canvas);
/* While labels or programs are on their way it is waiting, or before its first list loading. */
void canvas_end(struct canvas *canvas, struct layer_status *status);
bool canvas_empty(const struct canvas *canvas);
struct rect canvas_extent(const struct canvas *canvas);

/* A rounded rectangle on whole pixels; with a large radius, a pill or a disc. */
void canvas_plate(struct canvas *canvas, struct box box, float radius, struct color fill);
/* The rim lies inside the box, and is no wider than the radius. */
void canvas_rimmed(struct canvas *canvas, struct box box, float radius, struct color fill,
		   float rim_width, struct color rim);
/* A stroke with round ends, whose colour runs from `start` to `end`. */
void canvas_gradient(struct canvas *canvas, struct point from, struct point to, float width,
		     struct color start, struct color end);
void canvas_stroke(struct canvas *canvas, struct point from, struct point to, float width,
		   struct color color);

/* Measures a text in the show's font and language; see lettering_get(). */
const struct label *canvas_label(struct canvas *canvas, const char *text, struct label_style style);
/* See lettering_foresee(). */
void canvas_foresee(struct canvas *canvas, const char *text, struct label_style style);
/* Puts a label halfway down a box. */
void canvas_put(struct canvas *canvas, const struct label *label, struct box box, enum align align,
		struct color color);
/* Both at once, for one line of `size` design units, cut to the box's width. */
void canvas_text(struct canvas *canvas, const char *text, float size, int weight, struct box box,
		 enum align align, struct color color);
