#include "ui/label.h"

#include "base/log.h"
#include "text/fonts.h"

enum { MOST_CHARACTERS = 2000 };

static PangoLayout *lay_out(struct fonts *fonts, const char *text, const struct label_style *style)
{
	PangoLayout *layout = pango_layout_new(fonts_context(fonts));
	g_autoptr(PangoFontDescription) font =
		fonts_describe(style->font, style->size, style->weight);
	g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

	pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
	if (style->language)
		pango_attr_list_insert(attributes,
				       pango_attr_language_new(fonts_language(style->language)));
	if (style->counter)
		pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
	for (size_t i = 0; i < G_N_ELEMENTS(style->italics) && style->italics[i][1]; i++) {
		PangoAttribute *italic = pango_attr_style_new(PANGO_STYLE_ITALIC);

		italic->start_index = style->italics[i][0];
		italic->end_index = style->italics[i][1];
		pango_attr_list_insert(attributes, italic);
	}
	pango_layout_set_attributes(layout, attributes);
	pango_layout_set_font_description(layout, font);
	pango_layout_set_text(layout, text, -1);
	pango_layout_set_width(layout, MAX(style->most_width, 1) * PANGO_SCALE);
	pango_layout_set_height(layout, MAX(style->most_height, 0) * PANGO_SCALE);
	pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
	pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
	pango_layout_set_spacing(layout, (int)(0.1f * style->size) * PANGO_SCALE);
	pango_layout_set_alignment(layout, style->centred ? PANGO_ALIGN_CENTER : PANGO_ALIGN_LEFT);
	return layout;
}

/* Pango leaves out whole paragraphs that do not fit, with no ellipsis. This is what it leaves. */
static const char *text_left_out(PangoLayout *layout)
{
	PangoLayoutLine *last = g_slist_last(pango_layout_get_lines_readonly(layout))->data;
	const char *rest = pango_layout_get_text(layout) + pango_layout_line_get_start_index(last) +
			   pango_layout_line_get_length(last);

	for (const char *at = rest; *at; at = g_utf8_next_char(at))
		if (!g_unichar_isspace(g_utf8_get_char(at)))
			return rest;
	return NULL;
}

static bool is_cut(PangoLayout *layout)
{
	return pango_layout_is_ellipsized(layout) || text_left_out(layout);
}

static void mark_cut(PangoLayout *layout)
{
	const char *text = pango_layout_get_text(layout), *rest = text_left_out(layout);
	g_autofree char *marked = rest ? g_strdup_printf("%.*s…", (int)(rest - text), text) : NULL;

	if (marked)
		pango_layout_set_text(layout, marked, -1);
}

void label_balance(PangoLayout *layout)
{
	int lines = pango_layout_get_line_count(layout);
	int fits = pango_layout_get_width(layout), too_narrow = fits / 2;

	if (lines < 2 || is_cut(layout))
		return;
	pango_layout_set_wrap(layout, PANGO_WRAP_WORD);
	for (int i = 0; i < 5; i++) {
		int trial = (fits + too_narrow) / 2, width;

		pango_layout_set_width(layout, trial);
		pango_layout_get_size(layout, &width, NULL);
		if (width <= trial && pango_layout_get_line_count(layout) == lines &&
		    !is_cut(layout))
			fits = trial;
		else
			too_narrow = trial;
	}
	pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
	pango_layout_set_width(layout, fits);
}

static bool breaks_word(PangoLayout *layout)
{
	const char *text = pango_layout_get_text(layout);
	const PangoLogAttr *attributes = pango_layout_get_log_attrs_readonly(layout, NULL);

	for (GSList *line = pango_layout_get_lines_readonly(layout)->next; line;
	     line = line->next) {
		int start = pango_layout_line_get_start_index(line->data);

		if (!attributes[g_utf8_pointer_to_offset(text, text + start)].is_line_break)
			return true;
	}
	return false;
}

static void lift_emoji(struct label *label, PangoLayout *layout, PangoRectangle lines)
{
	g_autoptr(PangoLayoutIter) iter = pango_layout_get_iter(layout);

	do {
		PangoGlyphItem *run = pango_layout_iter_get_run(iter);
		PangoRectangle place;

		if (!run || !run->item->analysis.font)
			continue;
		pango_layout_iter_get_run_extents(iter, NULL, &place);
		emoji_lift(
			&label->sheet, run->item->analysis.font, run->glyphs,
			(struct point){(float)place.x / PANGO_SCALE - lines.x,
				       (float)pango_layout_iter_get_baseline(iter) / PANGO_SCALE -
					       lines.y},
			label->emoji);
	} while (pango_layout_iter_next_run(iter));
	for (guint i = 0; i < label->emoji->len; i++)
		label->ink = rect_union(label->ink,
					g_array_index(label->emoji, struct emoji_use, i).rect);
}

