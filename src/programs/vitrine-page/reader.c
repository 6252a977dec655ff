#include "programs/vitrine-page/reader.h"

#include <string.h>

#include "base/css.h"
#include "programs/vitrine-page/generated.h"
#include "programs/vitrine-page/labels.h"
#include "programs/vitrine-page/lists.h"
#include "programs/vitrine-page/omissions.h"
#include "programs/vitrine-page/pictures.h"
#include "programs/vitrine-page/rows.h"
#include "programs/vitrine-page/styling.h"

/* A <header> or <nav> that holds more than this is part of the page. */
enum { HEADER_CHARACTERS = 110, HEADER_LINKS = 10 };
/* And so is one this high, in a browser's pixels or in hundredths of its window. */
enum { HERO_HEIGHT = 240, HERO_PERCENT = 25 };

struct reader {
	struct scribe scribe;
	struct counters counters;
	struct bulk header;
	struct block *rows; /* the last table that was made of styled rows */
	bool lacks_sheet;
	bool too_deep;
};

static void read_node(struct reader *reader, const GumboNode *node, struct context context);

static const struct declared *css_of(struct reader *reader, const GumboElement *element)
{
	return styles_of(reader->scribe.styles, element, PSEUDO_NONE);
}

/* Where there can be no blocks but text. */
static bool is_flat(const struct reader *reader, const struct context *context)
{
	return scribe_in_header(&reader->scribe, context) || context->style == STYLE_BUTTON;
}

static void end_line(struct reader *reader, const struct context *context)
{
	if (context->style == STYLE_BUTTON)
		scribe_add_text(&reader->scribe, context, " ");
	else
		scribe_close_text(&reader->scribe);
}

/* Whether two elements with nothing between them would stand apart in a browser. With a sheet
 * missing, that is the safer thing to think of any that have classes. */
static bool stand_apart(struct reader *reader, const GumboElement *left, const GumboElement *right)
{
	return left && right &&
	       (row_gap(css_of(reader, left), true) || row_gap(css_of(reader, right), false) ||
		(reader->lacks_sheet && element_attribute(left, "class") &&
		 element_attribute(right, "class")));
}

static void read_cells(struct reader *reader, const GumboElement *element, struct context context,
		       int columns)
{
	struct scribe *scribe = &reader->scribe;
	bool grid = css_says(css_of(reader, element)->of[CSS_DISPLAY], "grid");
	scribe_close_text(scribe);
	if (!reader->rows || context.parent->last != reader->rows ||
	    reader->rows->columns != columns)
		reader->rows = scribe_add_block(scribe, &context, BLOCK_TABLE);
	struct block *table = reader->rows, *row = NULL;
	table->columns = columns;
	context.style = STYLE_CELL;
	context.alignment = ALIGN_START;
	for (unsigned i = 0, count = 0; i < element->children.length; i++) {
		const GumboElement *child = element_child(element, i);
		if (!child)
			continue;
		struct context cell = context;
		if (grid ? !element_is_hidden(scribe->styles, child)
			 : row_child_shows(scribe->styles, child)) {
			cell.parent = table;
			cell.parent = row = count++ % columns
						    ? row
						    : scribe_add_block(scribe, &cell, BLOCK_ROW);
			cell.parent = scribe_add_block(scribe, &cell, BLOCK_FLOW);
		} else if (row) {
			cell.parent = row->last;
		}
		read_node(reader, element_node(child), cell);
		scribe_close_text(scribe);
	}
}

static void read_children(struct reader *reader, const GumboElement *element,
			  struct context context)
{
	struct scribe *scribe = &reader->scribe;
	struct row row = row_of(scribe->styles, element);
	bool may_nest =
		!is_flat(reader, &context) && !style_is_heading(context.style) && !scribe->marker;
	if (may_nest && row.arrangement == ARRANGED_CELLS) {
		read_cells(reader, element, context, row.columns);
		return;
	}
	if (may_nest && row.arrangement == ARRANGED_ICON) {
		scribe_close_text(scribe);
		lists_open_with_icon(scribe, row.first, &context);
	}
	for (unsigned i = 0; i < element->children.length; i++) {
		if (row.arrangement == ARRANGED_STACKED)
			end_line(reader, &context);
		else if (i > 0 && context.style != STYLE_CODE && !(context.marks & MARK_CODE) &&
			 (row.arrangement || stand_apart(reader, element_child(element, i - 1),
							 element_child(element, i))))
			scribe_add_text(scribe, &context, " ");
		read_node(reader, element->children.data[i], context);
	}
	if (may_nest && row.arrangement == ARRANGED_ICON)
		scribe_close_text(scribe);
}

