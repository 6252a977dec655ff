#include "scenes/text/galley.h"

#include <stdlib.h>

#include "ui/label.h"

/* In ems: either side of a separator, and the least that a ticker shows at once. */
static const double GAP = 0.9, TICKER_WIDTH = 10;
/* Of a ticker's height: what its tallest letters may fill, and an em. */
static const double TICKER_ROW = 0.94, TICKER_EM = 0.56;

enum { STRETCH = 512, MOST_BALANCED = 6 };

struct stop {
	int64_t start;
	guint hash;
};

int galley_shadow_reach(const struct galley *galley)
{
	return galley->style.shadow.a > 0 ? 2 * (int)CLAMP(galley->size / 12 + 0.5, 1, 20) : 0;
}

static struct glyph *glyph_at(const struct galley *galley, guint index)
{
	return &g_array_index(galley->glyphs, struct glyph, index);
}

/* The line's left end is at x, and its baseline at y. */
static void add_glyphs(struct galley *galley, const PangoLayoutLine *line, double x, double y,
		       bool accented)
{
	double scale = galley->size / TYPE_UNITS;
	for (const GSList *run = line->runs; run; run = run->next) {
		const PangoGlyphItem *item = run->data;
		PangoFont *font = item->item->analysis.font;
		if (font && !g_ptr_array_find(galley->fonts, font, NULL))
			g_ptr_array_add(galley->fonts, g_object_ref(font));
		for (int i = 0; i < item->glyphs->num_glyphs; i++) {
			const PangoGlyphInfo *info = &item->glyphs->glyphs[i];
			struct glyph glyph = {font, info->glyph, accented,
					      x + info->geometry.x_offset * scale,
					      y + info->geometry.y_offset * scale};
			galley->lacks_glyphs |= (glyph.id & PANGO_GLYPH_UNKNOWN_FLAG) != 0;
			if (font && glyph.id != PANGO_GLYPH_EMPTY)
				g_array_append_val(galley->glyphs, glyph);
			x += info->geometry.width * scale;
		}
	}
}

/* With its shadow. */
static struct rect ink_of(const struct galley *galley, const struct glyph *glyph)
{
	double scale = galley->size / TYPE_UNITS;
	PangoRectangle ink;
	pango_font_get_glyph_extents(glyph->font, glyph->id, &ink, NULL);
	struct rect rect = {(int)floor(glyph->x + ink.x * scale),
			    (int)floor(glyph->y + ink.y * scale), (int)ceil(ink.width * scale),
			    (int)ceil(ink.height * scale)};
	/* Cairo rounds a glyph's place, and blurs the edge of an emoji that it enlarges. */
	int slack = 2 + (int)(galley->size / TYPE_EM);
	return rect_empty(rect) ? rect : rect_grow(rect, slack + galley_shadow_reach(galley));
}

static void add_stop(struct galley *galley, PangoLayout *paragraph)
{
	struct stop stop = {galley->length, g_str_hash(pango_layout_get_text(paragraph))};
	g_array_append_val(galley->stops, stop);
}

static bool is_blank(PangoLayout *paragraph)
{
	return pango_layout_get_character_count(paragraph) == 0;
}

static struct box within_margins(const struct type_style *style)
{
	struct box box = box_of(style->area);
	float across = fminf(0.06f * box.width, 0.25f * box.height);
	float down = fminf(0.08f * box.height, 0.25f * box.width);
	return (struct box){box.x + across, box.y + down, box.width - 2 * across,
			    box.height - 2 * down};
}

struct page {
	struct galley *galley;
	struct box box;
	struct piece piece;
	double height;
	bool has_rows;
};

static bool has_room(const struct page *page, double ems)
{
	return page->height + ems * page->galley->size <= page->box.height + 0.01;
}

static void add_row(struct page *page, PangoLayoutLine *line, struct row row)
{
	struct galley *galley = page->galley;
	enum type_align align = galley->style.align;
	if (align == TYPE_NATURAL)
		align = line->resolved_dir == PANGO_DIRECTION_RTL ? TYPE_RIGHT : TYPE_LEFT;
	double spare = page->box.width - row.width * galley->size;
	add_glyphs(galley, line, page->box.x + spare * (align - TYPE_LEFT) / 2,
		   page->height + row.above * galley->size, false);
	page->height += (row.above + row.below) * galley->size;
	page->has_rows = true;
	galley->length += (int64_t)(row.width * galley->size) + 1;
}

static void turn_page(struct page *page)
{
	struct galley *galley = page->galley;
	struct piece piece = page->piece;
	for (guint i = piece.first; i < galley->glyphs->len; i++, piece.count++) {
		struct glyph *glyph = glyph_at(galley, i);
		glyph->y += page->box.y + (page->box.height - page->height) / 2;
		piece.rect = rect_union(piece.rect, ink_of(galley, glyph));
	}
	piece.rect = rect_intersect(piece.rect, galley->style.area);
	if (page->has_rows)
		g_array_append_val(galley->pieces, piece);
	*page = (struct page){galley, page->box, {galley->length, .first = galley->glyphs->len}};
}

