#include "programs/vitrine-page/lists.h"

#include <string.h>

#include "base/css.h"
#include "base/text.h"
#include "programs/vitrine-page/generated.h"

enum { DEEPEST_INDENT = 9, LONGEST_MARKER = 40, LARGEST_NUMBER = 999999999 };
enum { NODES_SEARCHED = 24, PIXELS_A_LEVEL = 48, SAME_INDENT = 6 };

/* Goes on with the list just before, or within its last item if this is indented further. */
static void enter_list(struct scribe *scribe, struct context *context, float indent, bool numbered)
{
	for (;; context->parent = context->parent->last->last) {
		struct block *list = context->parent->last;
		context->list_depth++;
		if (!list || list->kind != BLOCK_LIST || !list->last ||
		    list->last->kind != BLOCK_ITEM)
			break;
		if (indent > (float)list->asked_width + SAME_INDENT &&
		    context->list_depth < DEEPEST_INDENT)
			continue;
		if (numbered != (list->last->label && list->last->label->length > 1))
			break;
		context->parent = list;
		return;
	}
	context->parent = scribe_add_block(scribe, context, BLOCK_LIST);
	context->parent->asked_width = (int)clampf(indent, 0, MAX_ASKED_WIDTH);
}

static void open_item(struct scribe *scribe, struct context *context, const char *marker)
{
	context->parent = scribe_add_block(scribe, context, BLOCK_ITEM);
	context->numbering = NULL;
	if (!marker || !*marker)
		return;
	scribe->text_bytes += strlen(marker);
	context->parent->label =
		document_add_text(scribe->document, NULL, STYLE_MARKER, marker, NO_REFERENCE);
	context->parent->label->direction = DIRECTION_AUTO;
}

static const char *bullet(const struct context *context)
{
	return context->list_depth % 2 ? "•" : "–";
}

/* A marker that the page spells out. All plain bullets become ours, as do Word's, which are
 * letters in a font of symbols. */
static char *tidy_marker(const char *text, const struct context *context, bool from_word)
{
	char *marker = g_strstrip(text_plain_spaces(text));
	bool single = *marker && !*g_utf8_next_char(marker);
	gunichar sign = g_utf8_get_char(marker);
	if (*marker &&
	    !(single && (g_utf8_strchr("•●○◦■□▪·", -1, sign) ||
			 (from_word && !g_ascii_isdigit(*marker) &&
			  (sign < 0x100 || g_unichar_type(sign) == G_UNICODE_PRIVATE_USE)))))
		return marker;
	g_free(marker);
	return g_strdup(bullet(context));
}

static const char *style_of(struct scribe *scribe, const GumboElement *element,
			    const char *inherited)
{
	static const char TYPES[] = "1aAiI";
	static const char *const STYLES[] = {"decimal", "lower-alpha", "upper-alpha", "lower-roman",
					     "upper-roman"};
	const char *type = element_attribute(element, "type");
	const char *known = type && strlen(type) == 1 ? strchr(TYPES, *type) : NULL;
	const char *declared = styles_of(scribe->styles, element, PSEUDO_NONE)->of[CSS_LIST_STYLE];
	if (css_says(declared, "disc circle square") || (declared && strstr(declared, "url(")))
		return NULL;
	if (declared &&
	    (css_says(declared, "none") || !css_says(declared, "inside outside inherit")))
		return declared;
	return known ? STYLES[known - TYPES] : inherited;
}

void lists_open(struct scribe *scribe, const GumboElement *list, struct context *context,
		struct numbering *numbering)
{
	const GumboElement *first = NULL;
	int count = 0;
	for (unsigned i = list->children.length; i-- > 0;) {
		if (element_child(list, i) && element_child(list, i)->tag == GUMBO_TAG_LI) {
			first = element_child(list, i);
			count++;
		}
	}
	bool numbered = list->tag == GUMBO_TAG_OL, reversed = element_attribute(list, "reversed");
	*numbering = (struct numbering){
		element_number(list, "start", reversed ? count : 1, 0, LARGEST_NUMBER),
		reversed ? -1 : 1, style_of(scribe, list, numbered ? "decimal" : NULL)};
	const struct declared *css = styles_of(scribe->styles, first ? first : list, PSEUDO_NONE);
	context->numbering = numbering;
	/* Word processors put a list straight into another, for an item of that to hold. */
	struct block *last = context->parent->last;
	if (context->parent->kind == BLOCK_LIST && last && last->kind == BLOCK_ITEM)
		context->parent = last;
	else if (context->parent->kind == BLOCK_LIST)
		open_item(scribe, context, NULL);
	if (!first && context->parent->last && context->parent->last->kind == BLOCK_LIST) {
		context->parent = context->parent->last;
		context->list_depth++;
		return;
	}
	enter_list(scribe, context,
		   css_length(css->of[CSS_MARGIN_LEFT]) ?: css_length(css->of[CSS_MARGIN_RIGHT]),
		   numbered);
}

