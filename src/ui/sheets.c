#include "ui/sheets.h"

#include <math.h>

enum { SEGMENTS = 48 };

/* An edge strays at most this fraction of the height from its mean. */
static const float WAVE_HEIGHT = 0.1f;
static const float FRINGE = 1.25f; /* pixels over which an edge fades, to hide its steps */

struct edge {
	float y[SEGMENTS + 1];
};

static float sheet_progress(int sheet, float progress)
{
	static const float LAG[SHEET_COUNT] = {1, 3, 6, 9};
	return powf(ease(progress), LAG[sheet]);
}

static float sheet_swing(float progress)
{
	return WAVE_HEIGHT * fmaxf(sinf((float)M_PI * progress), 0);
}

static struct edge sheet_edge(const struct view *view, int sheet, float progress)
{
	float mean = sheet_progress(sheet, progress), swing = sheet_swing(mean);
	struct edge edge;
	for (int i = 0; i <= SEGMENTS; i++) {
		float x = (float)i / SEGMENTS;
		float wave = sinf(1.5f * (float)M_PI * x) * (0.5f + 0.5f * x);
		edge.y[i] = view->height * (mean + swing * wave);
	}
	return edge;
}

/* The strip between two edges, fading from solid at the upper to `lower_opacity`. */
static void draw_strip(struct gfx *gfx, const struct view *view, const struct edge *upper,
		       const struct edge *lower, float lower_opacity)
{
	struct vertex vertices[SEGMENTS * 6];
	for (int i = 0; i < SEGMENTS * 6; i++) {
		struct point corner = box_vertex(BOX_UNIT, i % 6);
		int column = i / 6 + (int)corner.x;
		bool low = corner.y > 0;
		vertices[i] = (struct vertex){
			.at = {(float)view->width * column / SEGMENTS,
			       (low ? lower : upper)->y[column]},
			.data = {low ? lower_opacity : 1},
		};
	}
	gfx_triangles(gfx, vertices, SEGMENTS * 6);
}

struct sheet_colors sheets_shades(struct color last)
{
	static const float DEPTH[SHEET_COUNT] = {0.68f, 0.42f, 0.16f, 0};
	struct sheet_colors colors;
	for (int i = 0; i < SHEET_COUNT; i++)
		colors.of[i] = color_mix(last, (struct color){0, 0, 0, 1}, DEPTH[i]);
	return colors;
}

void sheets_load(struct gfx *gfx)
{
	program_get(gfx, "fill");
	program_get(gfx, "fringe");
}

void sheets_draw(struct gfx *gfx, const struct view *view, float progress,
		 const struct sheet_colors *colors)
{
	if (progress <= 0)
		return;
	/* Of each sheet only the band below the next one is drawn, so a pixel is shaded once. */
	for (int sheet = 0; sheet < SHEET_COUNT; sheet++) {
		struct edge upper = {0}, lower = sheet_edge(view, sheet, progress), faded;
		if (sheet + 1 < SHEET_COUNT)
			upper = sheet_edge(view, sheet + 1, progress);
		gfx_use(gfx, program_get(gfx, "fill"), BLEND_NONE);
		gfx_set_color(gfx, "u_color", colors->of[sheet]);
		draw_strip(gfx, view, &upper, &lower, 1);

		for (int i = 0; i <= SEGMENTS; i++)
			faded.y[i] = lower.y[i] + fminf(FRINGE, fmaxf(lower.y[i], 0));
		gfx_use(gfx, program_get(gfx, "fringe"), BLEND_OVER);
		gfx_set_color(gfx, "u_color", colors->of[sheet]);
		draw_strip(gfx, view, &lower, &faded, 0);
	}
}

/* The rows from the highest point of one edge to the lowest point of another. */
static struct rect rows_between(const struct view *view, float upper, float lower)
{
	int top = (int)floorf(view->height * (upper - sheet_swing(upper)));
	int bottom = (int)ceilf(view->height * (lower + sheet_swing(lower)) + FRINGE);
	return rect_intersect((struct rect){0, top, view->width, bottom - top}, view_rect(view));
}

struct rect sheets_uncovered(const struct view *view, float progress)
{
	return rows_between(view, sheet_progress(0, progress), 1);
}

struct rect sheets_damage(const struct view *view, float from, float to)
{
	return rows_between(view, sheet_progress(SHEET_COUNT - 1, fminf(from, to)),
			    sheet_progress(0, fmaxf(from, to)));
}
