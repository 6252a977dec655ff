/* Rectangles turned into triangles: cut to what can be seen, and stretched at their vertices, so
 * that the stretch costs no pass and no instruction a pixel. */
#pragma once

#include "layer/layer.h"

struct video;

/* The part of the screen that scrolls, and how it is drawn out. Zeroed but for `window`, rigid. */
struct warp {
	struct box window;
	float anchor; /* the edge that stays */
	float longer; /* distances from the anchor grow by this fraction */
	float pinch;  /* and the far end narrows */
};

/* `pull` is the scroll's, times the `stretch` key. */
struct warp warp_make(struct box window, float pull);
struct point warp_point(const struct warp *warp, struct point at);
struct point warp_undo(const struct warp *warp, struct point at);

enum { QUADS_VERTICES = 6 * 256 };

struct quads {
	struct gfx *gfx;
	struct warp warp;
	float top, bottom;         /* what is drawn, before the warp */
	const struct video *video; /* if set, `uv` is a part of its picture */
	int count;
	struct vertex vertices[QUADS_VERTICES];
};

/* Nothing is drawn outside the warp's window or `seen`. */
void quads_init(struct quads *quads, struct gfx *gfx, const struct warp *warp, struct rect seen);
/* For the program in use, which finds the premultiplied colour in v_data. */
void quads_add(struct quads *quads, struct box place, struct box uv, struct color color);
void quads_flush(struct quads *quads);
/* A whole draw: a rounded rectangle, or with a `thickness` only its rim. */
void quads_rounded(struct quads *quads, struct box place, float radius, float thickness,
		   struct color color);