/* The box of a task, if nothing comes before it. */
static const GumboElement *find_box(const GumboElement *item)
{
	const GumboNode *node = element_node(item);
	for (int i = 0; i < NODES_SEARCHED && (node = node_after(node, item)); i++) {
		const GumboElement *element =
			node->type == GUMBO_NODE_ELEMENT ? &node->v.element : NULL;
		if (node->type == GUMBO_NODE_TEXT || (element && element->tag == GUMBO_TAG_LI))
			break;
		if (element && element_box(element))
			return element;
	}
	return NULL;
}

bool lists_open_item(struct scribe *scribe, const GumboElement *item, struct context *context,
		     const char *generated)
{
	struct numbering *numbering = context->numbering ?: &(struct numbering){1};
	const char *style = style_of(scribe, item, numbering->style);
	int number = element_number(item, "value", numbering->next, 0, LARGEST_NUMBER);
	numbering->next = number + numbering->step;
	g_autoptr(GString) marker = g_string_new(NULL);
	bool unmarked = css_says(style, "none");
	bool takes_generated = unmarked && generated && strlen(generated) <= LONGEST_MARKER;

	if (item->tag != GUMBO_TAG_LI) {
		takes_generated = false;
	} else if ((scribe->marker = find_box(item))) {
		g_string_assign(marker, element_box(scribe->marker));
	} else if (takes_generated) {
		g_autofree char *tidy = tidy_marker(generated, context, false);
		g_string_assign(marker, tidy);
	} else if (!style) {
		g_string_assign(marker, bullet(context));
	} else if (*style == '"' || *style == '\'') {
		css_take(style, marker);
	} else if (!unmarked) {
		generated_append_number(marker, number, style);
		g_string_append_c(marker, '.');
	}
	open_item(scribe, context, marker->str);
	return takes_generated;
}

/* Word's full pages say where the marker is. Its filtered ones only set a gap after it. */
static const GumboElement *find_typed_marker(struct scribe *scribe, const GumboElement *paragraph,
					     GString *marker)
{
	const GumboNode *node = element_node(paragraph);
	for (int i = 0; i < NODES_SEARCHED && marker->len <= LONGEST_MARKER &&
			(node = node_after(node, paragraph));
	     i++) {
		if (node_text(node))
			g_string_append(marker, node_text(node));
		if (node->type != GUMBO_NODE_ELEMENT)
			continue;
		const GumboElement *element = &node->v.element;
		const struct declared *css = styles_of(scribe->styles, element, PSEUDO_NONE);
		if (css_says(css->of[CSS_MSO_LIST], "ignore")) {
			element_append_text(element, marker);
			return element;
		}
		if (element->tag == GUMBO_TAG_IMG)
			g_string_append(marker, "•");
		if (element_is_gap(element, css) && !text_is_blank(marker->str))
			return element;
	}
	return NULL;
}

bool lists_open_paragraph(struct scribe *scribe, const GumboElement *paragraph,
			  struct context *context)
{
	const struct declared *css = styles_of(scribe->styles, paragraph, PSEUDO_NONE);
	g_autoptr(GString) typed = g_string_new(NULL);
	if (!(scribe->marker = find_typed_marker(scribe, paragraph, typed)))
		return false;
	const char *level = css->of[CSS_MSO_LIST] ? strstr(css->of[CSS_MSO_LIST], "level") : NULL;
	float indent =
		level ? PIXELS_A_LEVEL * css_length(level + strlen("level"))
		      : css_length(css->of[context->direction == DIRECTION_RTL ? CSS_MARGIN_RIGHT
									       : CSS_MARGIN_LEFT]);
	g_autofree char *plain = tidy_marker(typed->str, context, true);
	enter_list(scribe, context, indent, g_utf8_strlen(plain, -1) > 1);
	g_autofree char *marker = tidy_marker(typed->str, context, true);
	open_item(scribe, context, marker);
	return true;
}

void lists_open_with_icon(struct scribe *scribe, const GumboElement *icon, struct context *context)
{
	g_autoptr(GString) marker = g_string_new(NULL);
	element_append_text(icon, marker);
	open_item(scribe, context, g_strstrip(marker->str));
	scribe->marker = icon;
}