static void wrap_evenly(PangoLayout *paragraph, const struct page *page)
{
	type_wrap(paragraph, page->box.width / page->galley->size);
	if (pango_layout_get_line_count(paragraph) <= MOST_BALANCED)
		label_balance(paragraph);
}

/* The last row that there is room for, with as much of the rest as fits before an ellipsis. */
static void add_cut_row(struct page *page, const struct type *type, const char *rest)
{
	g_autofree char *text = g_strconcat(rest, "…", NULL);
	g_autoptr(PangoLayout) paragraph = type_paragraph(type, text);
	type_wrap(paragraph, page->box.width / page->galley->size);
	pango_layout_set_ellipsize(paragraph, PANGO_ELLIPSIZE_END);
	PangoLayoutLine *line = pango_layout_get_line_readonly(paragraph, 0);
	add_row(page, line, type_measure(line));
	page->galley->cut = true;
}

static void set_block(struct galley *galley, const struct type *type, const GPtrArray *paragraphs)
{
	struct page page = {galley, within_margins(type->style)};
	struct page before_last = page;
	guint glyphs_before_last = 0;
	g_autofree char *last = NULL;
	for (guint i = 0; i < paragraphs->len && !galley->cut; i++) {
		PangoLayout *paragraph = paragraphs->pdata[i];
		wrap_evenly(paragraph, &page);
		for (const GSList *item = pango_layout_get_lines_readonly(paragraph);
		     item && !galley->cut; item = item->next) {
			PangoLayoutLine *line = item->data;
			struct row row = type_measure(line);
			if (last && !has_room(&page, row.above + row.below)) {
				page = before_last;
				g_array_set_size(galley->glyphs, glyphs_before_last);
				add_cut_row(&page, type, g_strchomp(last));
				break;
			}
			before_last = page;
			glyphs_before_last = galley->glyphs->len;
			g_free(last);
			last = g_strndup(pango_layout_get_text(paragraph) + line->start_index,
					 line->length);
			add_row(&page, line, row);
		}
	}
	turn_page(&page);
}

static void set_pages(struct galley *galley, const GPtrArray *paragraphs)
{
	struct page page = {galley, within_margins(&galley->style)};
	for (guint i = 0; i < paragraphs->len; i++) {
		PangoLayout *paragraph = paragraphs->pdata[i];
		if (is_blank(paragraph))
			continue;
		add_stop(galley, paragraph);
		wrap_evenly(paragraph, &page);
		for (const GSList *line = pango_layout_get_lines_readonly(paragraph); line;
		     line = line->next) {
			struct row row = type_measure(line->data);
			if (!has_room(&page, row.above + row.below))
				turn_page(&page);
			add_row(&page, line->data, row);
		}
		turn_page(&page);
	}
}

/* Ribbons. One that is read leftward lies at negative x. */

static void extend_ribbon(struct galley *galley, PangoLayout *paragraph, double baseline,
			  bool accented)
{
	for (const GSList *line = pango_layout_get_lines_readonly(paragraph); line;
	     line = line->next) {
		double width = type_measure(line->data).width * galley->size;
		double start = (double)galley->length;
		add_glyphs(galley, line->data, galley->leftward ? -start - width : start, baseline,
			   accented);
		galley->length += llround(width + (line->next ? GAP * galley->size : 0));
	}
}

static int by_x(const void *a, const void *b)
{
	double first = ((const struct glyph *)a)->x, second = ((const struct glyph *)b)->x;
	return (first > second) - (first < second);
}

/* Each stretch lists every glyph whose ink reaches it, so that they meet without a seam. */
static void cut_ribbon(struct galley *galley)
{
	for (int64_t start = 0; start < galley->length; start += STRETCH) {
		int width = (int)MIN(STRETCH, galley->length - start);
		struct piece piece = {
			start, {(int)(galley->leftward ? -start - width : start), .width = width}};
		g_array_append_val(galley->pieces, piece);
	}
	g_array_sort(galley->glyphs, by_x);
	struct piece *pieces = (struct piece *)galley->pieces->data;
	struct rect band = {0};
	for (guint i = 0; i < galley->glyphs->len; i++) {
		struct rect ink = ink_of(galley, glyph_at(galley, i));
		int from = galley->leftward ? -ink.x - ink.width : ink.x;
		int last = MIN((from + ink.width) / STRETCH, (int)galley->pieces->len - 1);
		for (int index = MAX(from, 0) / STRETCH; index <= last; index++) {
			if (!pieces[index].count)
				pieces[index].first = i;
			pieces[index].count = i + 1 - pieces[index].first;
		}
		band = rect_union(band, (struct rect){galley->style.area.x, ink.y, 1, ink.height});
	}
	band = rect_intersect(band, galley->style.area);
	for (guint i = 0; i < galley->pieces->len; i++) {
		pieces[i].rect.y = band.y;
		pieces[i].rect.height = band.height;
	}
}

