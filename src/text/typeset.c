#include "text/typeset.h"

#include <string.h>

#include "text/figures.h"
#include "text/fonts.h"

/* Pango's time grows faster than a paragraph or a word does, so longer ones are set in parts. */
enum { PARAGRAPH_BYTES = 8192, WORD_CHARACTERS = 600 };
/* A longer one is an address or a code, and may as well be broken. */
enum { LONGEST_REAL_WORD = 32 };
static const float WIDEST_ADDRESS = 12; /* the ems that a table keeps for one */
enum { LONGEST_MEASURED = 300, LONGEST_BOUNDED = 16 };

struct style {
	float size, leading, tracking; /* the last two in its own ems */
	int weight;
	float before, after;
	enum shade shade;
	bool display; /* large enough for a face drawn for headlines */
};

static const struct style STYLES[] = {
	[STYLE_BODY] = {1, 1.5f, -0.006f, 400, 0, 1.1f},
	[STYLE_H1] = {4.1f, 1.02f, -0.02f, 600, 3, 1.5f, .display = true},
	[STYLE_H2] = {1.85f, 1.12f, -0.016f, 600, 3, 0.9f, .display = true},
	[STYLE_H3] = {1.28f, 1.25f, -0.016f, 600, 1.8f, 0.45f},
	[STYLE_H4] = {1.05f, 1.35f, -0.01f, 600, 1.5f, 0.35f},
	[STYLE_H5] = {0.92f, 1.4f, 0, 600, 1.4f, 0.3f},
	[STYLE_H6] = {0.8f, 1.4f, 0.01f, 600, 1.4f, 0.5f, SHADE_ACCENT_INK},
	[STYLE_LEAD] = {1.42f, 1.34f, -0.018f, 400, 0, 1.7f},
	[STYLE_QUOTE] = {1.2f, 1.42f, -0.012f, 400, 0, 1},
	[STYLE_CODE] = {0.8f, 1.5f, 0, 400, 1.2f, 1.4f},
	[STYLE_CAPTION] = {0.76f, 1.45f, 0, 400, 0, 1.2f, SHADE_MUTED},
	[STYLE_CELL] = {0.9f, 1.4f, 0, 400, 0, 0.6f},
	[STYLE_MARKER] = {1, 1.5f, 0, 600, .shade = SHADE_ACCENT_INK},
	[STYLE_BUTTON] = {0.9f, 1.25f, -0.005f, 600},
	[STYLE_BRAND] = {1, 1.3f, -0.02f, 700},
	[STYLE_MENU] = {0.86f, 1.3f, -0.005f, 500},
	[STYLE_ITEM] = {1, 1.25f, -0.008f, 500},
	[STYLE_FIGURE] = {1, 1.25f, -0.012f, 600},
	[STYLE_TAG] = {0.84f, 1.3f, 0, 400, .shade = SHADE_MUTED},
	[STYLE_DETAIL] = {0.74f, 1.32f, 0, 400, .shade = SHADE_MUTED},
	[STYLE_HEAD] = {0.66f, 1.3f, 0.02f, 600, .shade = SHADE_MUTED},
	[STYLE_DOTS] = {0.7f, 1, 0, 400, .shade = SHADE_MUTED},
	[STYLE_SECTION] = {1.24f, 1.2f, -0.008f, 600, .shade = SHADE_ACCENT_INK, .display = true},
	[STYLE_TITLE] = {2.3f, 1.08f, -0.016f, 600, 0, 0.3f, .display = true},
	[STYLE_SUBTITLE] = {0.9f, 1.35f, 0, 400, 0, 0.3f, SHADE_MUTED},
	[STYLE_FOOTNOTE] = {0.7f, 1.4f, 0, 400, 0, 0.1f, SHADE_MUTED},
};

