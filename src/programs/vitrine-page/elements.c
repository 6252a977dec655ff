#include "programs/vitrine-page/elements.h"

#include <string.h>

enum { BREAKS = 1 << 16, HIDDEN = 1 << 17, ALL_MARKS = BREAKS - 1 };

static const unsigned TRAITS[GUMBO_TAG_LAST + 1] = {
	[GUMBO_TAG_HEAD] = HIDDEN,
	[GUMBO_TAG_TITLE] = HIDDEN,
	[GUMBO_TAG_SCRIPT] = HIDDEN,
	[GUMBO_TAG_STYLE] = HIDDEN,
	[GUMBO_TAG_TEMPLATE] = HIDDEN,

	[GUMBO_TAG_IFRAME] = HIDDEN,
	[GUMBO_TAG_SELECT] = HIDDEN,
	[GUMBO_TAG_DATALIST] = HIDDEN,
	[GUMBO_TAG_AUDIO] = HIDDEN,
	[GUMBO_TAG_ANNOTATION_XML] = HIDDEN,

	[GUMBO_TAG_ADDRESS] = BREAKS,
	[GUMBO_TAG_ARTICLE] = BREAKS,
	[GUMBO_TAG_ASIDE] = BREAKS,
	[GUMBO_TAG_BLOCKQUOTE] = BREAKS,
	[GUMBO_TAG_CAPTION] = BREAKS,
	[GUMBO_TAG_CENTER] = BREAKS,
	[GUMBO_TAG_DD] = BREAKS,
	[GUMBO_TAG_DETAILS] = BREAKS,
	[GUMBO_TAG_DIV] = BREAKS,
	[GUMBO_TAG_DL] = BREAKS,
	[GUMBO_TAG_FIELDSET] = BREAKS,
	[GUMBO_TAG_FIGCAPTION] = BREAKS,
	[GUMBO_TAG_FIGURE] = BREAKS,
	[GUMBO_TAG_FOOTER] = BREAKS,
	[GUMBO_TAG_FORM] = BREAKS,
	[GUMBO_TAG_H1] = BREAKS,
	[GUMBO_TAG_H2] = BREAKS,
	[GUMBO_TAG_H3] = BREAKS,
	[GUMBO_TAG_H4] = BREAKS,
	[GUMBO_TAG_H5] = BREAKS,
	[GUMBO_TAG_H6] = BREAKS,
	[GUMBO_TAG_HEADER] = BREAKS,
	[GUMBO_TAG_HR] = BREAKS,
	[GUMBO_TAG_LEGEND] = BREAKS,
	[GUMBO_TAG_LI] = BREAKS,
	[GUMBO_TAG_MAIN] = BREAKS,
	[GUMBO_TAG_MENU] = BREAKS,
	[GUMBO_TAG_NAV] = BREAKS,
	[GUMBO_TAG_OL] = BREAKS,
	[GUMBO_TAG_P] = BREAKS,
	[GUMBO_TAG_PRE] = BREAKS,
	[GUMBO_TAG_SECTION] = BREAKS,
	[GUMBO_TAG_TABLE] = BREAKS,
	[GUMBO_TAG_TD] = BREAKS,
	[GUMBO_TAG_TEXTAREA] = BREAKS,
	[GUMBO_TAG_TR] = BREAKS,
	[GUMBO_TAG_UL] = BREAKS,
	[GUMBO_TAG_DT] = BREAKS | MARK_BOLD,
	[GUMBO_TAG_SUMMARY] = BREAKS | MARK_BOLD,
	[GUMBO_TAG_TH] = BREAKS | MARK_BOLD,

	[GUMBO_TAG_B] = MARK_BOLD,
	[GUMBO_TAG_STRONG] = MARK_BOLD,
	[GUMBO_TAG_I] = MARK_ITALIC,
	[GUMBO_TAG_EM] = MARK_ITALIC,
	[GUMBO_TAG_CITE] = MARK_ITALIC,
	[GUMBO_TAG_DFN] = MARK_ITALIC,
	[GUMBO_TAG_VAR] = MARK_ITALIC,
	[GUMBO_TAG_CODE] = MARK_CODE,
	[GUMBO_TAG_KBD] = MARK_CODE,
	[GUMBO_TAG_SAMP] = MARK_CODE,
	[GUMBO_TAG_TT] = MARK_CODE,
	[GUMBO_TAG_DEL] = MARK_STRUCK,
	[GUMBO_TAG_S] = MARK_STRUCK,
	[GUMBO_TAG_STRIKE] = MARK_STRUCK,
	[GUMBO_TAG_U] = MARK_UNDERLINED,
	[GUMBO_TAG_INS] = MARK_UNDERLINED,
	[GUMBO_TAG_SUP] = MARK_RAISED,
	[GUMBO_TAG_RT] = MARK_RAISED,
	[GUMBO_TAG_SUB] = MARK_LOWERED,
	[GUMBO_TAG_SMALL] = MARK_SMALL,
	[GUMBO_TAG_MARK] = MARK_HIGHLIGHT,
};

