#include "programs/vitrine-page/reader.h"

#include <string.h>

#include "base/text.h"
#include "programs/vitrine-page/elements.h"
#include "programs/vitrine-page/labels.h"
#include "programs/vitrine-page/styling.h"

enum {
	MAX_TEXT_BYTES = 1 << 20,
	/* A <header> or <nav> that holds more than this is part of the page. */
	HEADER_CHARACTERS = 110,
	HEADER_LINKS = 10,
};

/* What an element hands down to its children. */
struct context {
	struct block *parent;
	enum text_style style;
	enum direction direction;
	enum alignment alignment;
	const char *language;
	unsigned marks;
	int link;
	int depth, list_depth;
	int *item_number; /* of the next item, within a numbered list */
	bool in_card;
	bool in_content; /* where a <header> heads only an article */
};

struct reader {
	struct markup *markup;
	struct document *document;
	struct block *open; /* the block that text is going into, if any */
	GHashTable *slug_counts;
	struct bulk header;
	size_t text_bytes;
	bool after_title; /* a top heading was the last block */
	bool too_deep;
};

static void read_node(struct reader *reader, const GumboNode *node, struct context context);

static bool in_header(const struct reader *reader, const struct context *context)
{
	return context->parent == reader->document->header;
}

static struct block *add_block(struct reader *reader, const struct context *context,
			       enum block_kind kind)
{
	struct block *block = document_add_block(reader->document, context->parent, kind);
	block->direction = context->direction;
	block->alignment = context->alignment;
	block->language = context->language;
	block->link = context->link;
	block->in_card = context->in_card;
	reader->after_title = false;
	return block;
}

static void add_anchor(struct reader *reader, const char *name, int block)
{
	g_autofree char *key = name ? text_fold(name) : NULL;
	if (key && !g_hash_table_contains(reader->document->anchors, key))
		g_hash_table_insert(reader->document->anchors, g_steal_pointer(&key),
				    GINT_TO_POINTER(block));
}

/* "Opening hours" answers to #opening-hours, and a second such heading to #opening-hours-1. */
static void add_heading_anchor(struct reader *reader, const struct block *heading)
{
	g_autofree char *text = text_fold(heading->text->str);
	g_autoptr(GString) slug = g_string_new(NULL);
	for (const char *at = text; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);
		if (c == ' ' || c == '-' || c == '_' || g_unichar_isalnum(c) || g_unichar_ismark(c))
			g_string_append_unichar(slug, c == ' ' ? '-' : c);
	}
	int seen = GPOINTER_TO_INT(g_hash_table_lookup(reader->slug_counts, slug->str));
	g_hash_table_insert(reader->slug_counts, g_strdup(slug->str), GINT_TO_POINTER(seen + 1));
	if (seen)
		g_string_append_printf(slug, "-%d", seen);
	add_anchor(reader, slug->str, heading->index);
}

static void close_text(struct reader *reader)
{
	struct block *block = g_steal_pointer(&reader->open);
	if (!block)
		return;
	while (block->text->len > 0 && g_ascii_isspace(block->text->str[block->text->len - 1]))
		g_string_truncate(block->text, block->text->len - 1);
	if (style_is_heading(block->style))
		add_heading_anchor(reader, block);
	reader->after_title = block->style == STYLE_H1;
	if (block->style == STYLE_LEAD && g_utf8_strlen(block->text->str, -1) > 280)
		block->style = STYLE_BODY;
}

static void open_text(struct reader *reader, const struct context *context)
{
	bool leads = reader->after_title && context->style == STYLE_BODY;
	reader->open = add_block(reader, context, BLOCK_TEXT);
	reader->open->style = leads ? STYLE_LEAD : context->style;
}