/* With what a style sheet puts around them. `before` may be NULL. */
static void read_content(struct reader *reader, const GumboElement *element, struct context context,
			 const char *before)
{
	scribe_add_text(&reader->scribe, &context, before ? before : "");
	read_children(reader, element, context);
	g_autofree char *after = generated_text(&reader->counters, reader->scribe.styles, element,
						PSEUDO_AFTER, context.depth);
	scribe_add_text(&reader->scribe, &context, after ? after : "");
}

/* Google Docs sends each link through a page of its own. */
static char *true_target(const char *target)
{
	static const char REDIRECT[] = "https://www.google.com/url?";
	g_autoptr(GHashTable) query =
		g_str_has_prefix(target, REDIRECT)
			? g_uri_parse_params(target + strlen(REDIRECT), -1, "&", 0, NULL)
			: NULL;
	const char *inner =
		query ? g_hash_table_lookup(query, "q") ?: g_hash_table_lookup(query, "url") : NULL;
	return g_strdup(inner && g_uri_peek_scheme(inner) && g_utf8_validate(inner, -1, NULL)
				? inner
				: target);
}

/* As a script's handles do. */
static bool leads_nowhere(const char *target)
{
	return !target || g_str_has_prefix(target, "#!") || g_str_has_prefix(target, "#/") ||
	       css_says(target, "#! #0 #_") ||
	       css_says(g_uri_peek_scheme(target), "javascript data");
}

static void read_link(struct reader *reader, const GumboElement *element, struct context context,
		      const char *before)
{
	struct scribe *scribe = &reader->scribe;
	const char *written = element_attribute(element, "href");
	g_autofree char *target = leads_nowhere(written) ? NULL : true_target(written);
	if (target)
		context.link = scribe_add_reference(scribe, element, REFERENCE_PAGE, target);
	bool area = element->tag == GUMBO_TAG_AREA && target;
	bool button = context.link != NO_REFERENCE && !is_flat(reader, &context) &&
		      (area || element_is_button(element));
	bool apart = button || scribe_in_header(scribe, &context);

	if (apart)
		scribe_close_text(scribe);
	if (button) {
		struct block *row = context.parent->last;
		context.parent = row && row->kind == BLOCK_BUTTONS
					 ? row
					 : scribe_add_block(scribe, &context, BLOCK_BUTTONS);
		context.style = STYLE_BUTTON;
	}
	read_content(reader, element, context,
		     area ? element_attribute(element, "alt") ?: element_attribute(element, "title") ?: target : before);
	if (apart)
		scribe_close_text(scribe);
}

/* A paragraph of several pictures, and nothing else. */
static bool is_gallery(struct reader *reader, const GumboElement *element)
{
	struct bulk bulk = {0};
	if (element->tag == GUMBO_TAG_P && element->children.length > 1)
		element_weigh(reader->scribe.styles, element, &bulk, 1);
	return bulk.pictures > 1 && bulk.characters == 0 && !bulk.prose;
}

static void read_columns(struct reader *reader, const GumboElement *element, struct context context)
{
	struct scribe *scribe = &reader->scribe;
	context.parent = scribe_add_block(scribe, &context, BLOCK_COLUMNS);
	context.parent->gallery = is_gallery(reader, element);
	for (unsigned i = 0; i < element->children.length; i++) {
		const GumboNode *child = element->children.data[i];
		if (child->type == GUMBO_NODE_WHITESPACE || child->type == GUMBO_NODE_COMMENT)
			continue;
		struct context column = context;
		column.parent = scribe_add_block(scribe, &context, BLOCK_FLOW);
		read_node(reader, child, column);
		scribe_close_text(scribe);
	}
}

/* The title that opens a page, which is no name for a bar. */
static bool is_hero(const GumboElement *element, const struct declared *css, const struct bulk *own)
{
	const char *height = css->of[CSS_MIN_HEIGHT] ?: css->of[CSS_HEIGHT] ?: "";
	bool tall = css_length(height) >= HERO_HEIGHT ||
		    (strstr(height, "vh") && g_ascii_strtod(height, NULL) >= HERO_PERCENT);
	return element->tag == GUMBO_TAG_HEADER &&
	       (tall || css_says(element_attribute(element, "class"), "hero jumbotron") ||
		css_says(element_attribute(element, "id"), "hero") ||
		(own->headings > 0 &&
		 (own->links == own->buttons || own->headings + own->paragraphs > 1)));
}