static void set_ribbon(struct galley *galley, const struct type *type, const GPtrArray *paragraphs,
		       struct row row)
{
	g_autoptr(PangoLayout) separator = type_paragraph(type, type->style->separator);
	double baseline = box_centre(box_of(type->style->area)).y +
			  (row.above - row.below) / 2 * galley->size;
	int64_t half_gap = (int64_t)ceil(GAP / 2 * galley->size);
	bool runs_on = false;
	/* The ribbon's ends meet in the middle of a gap, where there is no ink. */
	for (guint i = 0; i < paragraphs->len; i++) {
		PangoLayout *paragraph = paragraphs->pdata[i];
		if (is_blank(paragraph))
			continue;
		add_stop(galley, paragraph);
		galley->length += runs_on ? 0 : half_gap;
		extend_ribbon(galley, paragraph, baseline, false);
		runs_on = type_runs_on(paragraph);
		if (runs_on)
			continue;
		galley->length += 2 * half_gap;
		extend_ribbon(galley, separator, baseline, true);
		galley->length += half_gap;
	}
	cut_ribbon(galley);
}

static struct row tallest_row(const GPtrArray *paragraphs)
{
	struct row tallest = {0};
	for (guint i = 0; i < paragraphs->len; i++) {
		struct row row =
			type_measure(pango_layout_get_line_readonly(paragraphs->pdata[i], 0));
		tallest = (struct row){0, MAX(tallest.above, row.above),
				       MAX(tallest.below, row.below)};
	}
	return tallest;
}

static double ticker_size(struct rect area, struct row row)
{
	double size = MIN(area.height * TICKER_EM, area.width / TICKER_WIDTH);
	return MIN(size, area.height * TICKER_ROW / MAX(row.above + row.below, 1));
}

double galley_fit(const struct type *type, const GPtrArray *lines, double most)
{
	g_autoptr(GPtrArray) paragraphs = type_paragraphs(type, lines);
	return type_fit(type, paragraphs, within_margins(type->style), most);
}

struct galley *galley_create(const struct type *type, const GPtrArray *lines, double most)
{
	const struct type_style *style = type->style;
	struct galley *galley = g_new(struct galley, 1);
	*galley = (struct galley){*style,
				  .leftward = type_runs_leftward(lines, style->language),
				  .glyphs = g_array_new(false, false, sizeof(struct glyph)),
				  .pieces = g_array_new(false, false, sizeof(struct piece)),
				  .stops = g_array_new(false, false, sizeof(struct stop)),
				  .fonts = g_ptr_array_new_with_free_func(g_object_unref)};
	/* For paragraphs that have no letter. */
	pango_context_set_base_dir(type->context,
				   galley->leftward ? PANGO_DIRECTION_RTL : PANGO_DIRECTION_LTR);
	g_autoptr(GPtrArray) paragraphs = type_paragraphs(type, lines);
	if (style->form == FORM_BLOCK) {
		galley->size = type_fit(type, paragraphs, within_margins(style), most);
		set_block(galley, type, paragraphs);
		return galley;
	}
	struct row row = tallest_row(paragraphs);
	galley->size = MIN(most, ticker_size(style->area, row));
	if (style->form == FORM_RIBBON)
		set_ribbon(galley, type, paragraphs, row);
	else
		set_pages(galley, paragraphs);
	return galley;
}

void galley_destroy(struct galley *galley)
{
	if (!galley)
		return;
	g_array_unref(galley->glyphs);
	g_array_unref(galley->pieces);
	g_array_unref(galley->stops);
	g_ptr_array_unref(galley->fonts);
	g_free(galley);
}

/* In an array of pieces or of stops, which both begin with their start. */
static guint last_started(GArray *array, int64_t distance)
{
	guint low = 0, high = array->len;
	size_t size = g_array_get_element_size(array);
	while (high - low > 1) {
		guint middle = (low + high) / 2;
		*(*(const int64_t *)(array->data + middle * size) <= distance ? &low : &high) =
			middle;
	}
	return low;
}

guint galley_piece_at(const struct galley *galley, int64_t distance)
{
	return last_started(galley->pieces, distance);
}

struct galley_place galley_place(const struct galley *galley, int64_t distance)
{
	if (!galley->stops->len)
		return (struct galley_place){0};
	guint line = last_started(galley->stops, distance);
	struct stop stop = g_array_index(galley->stops, struct stop, line);
	return (struct galley_place){line, stop.hash,
				     (double)(distance - stop.start) / galley->size};
}

int64_t galley_distance(const struct galley *galley, struct galley_place place)
{
	const struct stop *stops = (const struct stop *)galley->stops->data;
	int count = (int)galley->stops->len, was = (int)place.line, line = -1;
	for (int i = 0; i < count; i++)
		if (stops[i].hash == place.hash && (line < 0 || abs(i - was) < abs(line - was)))
			line = i;
	if (line < 0 && was >= count)
		return 0;
	line = line < 0 ? was : line;
	int64_t end = line + 1 < count ? stops[line + 1].start : galley->length;
	return MIN(stops[line].start + llround(place.along * galley->size), end - 1);
}