struct typesetter {
	struct composer *composer;
	const struct block *block;
	struct text_options options;
	struct lane lane;
	float size, leading; /* in pixels */
	PangoLayout *pango;
	int offset;     /* of the paragraph in hand, within the block's text */
	float bottom;   /* of the lines so far */
	int ink_bottom; /* the same, but of their ink */
	int top;
	struct setting setting;
};

/* Neighbouring runs that look alike. */
struct stretch {
	const struct span *span;
	int first_run;
	float left, right;
};

float style_space_before(enum text_style style)
{
	return STYLES[style].before;
}

float style_space_after(enum text_style style)
{
	return STYLES[style].after;
}

static float size_to_fit(const struct typesetter *setter)
{
	const struct block *block = setter->block;
	float em = setter->composer->layout->em, size = STYLES[setter->options.style].size * em;
	if (size <= em)
		return size;
	if (setter->options.style == STYLE_H1 && block->length > 56)
		size *= 0.66f;
	if (setter->options.style == STYLE_QUOTE && block->length > 200)
		size = em;
	/* A headline shrinks rather than break a word, or run to a word a line. */
	int letters = MAX(block->longest_word, setter->options.style >= STYLE_SECTION ? 8 : 15);
	return clampf(setter->lane.width / (0.56f * letters), em, size);
}

static unsigned span_index_at(const struct block *block, int offset)
{
	unsigned low = 0, high = block->spans->len;
	while (high - low > 1) {
		unsigned middle = (low + high) / 2;
		if (g_array_index(block->spans, struct span, middle).start <= offset)
			low = middle;
		else
			high = middle;
	}
	return low;
}

static void add_attribute(PangoAttrList *list, PangoAttribute *attribute, int start, int end)
{
	attribute->start_index = MAX(start, 0);
	attribute->end_index = end;
	pango_attr_list_insert(list, attribute);
}

static void add_marks(const struct typesetter *setter, PangoAttrList *list, unsigned marks,
		      int start, int end)
{
	if (marks & MARK_BOLD)
		add_attribute(list,
			      pango_attr_weight_new(STYLES[setter->options.style].weight < 600
							    ? PANGO_WEIGHT_SEMIBOLD
							    : PANGO_WEIGHT_BOLD),
			      start, end);
	if (marks & MARK_ITALIC)
		add_attribute(list, pango_attr_style_new(PANGO_STYLE_ITALIC), start, end);
	if (setter->options.style == STYLE_CODE)
		return;
	if (marks & MARK_CODE)
		add_attribute(list, pango_attr_family_new("monospace"), start, end);
	if (marks & (MARK_RAISED | MARK_LOWERED)) {
		float rise = setter->size * (marks & MARK_RAISED ? 0.34f : -0.14f);
		add_attribute(list, pango_attr_rise_new(lroundf(rise) * PANGO_SCALE), start, end);
		add_attribute(list, pango_attr_scale_new(0.68), start, end);
	} else if (marks & (MARK_CODE | MARK_SMALL)) {
		add_attribute(list, pango_attr_scale_new(0.86), start, end);
	}
}

static const struct block *picture_in(const struct typesetter *setter, const struct span *span)
{
	const GPtrArray *blocks = setter->composer->layout->document->blocks;
	const struct block *block = span->picture && span->picture < (int)blocks->len
					    ? blocks->pdata[span->picture]
					    : NULL;
	return block && block->kind == BLOCK_MEDIA ? block : NULL;
}

/* From the baseline, about the middle of the capitals. Empty for a picture that is missing. */
static struct rect place_in_line(const struct typesetter *setter, const struct block *picture)
{
	const struct layout *layout = setter->composer->layout;
	const struct reference *media = document_reference(layout->document, picture->media);
	if (media->width == 0)
		return (struct rect){0};
	float aspect = (float)media->width / (float)media->height;
	float height = picture->asked_height  ? picture->asked_height * layout->em / 16
		       : picture->asked_width ? picture->asked_width * layout->em / 16 / aspect
					      : setter->size;
	float widest =
		setter->lane.width > 0 ? (float)setter->lane.width : WIDEST_ADDRESS * layout->em;
	height = clampf(fminf(height, widest / aspect), 1, 4 * layout->em);
	return (struct rect){0, (int)lroundf(-0.36f * setter->size - height / 2),
			     (int)clampf(height * aspect, 1, widest), (int)height};
}

