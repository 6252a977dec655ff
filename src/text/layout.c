#include "text/layout.h"

#include <string.h>

void layout_destroy(struct layout *layout)
{
	if (!layout)
		return;
	GArray *arrays[] = {layout->pieces, layout->runs,    layout->frames,
			    layout->groups, layout->targets, layout->block_tops};
	for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
		g_array_unref(arrays[i]);
	g_ptr_array_unref(layout->piece_rows);
	g_ptr_array_unref(layout->target_rows);
	emoji_sheet_finish(&layout->emoji);
	g_free(layout);
}

static const int *row_indices(const GPtrArray *rows, int row, int *count)
{
	const GArray *indices = row >= 0 && row < (int)rows->len ? rows->pdata[row] : NULL;
	*count = indices ? (int)indices->len : 0;
	return indices ? &g_array_index(indices, int, 0) : NULL;
}

const int *layout_row(const struct layout *layout, int row, int *count)
{
	return row_indices(layout->piece_rows, row, count);
}

const int *layout_target_row(const struct layout *layout, int row, int *count)
{
	return row_indices(layout->target_rows, row, count);
}

const struct target *layout_target_at(const struct layout *layout, struct point at, float reach)
{
	const struct target *nearest = NULL;
	int last_row = layout_row_of(at.y + reach);
	for (int row = layout_row_of(at.y - reach), count; row <= last_row; row++) {
		const int *indices = layout_target_row(layout, row, &count);
		for (int i = 0; i < count; i++) {
			const struct target *target = LAYOUT_ITEM(layout, target, indices[i]);
			struct box box = box_of(target->rect);
			float distance = point_distance(
				at, (struct point){clampf(at.x, box.x, box.x + box.width),
						   clampf(at.y, box.y, box.y + box.height)});
			/* Where they overlap, the smaller is the one that was aimed at. */
			if (distance < reach ||
			    (distance == reach && nearest &&
			     rect_area(target->rect) < rect_area(nearest->rect))) {
				nearest = target;
				reach = distance;
			}
		}
	}
	return nearest;
}

int layout_anchor_top(const struct layout *layout, const char *anchor)
{
	int index = document_find_anchor(layout->document, anchor);
	if (index <= 0)
		return index;
	for (; index < (int)layout->block_tops->len; index++)
		if (g_array_index(layout->block_tops, int, index) >= 0)
			return g_array_index(layout->block_tops, int, index);
	return layout->height;
}

void layout_each(const struct layout *layout, enum piece_kind kind, struct rect area,
		 void (*visit)(const struct piece *piece, void *data), void *data)
{
	int first_row = layout_row_of(area.y), last_row = layout_row_of(area.y + area.height - 1);
	for (int row = first_row, count; row <= last_row; row++) {
		const int *indices = layout_row(layout, row, &count);
		for (int i = 0; i < count; i++) {
			const struct piece *piece = LAYOUT_ITEM(layout, piece, indices[i]);
			if (piece->kind == kind &&
			    row == MAX(first_row, layout_row_of(piece->rect.y)) &&
			    !rect_empty(rect_intersect(piece->rect, area)))
				visit(piece, data);
		}
	}
}

static void add_to_bounds(const struct piece *piece, void *data)
{
	struct rect *bounds = data;
	*bounds = rect_union(*bounds, piece->rect);
}

struct rect layout_text_bounds(const struct layout *layout, struct rect area)
{
	struct rect bounds = {0};
	layout_each(layout, PIECE_TEXT, area, add_to_bounds, &bounds);
	return rect_intersect(bounds, area);
}

struct canvas {
	const struct layout *layout;
	cairo_t *cairo;
	struct rect area;
};

static void draw_runs(const struct piece *piece, void *data)
{
	const struct canvas *canvas = data;
	for (int i = piece->first; i < piece->first + piece->count; i++) {
		const struct run *run = LAYOUT_ITEM(canvas->layout, run, i);
		cairo_move_to(canvas->cairo, piece->rect.x - canvas->area.x + run->origin.x,
			      piece->rect.y - canvas->area.y + run->origin.y);
		pango_cairo_show_glyph_string(canvas->cairo, run->font, run->glyphs);
	}
}

void layout_raster(const struct layout *layout, struct rect area, uint8_t *coverage)
{
	memset(coverage, 0, rect_area(area));
	cairo_surface_t *surface = cairo_image_surface_create_for_data(
		coverage, CAIRO_FORMAT_A8, area.width, area.height, area.width);
	struct canvas canvas = {layout, cairo_create(surface), area};
	layout_each(layout, PIECE_TEXT, area, draw_runs, &canvas);
	cairo_destroy(canvas.cairo);
	cairo_surface_destroy(surface);
}
