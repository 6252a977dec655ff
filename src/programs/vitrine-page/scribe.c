#include "programs/vitrine-page/scribe.h"

#include <string.h>

#include "base/css.h"
#include "base/text.h"

enum { MOST_OMISSIONS = 200, MOST_ATTACHED = 24 << 20, LONGEST_TITLE = 150, TITLE_SIZE = 24 };

static GHashTable *create_table(void)
{
	return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void scribe_init(struct scribe *scribe, struct markup *markup)
{
	*scribe = (struct scribe){markup,
				  styles_create(),
				  document_create(""),
				  .slug_counts = create_table(),
				  .colors = create_table(),
				  .attachments = create_table(),
				  .titled = markup_is_markdown(markup)};
}

void scribe_finish(struct scribe *scribe)
{
	g_hash_table_unref(scribe->slug_counts);
	g_hash_table_unref(scribe->colors);
	g_hash_table_unref(scribe->attachments);
	g_clear_pointer(&scribe->shapes, g_hash_table_unref);
	document_destroy(scribe->document);
	styles_destroy(scribe->styles);
}

bool scribe_in_header(const struct scribe *scribe, const struct context *context)
{
	return context->parent == scribe->document->header;
}

struct block *scribe_add_block(struct scribe *scribe, const struct context *context,
			       enum block_kind kind)
{
	struct block *block = document_add_block(scribe->document, context->parent, kind);
	block->direction = context->direction;
	block->alignment = context->alignment;
	block->language = context->language;
	block->link = context->link;
	block->in_card = context->in_card;
	scribe->after_title = false;
	return block;
}

static void add_anchor(struct scribe *scribe, const char *name, int block)
{
	g_autofree char *key = name ? text_fold(name) : NULL;
	if (key && !g_hash_table_contains(scribe->document->anchors, key))
		g_hash_table_insert(scribe->document->anchors, g_steal_pointer(&key),
				    GINT_TO_POINTER(block));
}

void scribe_add_anchors(struct scribe *scribe, const GumboElement *element)
{
	int here = scribe->open ? scribe->open->index : (int)scribe->document->blocks->len;
	add_anchor(scribe, element_attribute(element, "id"), here);
	if (element->tag == GUMBO_TAG_A)
		add_anchor(scribe, element_attribute(element, "name"), here);
}

/* "Opening hours" answers to #opening-hours, and a second such heading to #opening-hours-1. A wiki
 * link gives its very words. */
static void add_heading_anchor(struct scribe *scribe, const struct block *heading)
{
	g_autofree char *text = text_fold(heading->text->str);
	g_autoptr(GString) slug = g_string_new(NULL);
	for (const char *at = text; *at; at = g_utf8_next_char(at)) {
		gunichar c = g_utf8_get_char(at);
		if (c == ' ' || c == '-' || c == '_' || g_unichar_isalnum(c) || g_unichar_ismark(c))
			g_string_append_unichar(slug, c == ' ' ? '-' : c);
	}
	int seen = GPOINTER_TO_INT(g_hash_table_lookup(scribe->slug_counts, slug->str));
	g_hash_table_insert(scribe->slug_counts, g_strdup(slug->str), GINT_TO_POINTER(seen + 1));
	if (seen)
		g_string_append_printf(slug, "-%d", seen);
	add_anchor(scribe, slug->str, heading->index);
	if (markup_is_markdown(scribe->markup))
		add_anchor(scribe, text, heading->index);
}

void scribe_close_text(struct scribe *scribe)
{
	struct block *block = g_steal_pointer(&scribe->open);
	if (!block)
		return;
	while (block->text->len > 0 && g_ascii_isspace(block->text->str[block->text->len - 1]))
		g_string_truncate(block->text, block->text->len - 1);
	if (block->style == STYLE_TITLE)
		block->style = block->text->len <= LONGEST_TITLE ? STYLE_H1 : STYLE_BODY;
	if (style_is_heading(block->style))
		add_heading_anchor(scribe, block);
	scribe->after_title = block->style == STYLE_H1;
	if (block->style == STYLE_LEAD && g_utf8_strlen(block->text->str, -1) > 280)
		block->style = STYLE_BODY;
}

static void open_text(struct scribe *scribe, const struct context *context)
{
	bool leads = scribe->after_title && context->style == STYLE_BODY;
	/* A word processor's title is only a first paragraph in large type. */
	bool may_be_title = !scribe->titled && context->style == STYLE_BODY &&
			    context->parent == scribe->document->body &&
			    context->font_size >= MAX(TITLE_SIZE, 1.4f * scribe->body_size);
	scribe->titled |= context->parent && !scribe_in_header(scribe, context);
	scribe->open = scribe_add_block(scribe, context, BLOCK_TEXT);
	scribe->open->style = may_be_title ? STYLE_TITLE : leads ? STYLE_LEAD : context->style;
}

static void append(struct scribe *scribe, const struct context *context, const char *text,
		   int picture)
{
	GString *all = scribe->open->text;
	GArray *spans = scribe->open->spans;
	/* Links, buttons and the bar are in the show's colours. */
	bool own_colors = context->link == NO_REFERENCE && !scribe_in_header(scribe, context);
	struct span span = {(int)all->len, context->marks,
			    context->link, own_colors ? context->ink : 0,
			    context->wash, picture};
	size_t length = all->len;
	char *end = g_string_set_size(all, length + strlen(text))->str + length;
	bool verbatim = context->style == STYLE_CODE;
	for (; *text; text++) {
		if (verbatim || !g_ascii_isspace(*text) || (*text == '\n' && context->keeps_lines))
			*end++ = *text;
		else if (end > all->str && !g_ascii_isspace(end[-1]))
			*end++ = ' ';
	}
	g_string_truncate(all, end - all->str);
	scribe->text_bytes += all->len - span.start;
	struct span last =
		spans->len ? g_array_index(spans, struct span, spans->len - 1) : (struct span){0};
	last.start = span.start;
	if ((int)all->len > span.start &&
	    (spans->len == 0 || memcmp(&last, &span, sizeof span) != 0))
		g_array_append_val(spans, span);
}

void scribe_add_text(struct scribe *scribe, const struct context *context, const char *text)
{
	if (!scribe->open && context->style != STYLE_CODE)
		text += strspn(text, CSS_SPACES "\v");
	if (!*text || scribe->marker)
		return;
	if (!scribe->open)
		open_text(scribe, context);
	g_autoptr(GString) whole = payloads_are_in(text) ? g_string_new(NULL) : NULL;
	if (whole)
		payloads_restore(markup_payloads(scribe->markup), text, whole, MAX_TEXT_BYTES);
	append(scribe, context, whole ? whole->str : text, 0);
}

struct block *scribe_add_inset(struct scribe *scribe, const struct context *context)
{
	if (!scribe->open)
		open_text(scribe, context);
	struct block *picture = document_add_block(scribe->document, scribe->open, BLOCK_MEDIA);
	picture->link = context->link;
	append(scribe, context, "\ufffc", picture->index);
	return picture;
}

int scribe_add_reference(struct scribe *scribe, const GumboElement *element,
			 enum reference_kind kind, const char *written)
{
	int index = document_add_reference(scribe->document, kind, written);
	struct reference *reference = document_reference(scribe->document, index);
	if (reference->kind != REFERENCE_OUTSIDE)
		reference->line = markup_line(scribe->markup, element, written);
	reference->muted = element_attribute(element, "muted") != NULL;
	return index;
}

void scribe_attach(struct scribe *scribe, int reference, const GString *bytes)
{
	GString *all = scribe->document->attachments;
	g_autofree char *digest =
		g_compute_checksum_for_data(G_CHECKSUM_SHA256, (guchar *)bytes->str, bytes->len);
	int at = GPOINTER_TO_INT(g_hash_table_lookup(scribe->attachments, digest));
	if (at == 0 && all->len + bytes->len / 3 * 4 <= MOST_ATTACHED) {
		g_autofree char *encoded = g_base64_encode((guchar *)bytes->str, bytes->len);
		at = (int)all->len + 1;
		g_string_append_printf(all, " data:%s;base64,%s", digest, encoded);
		g_hash_table_insert(scribe->attachments, g_steal_pointer(&digest),
				    GINT_TO_POINTER(at));
	}
	document_reference(scribe->document, reference)->embedded_at = at;
	document_reference(scribe->document, reference)->attached = true;
}

int scribe_color(struct scribe *scribe, const char *value, int fallback)
{
	GPtrArray *all = scribe->document->colors;
	g_autofree char *color = css_color(value);
	if (!color || !*color)
		return color ? 0 : fallback;
	int index = GPOINTER_TO_INT(g_hash_table_lookup(scribe->colors, color));
	if (index == 0 && all->len < MAX_PAGE_COLORS) {
		index = (int)all->len;
		g_ptr_array_add(all, g_strdup(color));
		g_hash_table_insert(scribe->colors, g_steal_pointer(&color),
				    GINT_TO_POINTER(index));
	}
	return index;
}

void scribe_omit(struct scribe *scribe, const GumboElement *element, const char *format, ...)
{
	if (++scribe->omissions > MOST_OMISSIONS)
		return;
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	int index = document_add_reference(
		scribe->document, REFERENCE_OMISSION,
		scribe->omissions < MOST_OMISSIONS ? valid : "and more is left out, from here on");
	document_reference(scribe->document, index)->line =
		element ? markup_line(scribe->markup, element, NULL) : 0;
}