static PangoAttribute *make_room_for(const struct typesetter *setter, const struct block *picture)
{
	struct rect place = place_in_line(setter, picture);
	PangoRectangle room = {0, place.y * PANGO_SCALE, place.width * PANGO_SCALE,
			       place.height * PANGO_SCALE};
	return pango_attr_shape_new(&room, &room);
}

static bool keeps_figures(const struct typesetter *setter)
{
	return (setter->composer->tables > 0 || setter->options.style >= STYLE_ITEM) &&
	       !setter->options.unbroken;
}

static void set_paragraph(const struct typesetter *setter, int length)
{
	const struct block *block = setter->block;
	g_autoptr(PangoAttrList) list = pango_attr_list_new();
	int tracking = (int)(STYLES[setter->options.style].tracking * setter->size * PANGO_SCALE);
	const char *language = block->language ? block->language : setter->composer->spec->language;

	if (language)
		add_attribute(list, pango_attr_language_new(fonts_language(language)), 0, length);
	if (setter->options.style == STYLE_FIGURE)
		add_attribute(list, pango_attr_font_features_new("tnum,lnum"), 0, length);
	/* The figures suit Inter; other faces and scripts are left as they were drawn. */
	if (tracking && !block->tall_script && !setter->composer->spec->family)
		add_attribute(list, pango_attr_letter_spacing_new(tracking), 0, length);
	add_attribute(list, pango_attr_insert_hyphens_new(FALSE), 0, length);
	if (keeps_figures(setter))
		figures_keep_whole(list, block->text->str + setter->offset, length);

	for (unsigned i = span_index_at(block, setter->offset); i < block->spans->len; i++) {
		const struct span *span = &g_array_index(block->spans, struct span, i);
		int start = span->start - setter->offset;
		int end = i + 1 < block->spans->len ? span[1].start - setter->offset : length;
		if (start >= length)
			break;
		add_marks(setter, list, span->marks, start, end);
		if (picture_in(setter, span))
			add_attribute(list, make_room_for(setter, picture_in(setter, span)), start,
				      end);
		/* A colour ends a run without breaking the joins between letters. */
		add_attribute(list, pango_attr_foreground_new(i & 0xffff, 0, 0), start, end);
	}
	pango_layout_set_width(setter->pango, setter->options.unbroken
						      ? -1
						      : MAX(setter->lane.width, 1) * PANGO_SCALE);
	pango_layout_set_attributes(setter->pango, list);
	pango_layout_set_text(setter->pango, block->text->str + setter->offset, length);
}

static struct rect along(const struct stretch *stretch, int top, int height, int overhang)
{
	int left = (int)lroundf(stretch->left) - overhang;
	return (struct rect){left, top, (int)lroundf(stretch->right) + overhang - left, height};
}

