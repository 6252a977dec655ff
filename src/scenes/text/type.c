#include "scenes/text/type.h"

#include <string.h>

#include "text/fonts.h"

/* The same in every script, unless the ink needs more: some fonts ask for twice as much. */
static const double ABOVE = 0.98, BELOW = 0.26, CLEARANCE = 0.04, MOST_ABOVE = 1.6, MOST_BELOW = 1;
/* Of the readable size. */
static const double LEAST_SIZE = 0.7;
/* One line, or several, stay as they were typed down to this part of the size that wraps. */
static const double KEEP_ONE = 0.75, KEEP_SEVERAL = 0.5;

enum { FITTING_STEPS = 9 };
/* In bytes. Pango measures a paragraph in an int, and wraps it in more than linear time. */
enum { LONGEST_PARAGRAPH = 3000 };

#define RUNS_ON "runs on"

enum breaks { BREAK_NOTHING, BREAK_LINES, BREAK_WORDS };

static bool script_runs_leftward(GUnicodeScript script)
{
	return hb_script_get_horizontal_direction(g_unicode_script_to_iso15924(script)) ==
	       HB_DIRECTION_RTL;
}

bool type_runs_leftward(const GPtrArray *lines, const char *language)
{
	for (guint i = 0; i < lines->len; i++)
		for (const char *c = lines->pdata[i]; *c; c = g_utf8_next_char(c))
			if (g_unichar_isalpha(g_utf8_get_char(c)))
				return script_runs_leftward(
					g_unichar_get_script(g_utf8_get_char(c)));
	const PangoScript *scripts =
		pango_language_get_scripts(pango_language_from_string(language), NULL);
	return scripts && script_runs_leftward((GUnicodeScript)scripts[0]);
}

/* Numbers alone, with what stands between their digits: some fonts would widen spaces too. */
static void make_tabular(PangoAttrList *attributes, const char *text)
{
	for (const char *c = text; *c;) {
		size_t length = g_ascii_isdigit(*c) ? strspn(c, "0123456789:") : 0;
		if (length) {
			PangoAttribute *tabular = pango_attr_font_features_new("tnum");
			tabular->start_index = c - text;
			tabular->end_index = tabular->start_index + length;
			pango_attr_list_insert(attributes, tabular);
		}
		c += MAX(length, 1);
	}
}

PangoLayout *type_paragraph(const struct type *type, const char *text)
{
	PangoLayout *paragraph = pango_layout_new(type->context);
	g_autoptr(PangoFontDescription) font =
		fonts_describe(type->style->font, TYPE_EM, type->style->weight);
	g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
	pango_attr_list_insert(attributes, pango_attr_insert_hyphens_new(FALSE));
	if (type->tabular)
		make_tabular(attributes, text);
	pango_layout_set_attributes(paragraph, attributes);
	pango_layout_set_font_description(paragraph, font);
	pango_layout_set_text(paragraph, text, -1);
	return paragraph;
}

/* After a space if there is one near, and never within a character. */
static size_t paragraph_length(const char *text)
{
	size_t length = strnlen(text, LONGEST_PARAGRAPH + 1);
	if (length <= LONGEST_PARAGRAPH)
		return length;
	const char *space = memrchr(text + length / 2, ' ', length / 2);
	return (space ? space + 1 : g_utf8_find_prev_char(text, text + length)) - text;
}

GPtrArray *type_paragraphs(const struct type *type, const GPtrArray *lines)
{
	GPtrArray *paragraphs = g_ptr_array_new_with_free_func(g_object_unref);
	for (guint i = 0; i < lines->len; i++) {
		const char *rest = lines->pdata[i];
		do {
			g_autofree char *text = g_strndup(rest, paragraph_length(rest));
			PangoLayout *paragraph = type_paragraph(type, text);
			rest += strlen(text);
			if (*rest)
				g_object_set_data(G_OBJECT(paragraph), RUNS_ON, paragraph);
			g_ptr_array_add(paragraphs, paragraph);
		} while (*rest);
	}
	return paragraphs;
}

bool type_runs_on(PangoLayout *paragraph)
{
	return g_object_get_data(G_OBJECT(paragraph), RUNS_ON) != NULL;
}

void type_wrap(PangoLayout *paragraph, double width)
{
	pango_layout_set_wrap(paragraph, PANGO_WRAP_WORD_CHAR);
	pango_layout_set_width(paragraph, (int)MIN(width * TYPE_UNITS, G_MAXINT / 2));
}

