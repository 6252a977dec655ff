#include "programs/vitrine-page/elements.h"

#include <string.h>

#include "base/css.h"

enum { BREAKS = 1 << 16, HIDDEN = 1 << 17, TABULAR = 1 << 18, ALL_MARKS = BREAKS - 1 };

static const unsigned TRAITS[GUMBO_TAG_LAST + 1] = {
	[GUMBO_TAG_HEAD] = HIDDEN,
	[GUMBO_TAG_TITLE] = HIDDEN,
	[GUMBO_TAG_META] = HIDDEN,
	[GUMBO_TAG_SCRIPT] = HIDDEN,
	[GUMBO_TAG_STYLE] = HIDDEN,
	[GUMBO_TAG_TEMPLATE] = HIDDEN,
	[GUMBO_TAG_DATALIST] = HIDDEN,
	[GUMBO_TAG_NOFRAMES] = HIDDEN,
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
	[GUMBO_TAG_TABLE] = BREAKS | TABULAR,
	[GUMBO_TAG_TD] = BREAKS,
	[GUMBO_TAG_TEXTAREA] = BREAKS,
	[GUMBO_TAG_TR] = BREAKS | TABULAR,
	[GUMBO_TAG_UL] = BREAKS,
	[GUMBO_TAG_DT] = BREAKS | MARK_BOLD,
	[GUMBO_TAG_SUMMARY] = BREAKS | MARK_BOLD,
	[GUMBO_TAG_TH] = BREAKS | MARK_BOLD,
	[GUMBO_TAG_THEAD] = TABULAR,
	[GUMBO_TAG_TBODY] = TABULAR,
	[GUMBO_TAG_TFOOT] = TABULAR,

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

bool element_is_tabular(const GumboElement *element)
{
	return TRAITS[element->tag] & TABULAR;
}

bool element_is_button(const GumboElement *element)
{
	return element->tag == GUMBO_TAG_BUTTON || element_is(element, "button") ||
	       element_is(element, "btn");
}

bool element_is_hidden(struct styles *styles, const GumboElement *element)
{
	char name[LONGEST_TAG];
	/* A page that hides all of itself is only waiting for a script. */
	if (element->tag == GUMBO_TAG_HTML || element->tag == GUMBO_TAG_BODY)
		return false;
	return TRAITS[element->tag] & HIDDEN || element_attribute(element, "hidden") ||
	       styles_hide(styles_of(styles, element, PSEUDO_NONE)) ||
	       (element->tag == GUMBO_TAG_UNKNOWN &&
		g_str_equal(element_name(element, name), "dialog") &&
		!element_attribute(element, "open"));
}

static unsigned with_mark(unsigned marks, unsigned mark, bool sets, bool clears)
{
	return sets ? marks | mark : clears ? marks & ~mark : marks;
}

unsigned element_marks(const GumboElement *element, const struct declared *css, unsigned inherited)
{
	const char *weight = css->of[CSS_FONT_WEIGHT], *slant = css->of[CSS_FONT_STYLE];
	const char *line = css->of[CSS_DECORATION], *rise = css->of[CSS_VERTICAL_ALIGN];
	unsigned own = TRAITS[element->tag] & ALL_MARKS;
	if (css == &NO_STYLE)
		return inherited | own;
	/* An element cannot undo these of its parent's. */
	own = with_mark(own, MARK_STRUCK, css_says(line, "line-through"), css_says(line, "none"));
	own = with_mark(own, MARK_UNDERLINED,
			css_says(line, "underline") && element->tag != GUMBO_TAG_A,
			css_says(line, "none"));
	/* Notion's way of it. */
	own = with_mark(own, MARK_UNDERLINED,
			element->tag == GUMBO_TAG_SPAN &&
				css_says(css->of[CSS_BORDER_BOTTOM], "solid") &&
				!css->of[CSS_DISPLAY],
			false);
	own = with_mark(own, MARK_RAISED, css_says(rise, "super"), false);
	own = with_mark(own, MARK_LOWERED, css_says(rise, "sub"), false);
	own = with_mark(own, MARK_HIGHLIGHT, false, css->of[CSS_BACKGROUND]);

	unsigned marks = with_mark(
		inherited | own, MARK_BOLD, css_says(weight, "bold bolder 600 700 800 900"),
		css_says(weight, "normal lighter 100 200 300 400") && element->tag != GUMBO_TAG_TH);
	return with_mark(marks, MARK_ITALIC, css_says(slant, "italic oblique"),
			 css_says(slant, "normal"));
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

enum direction element_direction(const GumboElement *element, const struct declared *css,
				 enum direction inherited)
{
	if (says(element, "dir", "auto"))
		return DIRECTION_AUTO;
	if (says(element, "dir", "ltr"))
		return DIRECTION_LTR;
	/* Exports say "direction: ltr" of everything, in any script. */
	return says(element, "dir", "rtl") || css_says(css->of[CSS_DIRECTION], "rtl")
		       ? DIRECTION_RTL
		       : inherited;
}

enum alignment element_alignment(const GumboElement *element, const struct declared *css,
				 enum direction direction, enum alignment inherited)
{
	const char *attribute = element_attribute(element, "align"),
		   *declared = css->of[CSS_TEXT_ALIGN];
	const char *side = attribute ? attribute : declared;
	if (element->tag == GUMBO_TAG_TABLE) {
		side = declared;
		inherited = ALIGN_START;
	}
	if (element->tag == GUMBO_TAG_CENTER || css_says(side, "center") ||
	    (element_is(element, "center") && element->tag != GUMBO_TAG_TABLE))
		return ALIGN_CENTER;
	if (css_says(side, "right end"))
		return css_says(side, "end") ? ALIGN_END : ALIGN_RIGHT;
	if (css_says(side, "left") && (attribute || direction == DIRECTION_RTL))
		return ALIGN_LEFT;
	return css_says(side, "left start justify") ? ALIGN_START : inherited;
}

int element_number(const GumboElement *element, const char *name, int fallback, int least, int most)
{
	const char *text = element_attribute(element, name);
	gint64 number;
	if (!text || !g_ascii_string_to_signed(text, 10, G_MININT64, G_MAXINT64, &number, NULL))
		return fallback;
	return (int)CLAMP(number, least, most);
}

const char *element_box(const GumboElement *element)
{
	const char *classes = element_attribute(element, "class");
	if (element->tag == GUMBO_TAG_INPUT && says(element, "type", "checkbox"))
		return element_attribute(element, "checked") ? "☑" : "☐";
	return css_says(classes, "checkbox-on")    ? "☑"
	       : css_says(classes, "checkbox-off") ? "☐"
						   : NULL;
}

void element_append_text(const GumboElement *element, GString *text)
{
	for (const GumboNode *node = element_node(element); (node = node_after(node, element));)
		if (node_text(node))
			g_string_append(text, node_text(node));
}

bool text_is_blank(const char *text)
{
	while (*text && g_unichar_isspace(g_utf8_get_char(text)))
		text = g_utf8_next_char(text);
	return !*text;
}

bool element_is_gap(const GumboElement *element, const struct declared *css)
{
	const char *text =
		element->children.length == 1 ? node_text(element->children.data[0]) : NULL;
	return element->tag == GUMBO_TAG_SPAN && text &&
	       css_says(css->of[CSS_FONT_SIZE], "7.0pt 7pt") && text_is_blank(text);
}

static void weigh_itself(const GumboElement *element, struct bulk *bulk)
{
	bool heading = element->tag >= GUMBO_TAG_H1 && element->tag <= GUMBO_TAG_H6;
	bulk->links += element->tag == GUMBO_TAG_A;
	bulk->buttons += element->tag == GUMBO_TAG_A && element_is_button(element);
	bulk->pictures += element->tag == GUMBO_TAG_IMG;
	bulk->drawings += element_is_drawing(element);
	bulk->headings += heading;
	bulk->blocks += heading || element->tag == GUMBO_TAG_P || element->tag == GUMBO_TAG_LI;
	bulk->paragraphs += element->tag == GUMBO_TAG_P;
	bulk->prose |= element->tag == GUMBO_TAG_TABLE || element->tag == GUMBO_TAG_VIDEO ||
		       element_is(element, "full") || element_is(element, "wide");
}

static void weigh(struct styles *styles, const GumboElement *element, struct bulk *bulk, int most,
		  int depth)
{
	if (depth > MAX_PAGE_NESTING || element_is_hidden(styles, element))
		return;
	weigh_itself(element, bulk);
	if (element_is_drawing(element) || element->tag == GUMBO_TAG_SELECT)
		return;
	for (unsigned i = 0; i < element->children.length && bulk->characters < most; i++) {
		const GumboNode *child = element->children.data[i];
		if (child->type == GUMBO_NODE_ELEMENT)
			weigh(styles, &child->v.element, bulk, most, depth + 1);
		else if (child->type == GUMBO_NODE_TEXT)
			for (const char *at = child->v.text.text; *at && bulk->characters < most;
			     at = g_utf8_next_char(at))
				bulk->characters += !g_unichar_isspace(g_utf8_get_char(at));
	}
}

void element_weigh(struct styles *styles, const GumboElement *element, struct bulk *bulk,
		   int most_characters)
{
	weigh(styles, element, bulk, most_characters, 0);
}