static void decorate(struct typesetter *setter, const struct stretch *stretch, int baseline,
		     int link, enum shade shade, uint32_t tint)
{
	struct composer *composer = setter->composer;
	unsigned marks = stretch->span->marks;
	float size = setter->size;
	int line = MAX(composer->hairline, (int)lroundf(size / 22));
	int top = baseline - (int)(size * 0.98f), height = (int)(size * 1.28f);

	if (marks & MARK_HIGHLIGHT)
		compose_piece(composer, PIECE_FILL, along(stretch, top, height, line),
			      SHADE_PALE_ACCENT);
	else if (marks & MARK_CODE && setter->options.style != STYLE_CODE)
		compose_piece(composer, PIECE_FILL, along(stretch, top, height, 2 * line),
			      SHADE_PANEL);
	else
		compose_wash(composer, along(stretch, top, height, 0), stretch->span->wash,
			     SHADE_PALE_ACCENT);
	if (marks & MARK_STRUCK)
		compose_piece(composer, PIECE_FILL,
			      along(stretch, baseline - (int)(size * 0.3f), line, 0), shade)
			->tint = tint;

	bool underlined_link = link != NO_REFERENCE && !setter->block->in_card;
	if (underlined_link || marks & MARK_UNDERLINED) {
		struct piece *piece =
			compose_piece(composer, PIECE_FILL,
				      along(stretch, baseline + (int)(size * 0.2f), line, 0),
				      underlined_link ? SHADE_ACCENT : shade);
		piece->link = link;
		piece->tint = tint;
	}
	int left = (int)stretch->left;
	compose_target(composer, (struct rect){left, top, (int)stretch->right - left + 1, height},
		       link, false);
}

/* `ink` holds the stretch's glyphs, whose origins are still on the page. */
static void finish_stretch(struct typesetter *setter, const struct stretch *stretch,
			   struct rect ink, int baseline)
{
	struct composer *composer = setter->composer;
	struct layout *layout = composer->layout;
	int link = setter->options.plain_links ? NO_REFERENCE
					       : compose_live_link(composer, stretch->span->link);
	enum shade shade = STYLES[setter->options.style].shade;
	uint32_t tint = compose_ink(composer, stretch->span->ink);
	const struct block *picture = picture_in(setter, stretch->span);

	if (picture) {
		struct rect place = place_in_line(setter, picture);
		place.x = (int)lroundf(stretch->left);
		place.y += baseline;
		if (place.width > 0)
			compose_frame(composer, picture, place, place.height);
		return;
	}
	decorate(setter, stretch, baseline, link, shade, tint);
	struct piece *piece = compose_piece(composer, PIECE_TEXT, ink, shade);
	piece->tint = tint;
	piece->link = link;
	piece->hot_shade = SHADE_ACCENT_INK;
	piece->first = stretch->first_run;
	piece->count = (int)layout->runs->len - stretch->first_run;
	for (int i = piece->first; i < piece->first + piece->count; i++) {
		LAYOUT_ITEM(layout, run, i)->origin.x -= ink.x;
		LAYOUT_ITEM(layout, run, i)->origin.y -= ink.y;
	}
}

static void lift_emoji(struct composer *composer, const struct run *run)
{
	g_autoptr(GArray) uses = g_array_new(FALSE, FALSE, sizeof(struct emoji_use));
	emoji_lift(&composer->layout->emoji, run->font, run->glyphs, run->origin, uses);
	for (unsigned i = 0; i < uses->len; i++) {
		struct emoji_use use = g_array_index(uses, struct emoji_use, i);
		compose_piece(composer, PIECE_EMOJI, use.rect, SHADE_WHITE)->first = use.index;
	}
}

/* Cuts a line into pieces wherever its look changes. `ink` is the whole line's. */
static void add_runs(struct typesetter *setter, const PangoLayoutLine *line, float x, int baseline,
		     struct rect ink)
{
	struct layout *layout = setter->composer->layout;
	const struct block *block = setter->block;
	struct stretch stretch = {0};
	int ink_right = ink.x + ink.width;