/* Whether the element can join the fixed header. Only what stands ahead of the content may. */
static bool joins_header(struct reader *reader, const GumboElement *element,
			 const struct context *context)
{
	if (context->in_content || context->parent != reader->scribe.document->body ||
	    (context->parent->last != context->parent->first && !context->in_hero) ||
	    css_says(element_attribute(element, "role"), "doc-toc"))
		return false;
	struct bulk own = {0}, *all = &reader->header;
	element_weigh(reader->scribe.styles, element, &own, HEADER_CHARACTERS + 1);
	if (own.prose || is_hero(element, css_of(reader, element), &own) ||
	    all->pictures + own.pictures > 1 ||
	    all->characters + own.characters > HEADER_CHARACTERS ||
	    all->links + own.links > HEADER_LINKS)
		return false;
	all->pictures += own.pictures;
	all->characters += own.characters;
	all->links += own.links;
	return true;
}

/* The title that a Markdown callout begins with, or NULL. */
static const GumboElement *callout_title(const GumboElement *element)
{
	const GumboNode *node = element_node(element);
	for (int i = 0; i < 3 && node && element->tag == GUMBO_TAG_BLOCKQUOTE; i++)
		if ((node = node_after(node, element)) && node->type == GUMBO_NODE_ELEMENT &&
		    element_is(&node->v.element, "callout-title"))
			return &node->v.element;
	return NULL;
}

static void open_quote(struct reader *reader, const GumboElement *element, struct context *context)
{
	const GumboElement *title = callout_title(element);
	bool callout = title || css_says(element_attribute(element, "class"), "callout admonition");
	if (!callout && element->tag != GUMBO_TAG_BLOCKQUOTE)
		return;
	context->parent = scribe_add_block(&reader->scribe, context, BLOCK_QUOTE);
	if (!callout)
		return;
	context->style = STYLE_BODY;
	context->parent->callout = true;
	context->parent->wash = scribe_color(&reader->scribe,
					     title ? css_of(reader, title)->of[CSS_COLOR]
						   : css_of(reader, element)->of[CSS_BACKGROUND],
					     0);
}

static void open_cell(struct reader *reader, const GumboElement *element, struct context *context)
{
	const char *shading = css_of(reader, element)->of[CSS_BACKGROUND]
				      ?: element_attribute(element, "bgcolor");
	context->cell_wash = scribe_color(&reader->scribe, shading, context->cell_wash);
	context->parent = scribe_add_block(&reader->scribe, context,
					   element->tag == GUMBO_TAG_TR ? BLOCK_ROW : BLOCK_FLOW);
	if (element->tag == GUMBO_TAG_TR)
		return;
	context->parent->columns = element_number(element, "colspan", 1, 1, MAX_CELL_SPAN);
	context->parent->rows = element_number(element, "rowspan", 1, 1, MAX_CELL_SPAN);
	context->parent->wash = context->cell_wash;
	context->cell_wash = 0;
}

static void read_block(struct reader *reader, const GumboElement *element, struct context context,
		       const char *before)
{
	struct scribe *scribe = &reader->scribe;
	struct numbering numbering;

	switch (element->tag) {
	case GUMBO_TAG_HR:
		scribe_add_block(scribe, &context, BLOCK_RULE);
		return;
	case GUMBO_TAG_LI:
	case GUMBO_TAG_DD:
		/* One that is laid out as a row or a cell has no marker. */
		if (row_of(scribe->styles, element).arrangement < ARRANGED_CELLS &&
		    (context.parent->kind != BLOCK_FLOW || !context.numbering) &&
		    lists_open_item(scribe, element, &context, before))
			before = NULL;
		read_content(reader, element, context, before);
		return;
	case GUMBO_TAG_P:
		if (!scribe->marker && lists_open_paragraph(scribe, element, &context)) {
			read_content(reader, element, context, before);
			return;
		}
		break;
	case GUMBO_TAG_HEADER:
	case GUMBO_TAG_NAV:
		if (joins_header(reader, element, &context)) {
			context.parent = scribe->document->header;
			context.style = STYLE_MENU;
		}
		context.in_hero |=
			element->tag == GUMBO_TAG_HEADER && !scribe->document->body->first;
		break;
	case GUMBO_TAG_ARTICLE:
	case GUMBO_TAG_ASIDE:
	case GUMBO_TAG_FOOTER:
	case GUMBO_TAG_MAIN:
	case GUMBO_TAG_SECTION:
		context.in_content = true;
		open_quote(reader, element, &context);
		break;
	case GUMBO_TAG_MENU:
	case GUMBO_TAG_OL:
	case GUMBO_TAG_UL:
		lists_open(scribe, element, &context, &numbering);
		break;
	case GUMBO_TAG_TABLE:
		context.parent = scribe_add_block(scribe, &context, BLOCK_TABLE);
		break;
	case GUMBO_TAG_TR:
	case GUMBO_TAG_TD:
	case GUMBO_TAG_TH:
		open_cell(reader, element, &context);
		break;
	default:
		open_quote(reader, element, &context);
	}
	if (!scribe_in_header(scribe, &context) &&
	    (element_is(element, "columns") || element_is(element, "column-list") ||
	     is_gallery(reader, element)))
		read_columns(reader, element, context);
	else
		read_content(reader, element, context, before);
}

