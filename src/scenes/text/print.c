#include "scenes/text/print.h"

/* The blurred ink is strengthened, so that thin strokes get as firm an edge as thick ones. */
enum { SHADOW_GAIN = 3 };

static void draw_glyphs(cairo_t *cairo, const struct galley *galley, const struct piece *piece,
			struct rect rect)
{
	double scale = galley->size / TYPE_EM;
	for (guint i = piece->first; i < piece->first + piece->count; i++) {
		const struct glyph *glyph = &g_array_index(galley->glyphs, struct glyph, i);
		struct color color = glyph->accented ? galley->style.accent : galley->style.ink;
		PangoGlyphString one = {.num_glyphs = 1,
					.glyphs = &(PangoGlyphInfo){glyph->id, {TYPE_UNITS / 2}}};
		cairo_set_matrix(cairo, &(cairo_matrix_t){scale, 0, 0, scale, glyph->x - rect.x,
							  round(glyph->y) - rect.y});
		cairo_set_source_rgb(cairo, color.r, color.g, color.b);
		cairo_move_to(cairo, 0, 0);
		pango_cairo_show_glyph_string(cairo, glyph->font, &one);
	}
}

/* Averages down the columns, a row at a time, for that is how memory lies. */
static void blur_down(const uint8_t *from, uint8_t *to, int width, int height, int radius)
{
	g_autofree uint16_t *sums = g_new0(uint16_t, width);
	int share = 65536 / (2 * radius + 1);
	for (int y = -radius; y < height; y++) {
		for (int x = 0; y + radius < height && x < width; x++)
			sums[x] += from[(size_t)(y + radius) * width + x];
		for (int x = 0; y >= 0 && x < width; x++)
			to[(size_t)y * width + x] = sums[x] * share >> 16;
		for (int x = 0; y >= radius && x < width; x++)
			sums[x] -= from[(size_t)(y - radius) * width + x];
	}
}

static void blur_across(const uint8_t *from, uint8_t *to, int width, int height, int radius)
{
	int share = 65536 / (2 * radius + 1);
	for (int y = 0; y < height; y++, from += width, to += width) {
		for (int x = -radius, sum = 0; x < width; x++) {
			sum += x + radius < width ? from[x + radius] : 0;
			if (x >= 0)
				to[x] = sum * share >> 16;
			sum -= x >= radius ? from[x - radius] : 0;
		}
	}
}

static uint8_t *blur_ink(const uint32_t *argb, struct rect rect, int reach)
{
	size_t count = rect_area(rect);
	uint8_t *blurred = g_malloc0(count);
	g_autofree uint8_t *halfway = g_malloc0(count);
	for (size_t i = 0; i < count; i++)
		blurred[i] = argb[i] >> 24;
	for (int pass = 0; pass < 2; pass++) {
		blur_across(blurred, halfway, rect.width, rect.height, reach / 2);
		blur_down(halfway, blurred, rect.width, rect.height, reach / 2);
	}
	return blurred;
}

static void cast_shadow(uint32_t *argb, struct rect rect, int reach, struct color color)
{
	g_autofree uint8_t *blurred = blur_ink(argb, rect, reach);
	uint32_t shades[256];
	for (int i = 0; i < 256; i++) {
		float alpha = color.a * (float)i / 255;
		uint8_t bytes[4];
		color_to_bytes(
			(struct color){alpha, color.r * alpha, color.g * alpha, color.b * alpha},
			bytes, 4);
		shades[i] = (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
	}
	for (int64_t i = 0, count = rect_area(rect); i < count; i++)
		argb[i] +=
			shades[MIN(blurred[i] * SHADOW_GAIN, 255) * (255 - (argb[i] >> 24)) / 255];
}

uint8_t *print_piece(const struct galley *galley, const struct piece *piece)
{
	int reach = galley_shadow_reach(galley);
	struct rect rect = rect_grow(piece->rect, reach);
	uint32_t *pixels = g_new0(uint32_t, rect_area(rect));
	cairo_surface_t *surface = cairo_image_surface_create_for_data(
		(uint8_t *)pixels, CAIRO_FORMAT_ARGB32, rect.width, rect.height, 4 * rect.width);
	cairo_t *cairo = cairo_create(surface);
	draw_glyphs(cairo, galley, piece, rect);
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
	if (reach)
		cast_shadow(pixels, rect, reach, galley->style.shadow);

	uint32_t *to = pixels;
	for (int y = reach; y < rect.height - reach; y++) {
		const uint32_t *row = pixels + (size_t)y * rect.width;
		for (int x = reach; x < rect.width - reach; x++)
			*to++ = GUINT32_TO_BE(row[x] << 8 | row[x] >> 24); /* ARGB to RGBA */
	}
	return (uint8_t *)pixels;
}