	for (const GSList *node = line->runs; node; node = node->next) {
		const PangoGlyphItem *item = node->data;
		int offset = setter->offset + item->item->offset;
		const struct span *span =
			&g_array_index(block->spans, struct span, span_index_at(block, offset));
		if (stretch.span && stretch.span != span) {
			ink.width = CLAMP((int)lroundf(x), ink.x, ink_right) - ink.x;
			finish_stretch(setter, &stretch, ink, baseline);
			ink.x += ink.width;
		}
		if (stretch.span != span)
			stretch = (struct stretch){span, (int)layout->runs->len, x};

		struct run run = {
			.font = item->item->analysis.font,
			.origin = {x, baseline - (float)item->y_offset / PANGO_SCALE},
			.text = block->text->str + offset,
			.length = item->item->length,
			.right_to_left = item->item->analysis.level % 2,
		};
		if (run.font) {
			g_object_ref(run.font);
			run.glyphs = pango_glyph_string_copy(item->glyphs);
			lift_emoji(setter->composer, &run);
			g_array_append_val(layout->runs, run);
		}
		x += (float)pango_glyph_string_get_width(item->glyphs) / PANGO_SCALE;
		stretch.right = x;
	}
	ink.width = ink_right - ink.x;
	finish_stretch(setter, &stretch, ink, baseline);
}

static void add_line(struct typesetter *setter, PangoLayoutLine *line)
{
	PangoRectangle ink, logical;
	pango_layout_line_get_pixel_extents(line, &ink, &logical);

	/* Capitals are centred in the line. A line is pushed down if its ink would touch the last.
	 */
	float to_baseline = setter->leading / 2 + 0.36f * setter->size;
	int baseline = (int)lroundf(setter->bottom + to_baseline);
	if (setter->bottom > (float)setter->top)
		baseline = MAX(baseline, setter->ink_bottom - ink.y + 1);
	setter->bottom = baseline - to_baseline + setter->leading;
	if (setter->setting.first_baseline == 0)
		setter->setting.first_baseline = baseline;
	setter->setting.last_baseline = baseline;
	setter->setting.last_width = logical.width;
	if (ink.width == 0)
		return;

	int x = lane_align(setter->lane, logical.width, setter->options.alignment,
			   setter->block->direction);
	struct rect bounds =
		rect_grow((struct rect){x + ink.x, baseline + ink.y, ink.width, ink.height}, 1);
	if (!setter->composer->spec->sketch)
		add_runs(setter, line, (float)x, baseline, bounds);
	setter->ink_bottom = bounds.y + bounds.height;
	setter->setting.width = MAX(setter->setting.width, logical.width);
}

/* Narrows a short headline or lead as far as it keeps its number of lines, to even them out. */
static void balance_lines(const struct typesetter *setter)
{
	PangoLayout *pango = setter->pango;
	int lines = pango_layout_get_line_count(pango), fits = setter->lane.width;
	int narrow = MAX(fits / 2, (int)(0.7f * setter->size * setter->block->longest_word));
	enum text_style style = setter->options.style;
	bool short_text = style_is_heading(style) || style == STYLE_LEAD || style >= STYLE_SECTION;
	if (!short_text || lines < 2 || lines > 4 || setter->composer->spec->sketch)
		return;
	while (fits - narrow > setter->size) {
		int width = (narrow + fits) / 2;
		pango_layout_set_width(pango, width * PANGO_SCALE);
		*(pango_layout_get_line_count(pango) > lines ? &narrow : &fits) = width;
	}
	pango_layout_set_width(pango, fits * PANGO_SCALE);
}

static bool breaks_a_word(const struct typesetter *setter)
{
	if (setter->block->longest_word > LONGEST_REAL_WORD ||
	    pango_layout_get_line_count(setter->pango) < 2)
		return false;
	const char *text = pango_layout_get_text(setter->pango);
	const PangoLogAttr *letter = pango_layout_get_log_attrs_readonly(setter->pango, &(int){0});
	for (GSList *node = pango_layout_get_lines_readonly(setter->pango); node->next;
	     node = node->next) {
		const PangoLayoutLine *line = node->data;
		letter += g_utf8_strlen(text + line->start_index, line->length);
		if (!letter->is_line_break)
			return true;
	}
	return false;
}