/* For its `ink`. */
static cairo_t *begin_coverage(struct label *label)
{
	label->ink.width = cairo_format_stride_for_width(CAIRO_FORMAT_A8, label->ink.width);
	label->coverage = g_malloc0_n(label->ink.height, label->ink.width);

	cairo_surface_t *surface = cairo_image_surface_create_for_data(
		label->coverage, CAIRO_FORMAT_A8, label->ink.width, label->ink.height,
		label->ink.width);
	cairo_t *cairo = cairo_create(surface);

	cairo_surface_destroy(surface);
	return cairo;
}

static void paint_figure(struct label *label, const struct label_style *style)
{
	int side = MAX((int)style->size, 1);

	*label = (struct label){side, side, {0, 0, side, side}};

	cairo_t *cairo = begin_coverage(label);

	cairo_scale(cairo, side, side);
	style->figure(cairo);
	cairo_destroy(cairo);
}

/* How far above the middle of their line a font's capitals stand: those of Palatino and Times
 * would ride high on a button. Lines that are set in another font are left alone. */
static int rise_of_capitals(PangoLayout *layout)
{
	g_autoptr(PangoLayout) capital = pango_layout_new(pango_layout_get_context(layout));
	PangoRectangle ink, line;

	pango_layout_set_font_description(capital, pango_layout_get_font_description(layout));
	pango_layout_set_text(capital, "H", 1);
	if (pango_layout_get_baseline(capital) != pango_layout_get_baseline(layout))
		return 0;
	pango_layout_get_extents(capital, &ink, &line);
	return (line.height - ink.height - 2 * ink.y) / (2 * PANGO_SCALE);
}

static void rasterise(struct label *label, PangoLayout *layout, float size)
{
	PangoRectangle ink, lines;

	pango_layout_get_pixel_extents(layout, &ink, &lines);
	lines.y -= rise_of_capitals(layout);
	label->width = lines.width;
	label->height = lines.height;
	/* Stacked accents can reach any distance from their line. */
	label->ink =
		rect_intersect((struct rect){ink.x - lines.x - 1, ink.y - lines.y - 1,
					     ink.width + 2, ink.height + 2},
			       rect_grow((struct rect){0, 0, lines.width, lines.height}, size / 2));
	lift_emoji(label, layout, lines);
	if (rect_empty(label->ink))
		return;

	cairo_t *cairo = begin_coverage(label);

	cairo_move_to(cairo, -lines.x - label->ink.x, -lines.y - label->ink.y);
	pango_cairo_show_layout(cairo, layout);
	cairo_destroy(cairo);
}

void label_init(struct label *label, struct fonts *fonts, const char *text,
		const struct label_style *style)
{
	if (style->figure) {
		paint_figure(label, style);
		return;
	}

	g_autofree char *valid = g_utf8_make_valid(text, -1);
	bool too_long = g_utf8_strlen(valid, -1) > MOST_CHARACTERS;

	if (too_long)
		*g_utf8_offset_to_pointer(valid, MOST_CHARACTERS) = '\0';

	g_autoptr(PangoLayout) layout = lay_out(fonts, valid, style);

	*label = (struct label){.emoji = g_array_new(FALSE, FALSE, sizeof(struct emoji_use))};
	if (style->centred)
		label_balance(layout);
	label->cut = too_long || is_cut(layout);
	mark_cut(layout);
	label->breaks_word = breaks_word(layout);
	label->lacks_glyphs = pango_layout_get_unknown_glyphs_count(layout) > 0;
	rasterise(label, layout, style->size);
}

void label_finish(struct label *label, struct gfx *gfx)
{
	texture_finish(&label->texture, gfx);
	texture_finish(&label->colors, gfx);
	emoji_sheet_finish(&label->sheet);
	g_clear_pointer(&label->emoji, g_array_unref);
	g_free(label->coverage);
}

bool label_styles_equal(const struct label_style *a, const struct label_style *b)
{
	return a->size == b->size && a->weight == b->weight && a->most_width == b->most_width &&
	       a->most_height == b->most_height && a->centred == b->centred &&
	       a->counter == b->counter && memcmp(a->italics, b->italics, sizeof a->italics) == 0 &&
	       a->figure == b->figure && g_strcmp0(a->font, b->font) == 0 &&
	       g_strcmp0(a->language, b->language) == 0;
}

void label_upload(struct label *label, struct gfx *gfx)
{
	struct texture_spec spec = {label->ink.width, label->ink.height, TEXTURE_ALPHA,
				    .pixels = label->coverage};
	struct texture_spec colors = {EMOJI_SHEET_SIDE, label->sheet.height, TEXTURE_RGBA,
				      .pixels = label->sheet.rgba};
	struct error error;

	if ((spec.pixels && !texture_init(&label->texture, gfx, &spec, &error)) ||
	    (colors.pixels && !texture_init(&label->colors, gfx, &colors, &error)))
		log_problem("cannot show a label: %s", error.text);
	g_clear_pointer(&label->sheet.rgba, g_free);
	g_clear_pointer(&label->coverage, g_free);
}