static void add_text(struct reader *reader, const struct context *context, const char *text)
{
	bool verbatim = context->style == STYLE_CODE;
	if (!reader->open && !verbatim)
		text += strspn(text, " \t\n\r\f");
	if (!*text)
		return;
	if (!reader->open)
		open_text(reader, context);

	GString *all = reader->open->text;
	GArray *spans = reader->open->spans;
	struct span span = {(int)all->len, context->marks, context->link};
	for (; *text; text++) {
		if (verbatim || !g_ascii_isspace(*text))
			g_string_append_c(all, *text);
		else if (all->len > 0 && !g_ascii_isspace(all->str[all->len - 1]))
			g_string_append_c(all, ' ');
	}
	reader->text_bytes += all->len - span.start;
	const struct span *last =
		spans->len ? &g_array_index(spans, struct span, spans->len - 1) : NULL;
	if ((int)all->len > span.start &&
	    (!last || last->marks != span.marks || last->link != span.link))
		g_array_append_val(spans, span);
}

static void read_children(struct reader *reader, const GumboElement *element,
			  struct context context)
{
	for (unsigned i = 0; i < element->children.length; i++)
		read_node(reader, element->children.data[i], context);
}

static int add_reference(struct reader *reader, const GumboElement *element,
			 enum reference_kind kind, const char *written)
{
	int index = document_add_reference(reader->document, kind, written);
	struct reference *reference = document_reference(reader->document, index);
	if (reference->kind != REFERENCE_OUTSIDE)
		reference->line = markup_line(reader->markup, element, written);
	reference->muted = element_attribute(element, "muted") != NULL;
	return index;
}

static void read_media(struct reader *reader, const GumboElement *element, struct context context)
{
	const char *alt = element_attribute(element, "alt");
	const char *title = element_attribute(element, "title");
	if (context.style == STYLE_BUTTON) {
		add_text(reader, &context, alt ? alt : "");
		return;
	}
	close_text(reader);
	struct block *block = add_block(reader, &context, BLOCK_MEDIA);
	block->media = add_reference(
		reader, element, element->tag == GUMBO_TAG_IMG ? REFERENCE_PICTURE : REFERENCE_CLIP,
		element_source(element));
	block->asked_width = element_number(element, "width", 0, 1, MAX_ASKED_WIDTH);
	block->breadth = element_is(element, "full")   ? BREADTH_FULL
			 : element_is(element, "wide") ? BREADTH_WIDE
						       : BREADTH_COLUMN;
	if (in_header(reader, &context)) {
		title = NULL;
	} else {
		context.style = STYLE_CAPTION;
	}
	if (alt) {
		struct context apart = context;
		apart.parent = NULL;
		add_text(reader, &apart, alt);
		block->label = reader->open;
		close_text(reader);
	}
	if (title && g_ascii_strcasecmp(title, "full") != 0 &&
	    g_ascii_strcasecmp(title, "wide") != 0) {
		context.link = NO_REFERENCE;
		add_text(reader, &context, title);
		close_text(reader);
	}
}

static void read_button(struct reader *reader, const GumboElement *element, struct context context)
{
	close_text(reader);
	struct block *row = context.parent->last;
	if (!row || row->kind != BLOCK_BUTTONS)
		row = add_block(reader, &context, BLOCK_BUTTONS);
	context.parent = row;
	context.style = STYLE_BUTTON;
	read_children(reader, element, context);
	close_text(reader);
}

static void read_link(struct reader *reader, const GumboElement *element, struct context context)
{
	const char *target = element_attribute(element, "href");
	if (target && g_strcmp0(g_uri_peek_scheme(target), "javascript") != 0 &&
	    g_strcmp0(g_uri_peek_scheme(target), "data") != 0)
		context.link = add_reference(reader, element, REFERENCE_PAGE, target);

	if (in_header(reader, &context)) {
		close_text(reader);
		read_children(reader, element, context);
		close_text(reader);
	} else if (context.link != NO_REFERENCE && context.style != STYLE_BUTTON &&
		   (element->tag == GUMBO_TAG_BUTTON || element_is(element, "button") ||
		    element_is(element, "btn"))) {
		read_button(reader, element, context);
	} else {
		read_children(reader, element, context);
	}
}

static void read_columns(struct reader *reader, const GumboElement *element, struct context context)
{
	context.parent = add_block(reader, &context, BLOCK_COLUMNS);
	context.parent->gallery = element_is_gallery(element);
	for (unsigned i = 0; i < element->children.length; i++) {
		const GumboNode *child = element->children.data[i];
		if (child->type == GUMBO_NODE_WHITESPACE || child->type == GUMBO_NODE_COMMENT)
			continue;
		struct context column = context;
		column.parent = add_block(reader, &context, BLOCK_FLOW);
		read_node(reader, child, column);
		close_text(reader);
	}
}