static int bytes_within_limits(const char *text)
{
	const char *at = text;
	for (int word = 0;
	     *at && *at != '\n' && at - text < PARAGRAPH_BYTES && word < WORD_CHARACTERS;
	     at = g_utf8_next_char(at))
		word = *at == ' ' || g_unichar_iswide(g_utf8_get_char(at)) ? 0 : word + 1;
	return (int)(at - text);
}

static int paragraph_length(const char *text)
{
	int length = bytes_within_limits(text);
	const char *space = length >= PARAGRAPH_BYTES ? memrchr(text + 1, ' ', length - 1) : NULL;
	return space ? (int)(space - text) : length;
}

static PangoLayout *create_pango(const struct typesetter *setter)
{
	const struct layout_spec *spec = setter->composer->spec;
	const struct style *style = &STYLES[setter->options.style];
	const char *family = spec->family;
	if (setter->options.style == STYLE_CODE)
		family = "monospace";
	else if (!family && style->display)
		family = "Inter Display";

	pango_context_set_base_dir(spec->fonts, setter->block->direction == DIRECTION_RTL
							? PANGO_DIRECTION_RTL
							: PANGO_DIRECTION_LTR);
	PangoLayout *pango = pango_layout_new(spec->fonts);
	g_autoptr(PangoFontDescription) font =
		fonts_describe(family, roundf(setter->size * 2) / 2, style->weight);
	/* In a list, any named family would win over a generic one. */
	if (family &&
	    g_strv_contains((const char *[]){"serif", "sans-serif", "monospace", NULL}, family))
		pango_font_description_set_family(font, family);
	pango_layout_set_font_description(pango, font);
	pango_layout_set_auto_dir(pango, FALSE);
	pango_layout_set_wrap(pango, PANGO_WRAP_WORD_CHAR);
	return pango;
}

static int width_at_size(struct typesetter setter)
{
	int width;
	setter.options.unbroken = true;
	setter.pango = create_pango(&setter);
	set_paragraph(&setter, (int)setter.block->text->len);
	pango_layout_get_pixel_size(setter.pango, &width, NULL);
	g_object_unref(setter.pango);
	return width + 1;
}

int typeset_width(struct composer *composer, const struct block *block)
{
	return width_at_size(
		(struct typesetter){composer,
				    block,
				    {block->style},
				    .size = STYLES[block->style].size * composer->layout->em});
}

/* No less than the widest word in the house font, or 0 if only Pango can tell. A figure may have
 * spaces in it. */
static float bound_least_ems(const struct composer *composer, const struct block *block)
{
	bool figure = strpbrk(block->text->str, G_CSET_DIGITS);
	float widest = 0, word = 0;
	if (composer->spec->family || block->tall_script || block->first ||
	    (figure && block->length > LONGEST_BOUNDED))
		return 0;
	for (const char *at = block->text->str; *at; at = g_utf8_next_char(at)) {
		if ((guchar)*at > 0xe2 ||
		    ((guchar)*at == 0xe2 && (guchar)at[1] > 0x82)) /* from U+20C0: symbols, emoji */
			return 0;
		bool wide = *at & 0x80 || strchr("MWmw@%", *at);
		word = *at == ' ' && !figure ? 0
					     : word + (wide                   ? 1.1f
						       : g_ascii_isupper(*at) ? 0.8f
									      : 0.68f);
		widest = fmaxf(widest, word);
	}
	return widest <= WIDEST_ADDRESS ? widest + 0.1f : 0;
}