struct row type_measure(PangoLayoutLine *line)
{
	struct row row = {0, ABOVE, BELOW};
	for (const GSList *run = line->runs; run; run = run->next) {
		const PangoGlyphItem *item = run->data;
		/* Glyph by glyph, for a ribbon's width is beyond Pango's integers. */
		for (int i = 0; i < item->glyphs->num_glyphs; i++) {
			const PangoGlyphInfo *glyph = &item->glyphs->glyphs[i];
			PangoRectangle ink;
			pango_font_get_glyph_extents(item->item->analysis.font, glyph->glyph, &ink,
						     NULL);
			double top = (double)(ink.y + glyph->geometry.y_offset) / TYPE_UNITS;
			row.above = MAX(row.above, CLEARANCE - top);
			row.below =
				MAX(row.below, CLEARANCE + top + (double)ink.height / TYPE_UNITS);
			row.width += (double)glyph->geometry.width / TYPE_UNITS;
		}
	}
	/* Stacked accents can reach any distance from their line. */
	return (struct row){row.width, MIN(row.above, MOST_ABOVE), MIN(row.below, MOST_BELOW)};
}

static bool fits(const GPtrArray *paragraphs, struct box box, double size, enum breaks breaks)
{
	double width = box.width / size, room = box.height / size;
	for (guint i = 0; i < paragraphs->len; i++) {
		PangoLayout *paragraph = paragraphs->pdata[i];
		if (breaks == BREAK_NOTHING)
			pango_layout_set_width(paragraph, -1);
		else
			type_wrap(paragraph, width);
		if (breaks == BREAK_LINES)
			pango_layout_set_wrap(paragraph, PANGO_WRAP_WORD);
		for (const GSList *line = pango_layout_get_lines_readonly(paragraph); line;
		     line = line->next) {
			struct row row = type_measure(line->data);
			room -= row.above + row.below;
			if (row.width > width || room < 0)
				return false;
		}
	}
	return true;
}

/* 0 if not even `least` fits. */
static double largest(const GPtrArray *paragraphs, struct box box, double least, double most,
		      enum breaks breaks)
{
	if (!fits(paragraphs, box, least, breaks))
		return 0;
	for (int i = 0; i < FITTING_STEPS; i++) {
		double trial = sqrt(least * most);
		*(fits(paragraphs, box, trial, breaks) ? &least : &most) = trial;
	}
	return least;
}

double type_fit(const struct type *type, const GPtrArray *paragraphs, struct box box, double most)
{
	double tallest = box.height / (ABOVE + BELOW);
	if (most < tallest && fits(paragraphs, box, most, BREAK_LINES))
		return most;
	most = MIN(most, tallest);
	double readable = MIN(type->style->readable_size, most);
	double least = MIN(LEAST_SIZE * type->style->readable_size, box.height / 2);
	least = MIN(least, most);
	if (!fits(paragraphs, box, least, BREAK_WORDS))
		return least;
	double size = largest(paragraphs, box, readable, most, BREAK_LINES);
	if (!size)
		return largest(paragraphs, box, least, most, BREAK_WORDS);
	double kept = MAX(size * (paragraphs->len > 1 ? KEEP_SEVERAL : KEEP_ONE), readable);
	return largest(paragraphs, box, kept, size, BREAK_NOTHING) ?: size;
}

static gunichar widest_digit(const struct type *type, gunichar zero)
{
	gunichar widest = zero;
	int most = 0;
	for (gunichar digit = zero; digit < zero + 10; digit++) {
		char text[8] = "";
		int width;
		g_unichar_to_utf8(digit, text);
		g_autoptr(PangoLayout) paragraph = type_paragraph(type, text);
		pango_layout_get_size(paragraph, &width, NULL);
		widest = width > most ? digit : widest;
		most = MAX(most, width);
	}
	return widest;
}

char *type_widen_digits(const struct type *type, const char *text)
{
	GString *wide = g_string_new(NULL);
	gunichar widest = 0;
	for (; *text; text = g_utf8_next_char(text)) {
		gunichar letter = g_utf8_get_char(text);
		int digit = g_unichar_digit_value(letter);
		if (digit >= 0 && !widest)
			widest = widest_digit(type, letter - digit);
		g_string_append_unichar(wide, digit >= 0 ? widest : letter);
	}
	return g_string_free(wide, false);
}