bool element_breaks(const GumboElement *element)
{
	return TRAITS[element->tag] & BREAKS;
}

bool element_is_drawing(const GumboElement *element)
{
	const GumboStringPiece *end = &element->original_end_tag;
	bool closed =
		end->length > strlen("</svg") && g_ascii_strncasecmp(end->data, "</svg", 5) == 0;
	return element->tag == GUMBO_TAG_SVG && (closed || element->children.length == 0);
}

bool element_is_hidden(const GumboElement *element)
{
	const char *style = element_attribute(element, "style");
	return TRAITS[element->tag] & HIDDEN || element_is_drawing(element) ||
	       element_attribute(element, "hidden") ||
	       (style && (strstr(style, "display:none") || strstr(style, "display: none"))) ||
	       element_is(element, "sr-only") || element_is(element, "visually-hidden");
}

unsigned element_marks(const GumboElement *element)
{
	return TRAITS[element->tag] & ALL_MARKS;
}

enum text_style element_style(const GumboElement *element, enum text_style inherited)
{
	if (element->tag >= GUMBO_TAG_H1 && element->tag <= GUMBO_TAG_H6)
		return STYLE_H1 + (element->tag - GUMBO_TAG_H1);
	switch (element->tag) {
	case GUMBO_TAG_PRE:
	case GUMBO_TAG_TEXTAREA:
		return STYLE_CODE;
	case GUMBO_TAG_BLOCKQUOTE:
		return STYLE_QUOTE;
	case GUMBO_TAG_CAPTION:
	case GUMBO_TAG_FIGCAPTION:
	case GUMBO_TAG_FOOTER:
		return STYLE_CAPTION;
	case GUMBO_TAG_TABLE:
		return STYLE_CELL;
	default:
		return element_breaks(element) && element_is(element, "lead") ? STYLE_LEAD
									      : inherited;
	}
}

static bool says(const GumboElement *element, const char *attribute, const char *word)
{
	const char *value = element_attribute(element, attribute);
	return value && g_ascii_strcasecmp(value, word) == 0;
}

enum direction element_direction(const GumboElement *element, enum direction inherited)
{
	if (says(element, "dir", "auto"))
		return DIRECTION_AUTO;
	if (says(element, "dir", "rtl"))
		return DIRECTION_RTL;
	return says(element, "dir", "ltr") ? DIRECTION_LTR : inherited;
}

enum alignment element_alignment(const GumboElement *element, enum alignment inherited)
{
	if (element->tag == GUMBO_TAG_TABLE)
		return ALIGN_START;
	if (element->tag == GUMBO_TAG_CENTER || says(element, "align", "center") ||
	    element_is(element, "center"))
		return ALIGN_CENTER;
	if (says(element, "align", "right"))
		return ALIGN_RIGHT;
	return says(element, "align", "left") ? ALIGN_LEFT : inherited;
}

int element_number(const GumboElement *element, const char *name, int fallback, int least, int most)
{
	const char *text = element_attribute(element, name);
	gint64 number;
	if (!text || !g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &number, NULL))
		return fallback;
	return (int)CLAMP(number, least, most);
}

static const GumboElement *child_element(const GumboElement *element, unsigned index)
{
	const GumboNode *child = element->children.data[index];
	return child->type == GUMBO_NODE_ELEMENT ? &child->v.element : NULL;
}

const char *element_source(const GumboElement *element)
{
	const char *source = element_attribute(element, "src");
	for (unsigned i = 0; !source && i < element->children.length; i++) {
		const GumboElement *child = child_element(element, i);
		if (child && child->tag == GUMBO_TAG_SOURCE)
			source = element_attribute(child, "src");
	}
	return source ? source : "";
}

static void weigh(const GumboElement *element, struct bulk *bulk, int depth)
{
	if (depth > MAX_PAGE_NESTING || element_is_hidden(element))
		return;
	bulk->links += element->tag == GUMBO_TAG_A;
	bulk->pictures += element->tag == GUMBO_TAG_IMG;
	bulk->prose |= element->tag == GUMBO_TAG_TABLE || element->tag == GUMBO_TAG_VIDEO ||
		       element_is(element, "full") || element_is(element, "wide");
	for (unsigned i = 0; i < element->children.length; i++) {
		const GumboNode *child = element->children.data[i];
		if (child->type == GUMBO_NODE_ELEMENT)
			weigh(&child->v.element, bulk, depth + 1);
		else if (child->type == GUMBO_NODE_TEXT)
			for (const char *at = child->v.text.text; *at; at = g_utf8_next_char(at))
				bulk->characters += !g_ascii_isspace(*at);
	}
}

void element_weigh(const GumboElement *element, struct bulk *bulk)
{
	weigh(element, bulk, 0);
}

bool element_is_gallery(const GumboElement *element)
{
	if (element->tag != GUMBO_TAG_P || element->children.length < 2)
		return false;
	struct bulk bulk = {0};
	element_weigh(element, &bulk);
	return bulk.pictures > 1 && bulk.characters == 0 && !bulk.prose;
}