float typeset_least_ems(struct composer *composer, const struct block *block, bool roughly)
{
	float em = composer->layout->em, scale = fminf(STYLES[block->style].size, 1), least = 0;
	float bound = roughly ? bound_least_ems(composer, block) : 0;
	if (bound > 0)
		return scale * bound;
	/* So much text is given a wide column anyway. */
	if (block->text->len > LONGEST_MEASURED)
		return fminf(0.6f * scale * block->longest_word, WIDEST_ADDRESS);

	struct typesetter setter = {composer, block, {block->style}, .size = scale * em};
	setter.pango = create_pango(&setter);
	pango_layout_set_wrap(setter.pango, PANGO_WRAP_WORD);
	set_paragraph(&setter, (int)block->text->len);
	for (GSList *node = pango_layout_get_lines_readonly(setter.pango); node;
	     node = node->next) {
		PangoLayoutLine *line = node->data;
		PangoRectangle logical;
		pango_layout_line_get_pixel_extents(line, NULL, &logical);
		float width = (float)(logical.width + 1) / em;
		least = fmaxf(least, line->length > LONGEST_REAL_WORD ? fminf(width, WIDEST_ADDRESS)
								      : width);
	}
	g_object_unref(setter.pango);
	return least;
}

/* A figure that is wider than the whole lane is set smaller. */
static void shrink_to_lane(struct typesetter *setter, int length)
{
	for (int width; keeps_figures(setter) && setter->size > 2;) {
		pango_layout_get_pixel_size(setter->pango, &width, NULL);
		if (width <= setter->lane.width + 1)
			return;
		setter->composer->layout->cramped = true;
		setter->size =
			fmaxf(2, setter->size * (float)setter->lane.width / (float)width - 0.25f);
		g_object_unref(setter->pango);
		setter->pango = create_pango(setter);
		set_paragraph(setter, length);
	}
}

struct setting typeset(struct composer *composer, const struct block *block, struct lane lane,
		       int top, struct text_options options)
{
	struct typesetter setter = {composer, block, options, lane, .bottom = top, .top = top};

	setter.size = size_to_fit(&setter);
	/* A title that has shrunk this far no longer stands out from its lead. */
	composer->layout->cramped |=
		options.style == STYLE_H1 && setter.size < 2.3f * composer->layout->em;
	if (options.unbroken && options.may_overflow)
		setter.size *= clampf((float)lane.width / width_at_size(setter), 0.25f, 1);
	setter.leading = setter.size * (STYLES[options.style].leading + 0.22f * block->tall_script);
	setter.pango = create_pango(&setter);
	while (setter.offset < (int)block->text->len && !compose_abandoned(composer)) {
		int length = paragraph_length(block->text->str + setter.offset);
		set_paragraph(&setter, length);
		shrink_to_lane(&setter, length);
		composer->layout->cramped |= composer->spec->em > 0 && breaks_a_word(&setter);
		balance_lines(&setter);
		for (GSList *line = pango_layout_get_lines_readonly(setter.pango); line;
		     line = line->next)
			add_line(&setter, line->data);
		setter.offset += length;
		char separator = block->text->str[setter.offset];
		setter.offset += separator == '\n' || separator == ' ';
	}
	g_object_unref(setter.pango);
	setter.setting.lines_height = (int)lroundf(setter.bottom) - top;
	setter.setting.height = MAX(setter.setting.lines_height, setter.ink_bottom - top);
	return setter.setting;
}

void typeset_in_disc(struct composer *composer, const struct block *sign, struct rect disc,
		     int link, enum shade fill, enum shade ink)
{
	struct piece *pill = compose_piece(composer, PIECE_PILL, disc, fill);
	pill->link = link;
	pill->hot_shade = fill == SHADE_PANEL ? SHADE_PALE_ACCENT : SHADE_ACCENT_INK;

	struct bookmark from = compose_bookmark(composer);
	typeset(composer, sign, (struct lane){0, disc.width}, 0,
		(struct text_options){sign->style, ALIGN_CENTER, true});
	for (unsigned i = from.piece; i < composer->layout->pieces->len; i++) {
		struct piece *piece = LAYOUT_ITEM(composer->layout, piece, i);
		piece->rect.x = disc.x + (disc.width - piece->rect.width) / 2;
		piece->rect.y = disc.y + (disc.height - piece->rect.height) / 2;
		piece->shade = piece->hot_shade = ink;
	}
	compose_target(composer, disc, link, true);
}