static void read_inline(struct reader *reader, const GumboElement *element, struct context context,
			const char *before)
{
	struct scribe *scribe = &reader->scribe;
	if (pictures_can_read(element)) {
		if (!scribe->marker)
			pictures_read(scribe, element, context);
	} else if (element->tag == GUMBO_TAG_A || element->tag == GUMBO_TAG_BUTTON ||
		   element->tag == GUMBO_TAG_AREA) {
		read_link(reader, element, context, before);
	} else if (element->tag == GUMBO_TAG_BR) {
		if (scribe->open)
			g_string_append_c(scribe->open->text, '\n');
	} else if (element->tag == GUMBO_TAG_Q) {
		scribe_add_text(scribe, &context, "“");
		read_children(reader, element, context);
		scribe_add_text(scribe, &context, "”");
	} else if (element_box(element) || element_is_gap(element, css_of(reader, element))) {
		scribe_add_text(scribe, &context, element_box(element) ?: "");
		scribe_add_text(scribe, &context, " ");
	} else {
		read_content(reader, element, context, before);
	}
}

/* The page's own colours give way to the show's, and only what differs from them is kept. */
static void take_look(struct reader *reader, const GumboElement *element, struct context *context,
		      bool breaks)
{
	struct scribe *scribe = &reader->scribe;
	const struct declared *css = css_of(reader, element);
	const char *language = element_attribute(element, "lang"),
		   *lines = css->of[CSS_WHITE_SPACE];
	bool whole_page = element->tag == GUMBO_TAG_HTML || element->tag == GUMBO_TAG_BODY;

	if (language && strlen(language) < 16)
		context->language = g_intern_string(language);
	context->marks = element_marks(element, css, context->marks);
	context->font_size = css_length(css->of[CSS_FONT_SIZE]) ?: context->font_size;
	context->keeps_lines = lines ? css_says(lines, "pre pre-wrap pre-line break-spaces")
				     : context->keeps_lines;
	context->in_card |= breaks && context->link != NO_REFERENCE;
	if (breaks || whole_page) {
		context->direction = element_direction(element, css, context->direction);
		context->alignment =
			element_alignment(element, css, context->direction, context->alignment);
	}
	if (!is_flat(reader, context))
		context->style = element_style(element, context->style);
	if (whole_page) {
		scribe->body_size = context->font_size;
		return;
	}
	const char *color =
		element->tag == GUMBO_TAG_FONT ? element_attribute(element, "color") : NULL;
	context->ink = scribe_color(scribe, css->of[CSS_COLOR] ?: color, context->ink);
	if (!breaks && !element_is_tabular(element) && element->tag != GUMBO_TAG_A &&
	    element->tag != GUMBO_TAG_BUTTON && context->style != STYLE_CODE &&
	    !css_says(css->of[CSS_DISPLAY], "contents"))
		context->wash = scribe_color(scribe, css->of[CSS_BACKGROUND], 0) ?: context->wash;
}

static bool is_made_a_block(const struct declared *css)
{
	return css_says(css->of[CSS_DISPLAY],
			"block flex grid list-item table table-row flow-root") &&
	       !css_says(css->of[CSS_FLOAT], "left right");
}

