#include "text/emoji.h"

#include <math.h>
#include <string.h>

enum { STRIDE = 4 * EMOJI_SHEET_SIDE };

static void clear_emoji(void *data)
{
	g_object_unref(((struct emoji *)data)->font);
}

static bool find_cell(struct emoji_sheet *sheet, struct emoji *emoji)
{
	struct rect cell = {sheet->x, sheet->y, emoji->ink.width, emoji->ink.height};
	if (cell.x + cell.width > EMOJI_SHEET_SIDE) {
		cell.x = 0;
		cell.y = sheet->height;
	}
	int bottom = cell.y + cell.height;
	if (cell.width > EMOJI_SHEET_SIDE || bottom > EMOJI_SHEET_SIDE)
		return false;
	if (bottom > sheet->height) {
		sheet->rgba = g_realloc_n(sheet->rgba, bottom, STRIDE);
		memset(sheet->rgba + (size_t)sheet->height * STRIDE, 0,
		       (size_t)(bottom - sheet->height) * STRIDE);
		sheet->height = bottom;
	}
	sheet->x = cell.x + cell.width;
	sheet->y = cell.y;
	emoji->cell = cell;
	return true;
}

static void draw(struct emoji_sheet *sheet, const struct emoji *emoji)
{
	struct rect cell = emoji->cell;
	uint8_t *corner = sheet->rgba + (size_t)cell.y * STRIDE + (size_t)4 * cell.x;
	cairo_surface_t *surface = cairo_image_surface_create_for_data(
		corner, CAIRO_FORMAT_ARGB32, cell.width, cell.height, STRIDE);
	cairo_t *cairo = cairo_create(surface);
	PangoGlyphString glyphs = {.num_glyphs = 1, .glyphs = &(PangoGlyphInfo){emoji->glyph}};
	cairo_move_to(cairo, -emoji->ink.x, -emoji->ink.y);
	pango_cairo_show_glyph_string(cairo, emoji->font, &glyphs);
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);

	for (int y = 0; y < cell.height; y++) {
		uint32_t *row = (uint32_t *)(corner + (size_t)y * STRIDE);
		for (int x = 0; x < cell.width; x++)
			row[x] = GUINT32_TO_BE(row[x] << 8 | row[x] >> 24); /* ARGB to RGBA */
	}
}

/* The glyph's index in `all`, or -1 if it is blank or the sheet is full. */
static int add(struct emoji_sheet *sheet, PangoFont *font, PangoGlyph glyph)
{
	if (!sheet->all) {
		sheet->all = g_array_new(FALSE, FALSE, sizeof(struct emoji));
		g_array_set_clear_func(sheet->all, clear_emoji);
	}
	for (int i = 0; i < (int)sheet->all->len; i++) {
		const struct emoji *known = &g_array_index(sheet->all, struct emoji, i);
		if (known->glyph == glyph && known->font == font)
			return i;
	}

	PangoRectangle ink;
	pango_font_get_glyph_extents(font, glyph, &ink, NULL);
	pango_extents_to_pixels(&ink, NULL);
	if (ink.width <= 0 || ink.height <= 0)
		return -1;
	/* With a clear rim, so that a filtered one takes nothing from its neighbours. */
	struct emoji emoji = {font, glyph,
			      rect_grow((struct rect){ink.x, ink.y, ink.width, ink.height}, 1)};
	if (!find_cell(sheet, &emoji))
		return -1;
	draw(sheet, &emoji);
	g_object_ref(font);
	g_array_append_val(sheet->all, emoji);
	return (int)sheet->all->len - 1;
}

void emoji_lift(struct emoji_sheet *sheet, PangoFont *font, PangoGlyphString *glyphs,
		struct point origin, GArray *uses)
{
	int advance = 0;
	for (int i = 0; i < glyphs->num_glyphs; i++) {
		PangoGlyphInfo *info = &glyphs->glyphs[i];
		struct emoji_use use = {info->attr.is_color ? add(sheet, font, info->glyph) : -1};
		if (use.index >= 0) {
			use.rect = g_array_index(sheet->all, struct emoji, use.index).ink;
			use.rect.x += (int)lroundf(origin.x) +
				      PANGO_PIXELS(advance + info->geometry.x_offset);
			use.rect.y +=
				(int)lroundf(origin.y) + PANGO_PIXELS(info->geometry.y_offset);
			g_array_append_val(uses, use);
			info->glyph = PANGO_GLYPH_EMPTY;
		}
		advance += info->geometry.width;
	}
}

struct box emoji_uv(const struct emoji_sheet *sheet, int index)
{
	struct box cell = box_of(g_array_index(sheet->all, struct emoji, index).cell);
	float width = EMOJI_SHEET_SIDE, height = (float)sheet->height;
	return (struct box){cell.x / width, cell.y / height, cell.width / width,
			    cell.height / height};
}

void emoji_sheet_finish(struct emoji_sheet *sheet)
{
	g_clear_pointer(&sheet->all, g_array_unref);
	g_clear_pointer(&sheet->rgba, g_free);
}
