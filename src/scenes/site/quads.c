#include "scenes/site/quads.h"

#include <math.h>

#include "media/video.h"
#include "ui/plate.h"

static const float SHRINK_PER_PULL = 0.00625f, PINCH_PER_PULL = 0.0035f, MOST_SHRINK = 0.6f;
/* Cells to a window's side: enough that a picture bends with no visible kink. */
static const float CELLS_DOWN = 10, CELLS_ACROSS = 6;

struct warp warp_make(struct box window, float pull)
{
	return (struct warp){
		.window = window,
		.anchor = pull >= 0 ? window.y : window.y + window.height,
		.longer = 1 / (1 - fminf(SHRINK_PER_PULL * fabsf(pull), MOST_SHRINK)) - 1,
		.pinch = PINCH_PER_PULL * fabsf(pull),
	};
}

static float narrowing(const struct warp *warp, float y)
{
	return 1 + warp->pinch * sinf(fminf(fabsf(y - warp->anchor) / warp->window.height, 1));
}

/* A line across a rectangle, as it is drawn. The stretch keeps it straight and level. */
struct rung {
	float left, right, y, v;
};

static inline struct rung warp_rung(const struct warp *warp, struct rung rung)
{
	if (warp->longer == 0)
		return rung;
	float middle = warp->window.width / 2, y = rung.y + (rung.y - warp->anchor) * warp->longer;
	float narrower = narrowing(warp, y);
	return (struct rung){middle + (rung.left - middle) / narrower,
			     middle + (rung.right - middle) / narrower, y, rung.v};
}

struct point warp_point(const struct warp *warp, struct point at)
{
	struct rung rung = warp_rung(warp, (struct rung){at.x, at.x, at.y});
	return (struct point){rung.left, rung.y};
}

struct point warp_undo(const struct warp *warp, struct point at)
{
	if (warp->longer == 0)
		return at;
	float middle = warp->window.width / 2;
	return (struct point){middle + (at.x - middle) * narrowing(warp, at.y),
			      warp->anchor + (at.y - warp->anchor) / (1 + warp->longer)};
}

void quads_init(struct quads *quads, struct gfx *gfx, const struct warp *warp, struct rect seen)
{
	/* The cut is the same for every damaged rectangle, or their triangles would not match. */
	seen = rect_intersect(seen, rect_around(warp->window));
	quads->gfx = gfx;
	quads->warp = *warp;
	quads->top = warp_undo(warp, (struct point){0, seen.y}).y;
	quads->bottom = warp_undo(warp, (struct point){0, seen.y + seen.height}).y;
	quads->video = NULL;
	quads->count = 0;
}

void quads_flush(struct quads *quads)
{
	gfx_triangles(quads->gfx, quads->vertices, quads->count);
	quads->count = 0;
}

static inline struct rung rung_at(const struct quads *quads, struct box place, struct box uv,
				  float y)
{
	float v = uv.y + uv.height * (y - place.y) / place.height;
	return warp_rung(&quads->warp, (struct rung){place.x, place.x + place.width, y, v});
}

static inline struct vertex vertex_on(const struct quads *quads, struct rung rung, float along,
				      struct box uv, struct color tint)
{
	struct point at = {rung.left * (1 - along) + rung.right * along, rung.y};
	struct point texel = {uv.x + uv.width * along, rung.v};
	if (quads->video)
		return video_vertex(quads->video, at, texel);
	return (struct vertex){at, texel, {tint.r, tint.g, tint.b, tint.a}};
}

void quads_add(struct quads *quads, struct box place, struct box uv, struct color color)
{
	float top = fmaxf(place.y, quads->top),
	      bottom = fminf(place.y + place.height, quads->bottom);
	if (top >= bottom || place.width <= 0)
		return;
	int rows = 1, columns = 1;
	if (quads->warp.pinch != 0) {
		rows = (int)ceilf((bottom - top) * CELLS_DOWN / quads->warp.window.height);
		columns = (int)ceilf(place.width * CELLS_ACROSS / quads->warp.window.width);
	}

	struct color tint = {color.r * color.a, color.g * color.a, color.b * color.a, color.a};
	struct rung upper = rung_at(quads, place, uv, top);
	for (int row = 1; row <= rows; row++) {
		struct rung lower = rung_at(quads, place, uv, mixf(top, bottom, (float)row / rows));
		for (int column = 0; column < columns; column++) {
			if (quads->count + 6 > QUADS_VERTICES)
				quads_flush(quads);
			struct vertex *cell = quads->vertices + quads->count;
			float from = (float)column / columns, to = (float)(column + 1) / columns;
			cell[0] = vertex_on(quads, upper, from, uv, tint);
			cell[1] = cell[4] = vertex_on(quads, upper, to, uv, tint);
			cell[2] = cell[3] = vertex_on(quads, lower, from, uv, tint);
			cell[5] = vertex_on(quads, lower, to, uv, tint);
			quads->count += 6;
		}
		upper = lower;
	}
}

void quads_rounded(struct quads *quads, struct box place, float radius, float thickness,
		   struct color color)
{
	struct plate plate = {place, fminf(radius, fminf(place.width, place.height) / 2), thickness,
			      color, .loose = true};
	if (plate.radius <= 0)
		return;
	plate_use(&plate, quads->gfx);
	for (int i = 0; i < PLATE_CELLS; i++) {
		struct cell cell = plate_cell(&plate, i);
		if (thickness == 0 || i != PLATE_MIDDLE)
			quads_add(quads, cell.place, cell.uv,
				  thickness > 0 ? (struct color){0} : color);
	}
	quads_flush(quads);
}