static void read_item(struct reader *reader, const GumboElement *element, struct context context)
{
	char marker[24];
	if (context.item_number) {
		int number = element_number(element, "value", *context.item_number, 0, 999999999);
		g_snprintf(marker, sizeof marker, "%d.", number);
		*context.item_number = number + 1;
	} else {
		g_strlcpy(marker, context.list_depth % 2 ? "•" : "–", sizeof marker);
	}
	context.parent = add_block(reader, &context, BLOCK_ITEM);
	if (element->tag == GUMBO_TAG_LI && !element_is(element, "task-list-item")) {
		context.parent->label = document_add_text(reader->document, NULL, STYLE_MARKER,
							  marker, NO_REFERENCE);
		context.parent->label->direction = DIRECTION_AUTO;
	}
	context.item_number = NULL;
	read_children(reader, element, context);
}

/* Whether the element can join the fixed header. Only what stands ahead of the content may. */
static bool joins_header(struct reader *reader, const GumboElement *element,
			 const struct context *context)
{
	if (context->in_content || context->parent != reader->document->body ||
	    context->parent->last != context->parent->first)
		return false;
	struct bulk bulk = reader->header;
	element_weigh(element, &bulk);
	if (bulk.prose || bulk.pictures > 1 || bulk.characters > HEADER_CHARACTERS ||
	    bulk.links > HEADER_LINKS)
		return false;
	reader->header = bulk;
	return true;
}

static void read_block(struct reader *reader, const GumboElement *element, struct context context)
{
	int item_number = element_number(element, "start", 1, 0, 999999999);

	switch (element->tag) {
	case GUMBO_TAG_HR:
		add_block(reader, &context, BLOCK_RULE);
		return;
	case GUMBO_TAG_LI:
	case GUMBO_TAG_DD:
		read_item(reader, element, context);
		return;
	case GUMBO_TAG_HEADER:
	case GUMBO_TAG_NAV:
		if (joins_header(reader, element, &context)) {
			context.parent = reader->document->header;
			context.style = STYLE_MENU;
		}
		break;
	case GUMBO_TAG_ARTICLE:
	case GUMBO_TAG_ASIDE:
	case GUMBO_TAG_FOOTER:
	case GUMBO_TAG_MAIN:
	case GUMBO_TAG_SECTION:
		context.in_content = true;
		break;
	case GUMBO_TAG_BLOCKQUOTE:
		context.parent = add_block(reader, &context, BLOCK_QUOTE);
		break;
	case GUMBO_TAG_MENU:
	case GUMBO_TAG_OL:
	case GUMBO_TAG_UL:
		context.parent = add_block(reader, &context, BLOCK_LIST);
		context.item_number = element->tag == GUMBO_TAG_OL ? &item_number : NULL;
		context.list_depth++;
		break;
	case GUMBO_TAG_TABLE:
		context.parent = add_block(reader, &context, BLOCK_TABLE);
		break;
	case GUMBO_TAG_TR:
		context.parent = add_block(reader, &context, BLOCK_ROW);
		break;
	case GUMBO_TAG_TD:
	case GUMBO_TAG_TH:
		context.parent = add_block(reader, &context, BLOCK_FLOW);
		context.parent->columns = element_number(element, "colspan", 1, 1, MAX_CELL_SPAN);
		context.parent->rows = element_number(element, "rowspan", 1, 1, MAX_CELL_SPAN);
		break;
	default:
		break;
	}
	if (!in_header(reader, &context) &&
	    (element_is(element, "columns") || element_is_gallery(element)))
		read_columns(reader, element, context);
	else
		read_children(reader, element, context);
}