static void read_element(struct reader *reader, const GumboElement *element, struct context context)
{
	struct scribe *scribe = &reader->scribe;
	const struct declared *css = css_of(reader, element);
	bool block = element_breaks(element) && !element_box(element);
	bool breaks = block || (is_made_a_block(css) && !pictures_can_read(element));
	const struct context outer = context;

	if (breaks)
		end_line(reader, &outer);
	else if (row_gap(css, false) == GAP_WIDE && context.style != STYLE_CODE)
		scribe_add_text(scribe, &outer, " ");
	scribe_add_anchors(scribe, element);
	take_look(reader, element, &context, breaks);
	counters_step(&reader->counters, css, context.depth);
	g_autofree char *before = generated_text(&reader->counters, scribe->styles, element,
						 PSEUDO_BEFORE, context.depth);

	if (block && !is_flat(reader, &outer) && !scribe->marker)
		read_block(reader, element, context, before);
	else
		read_inline(reader, element, context, before);
	if (breaks)
		end_line(reader, &outer);
	else if (row_gap(css, true) == GAP_WIDE && context.style != STYLE_CODE)
		scribe_add_text(scribe, &outer, " ");
}

/* Word keeps a paragraph open with a no-break space, where it was only meant as a gap. */
static bool is_blank_paragraph(struct reader *reader, const GumboElement *element)
{
	return element->tag == GUMBO_TAG_P &&
	       g_str_has_prefix(element_attribute(element, "class") ?: "", "Mso") &&
	       !row_child_shows(reader->scribe.styles, element);
}

/* A link to something within is not broken. */
static void pass_over(struct scribe *scribe, const GumboElement *element)
{
	for (const GumboNode *node = element_node(element); node;
	     node = node_after(node, element)) {
		if (node->type != GUMBO_NODE_ELEMENT)
			continue;
		scribe_add_anchors(scribe, &node->v.element);
		omissions_note_redirection(scribe, &node->v.element);
		if (scribe->marker == &node->v.element)
			scribe->marker = NULL;
	}
}

static bool too_long(const struct scribe *scribe)
{
	return scribe->document->blocks->len > MAX_PAGE_BLOCKS ||
	       scribe->text_bytes > MAX_TEXT_BYTES;
}

static void read_node(struct reader *reader, const GumboNode *node, struct context context)
{
	struct scribe *scribe = &reader->scribe;
	const GumboElement *element = &node->v.element;
	reader->too_deep |= ++context.depth > MAX_PAGE_NESTING;
	if (reader->too_deep || too_long(scribe))
		return;
	if (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE)
		scribe_add_text(scribe, &context, node->v.text.text);
	if (node->type != GUMBO_NODE_ELEMENT)
		return;
	if (element == scribe->marker || element_is_hidden(scribe->styles, element) ||
	    is_blank_paragraph(reader, element) || omissions_note(scribe, element, &context))
		pass_over(scribe, element);
	else
		read_element(reader, element, context);
}

static void read_page(struct reader *reader, enum document_part part, const struct sheet *sheets)
{
	struct scribe *scribe = &reader->scribe;
	struct document *document = scribe->document;
	const GumboNode *root = markup_root(scribe->markup);
	reader->lacks_sheet = sheets_gather(scribe, sheets);
	read_node(reader, root,
		  (struct context){
			  .parent = part == DOCUMENT_HEADER ? document->header : document->body,
			  .style = part == DOCUMENT_HEADER ? STYLE_MENU : STYLE_BODY,
			  .language = g_intern_string(markup_language(scribe->markup)),
			  .link = NO_REFERENCE,
		  });
	scribe_close_text(scribe);
	if (styles_are_spent(scribe->styles))
		scribe_omit(scribe, NULL,
			    "the page has too many style rules, and some are not applied");
	if (markup_is_blanked(scribe->markup))
		scribe_omit(
			scribe, NULL,
			"the page's drawings and formulas are left out, since the HTML around them is too tangled to read; look for tags that are not closed");
	labels_link(document);
	if (!markup_is_markdown(scribe->markup))
		document->styling = styling_judge(root);
}

GByteArray *reader_flatten(struct markup *markup, enum document_part part,
			   const struct sheet *sheets, struct error *error)
{
	struct reader reader = {0};
	scribe_init(&reader.scribe, markup);
	read_page(&reader, part, sheets);

	g_autoptr(GByteArray) flat = flat_write(reader.scribe.document);
	if (reader.too_deep)
		error_set(error, PAGE_TOO_DEEP);
	else if (too_long(&reader.scribe))
		error_set(error, "the page has more than %d MB of text or %d blocks; split it",
			  MAX_TEXT_BYTES >> 20, MAX_PAGE_BLOCKS);
	else if (flat->len > MAX_FLAT_BYTES)
		error_set(error, PAGE_TOO_FULL);
	bool fits = !reader.too_deep && !too_long(&reader.scribe) && flat->len <= MAX_FLAT_BYTES;
	scribe_finish(&reader.scribe);
	return fits ? g_steal_pointer(&flat) : NULL;
}