static void read_inline(struct reader *reader, const GumboElement *element, struct context context)
{
	switch (element->tag) {
	case GUMBO_TAG_A:
	case GUMBO_TAG_BUTTON:
		read_link(reader, element, context);
		break;
	case GUMBO_TAG_IMG:
	case GUMBO_TAG_VIDEO:
		read_media(reader, element, context);
		break;
	case GUMBO_TAG_BR:
		if (reader->open)
			g_string_append_c(reader->open->text, '\n');
		break;
	case GUMBO_TAG_INPUT:
		if (g_strcmp0(element_attribute(element, "type"), "checkbox") == 0)
			add_text(reader, &context,
				 element_attribute(element, "checked") ? "☑ " : "☐ ");
		break;
	case GUMBO_TAG_Q:
		add_text(reader, &context, "“");
		read_children(reader, element, context);
		add_text(reader, &context, "”");
		break;
	default:
		read_children(reader, element, context);
	}
}

static void read_element(struct reader *reader, const GumboElement *element, struct context context)
{
	const char *language = element_attribute(element, "lang");
	bool breaks = element_breaks(element);
	bool flat = in_header(reader, &context) || context.style == STYLE_BUTTON;

	if (breaks && context.style == STYLE_BUTTON)
		add_text(reader, &context, " ");
	else if (breaks)
		close_text(reader);

	int here = reader->open ? reader->open->index : (int)reader->document->blocks->len;
	add_anchor(reader, element_attribute(element, "id"), here);
	if (element->tag == GUMBO_TAG_A)
		add_anchor(reader, element_attribute(element, "name"), here);

	if (language && strlen(language) < 16)
		context.language = g_intern_string(language);
	context.marks |= element_marks(element);
	context.in_card |= breaks && context.link != NO_REFERENCE;
	if (breaks || element->tag == GUMBO_TAG_HTML || element->tag == GUMBO_TAG_BODY) {
		context.direction = element_direction(element, context.direction);
		context.alignment = element_alignment(element, context.alignment);
	}
	if (!flat)
		context.style = element_style(element, context.style);

	if (breaks && !flat)
		read_block(reader, element, context);
	else
		read_inline(reader, element, context);
	if (breaks && context.style != STYLE_BUTTON)
		close_text(reader);
}

static bool too_long(const struct reader *reader)
{
	return reader->document->blocks->len > MAX_PAGE_BLOCKS ||
	       reader->text_bytes > MAX_TEXT_BYTES;
}

static void read_node(struct reader *reader, const GumboNode *node, struct context context)
{
	reader->too_deep |= ++context.depth > MAX_PAGE_NESTING;
	if (reader->too_deep || too_long(reader))
		return;
	if (node->type == GUMBO_NODE_ELEMENT) {
		if (element_is_drawing(&node->v.element))
			add_text(reader, &context, " ");
		else if (!element_is_hidden(&node->v.element))
			read_element(reader, &node->v.element, context);
	} else if (node->type == GUMBO_NODE_TEXT || node->type == GUMBO_NODE_WHITESPACE) {
		add_text(reader, &context, node->v.text.text);
	}
}

GByteArray *reader_flatten(struct markup *markup, enum document_part part, struct error *error)
{
	g_autoptr(GHashTable) slugs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	struct document *document = document_create("");
	struct reader reader = {markup, document, .slug_counts = slugs};
	read_node(&reader, markup_root(markup),
		  (struct context){
			  .parent = part == DOCUMENT_HEADER ? document->header : document->body,
			  .style = part == DOCUMENT_HEADER ? STYLE_MENU : STYLE_BODY,
			  .language = g_intern_string(markup_language(markup)),
			  .link = NO_REFERENCE,
		  });
	close_text(&reader);
	labels_link(document);
	document->styling = styling_judge(markup_root(markup));

	g_autoptr(GByteArray) flat = flat_write(document);
	if (reader.too_deep)
		error_set(error, PAGE_TOO_DEEP);
	else if (too_long(&reader))
		error_set(error, "the page has more than %d MB of text or %d blocks; split it",
			  MAX_TEXT_BYTES >> 20, MAX_PAGE_BLOCKS);
	else if (flat->len > MAX_FLAT_BYTES)
		error_set(error, PAGE_TOO_FULL);
	bool fits = !reader.too_deep && !too_long(&reader) && flat->len <= MAX_FLAT_BYTES;
	document_destroy(document);
	return fits ? g_steal_pointer(&flat) : NULL;
}
