#include "programs/vitrine-page/styling.h"

#include "base/css.h"

#define LAYS_OUT \
	"(?<![\\w-])(display\\s*:\\s*(inline-)?(flex|grid|table-cell)|" \
	"position\\s*:\\s*(absolute|fixed|sticky)|float\\s*:\\s*(left|right)|" \
	"column(s|-count)\\s*:|background(-image)?\\s*:[^;}]{0,200}(url|gradient)\\(|" \
	"height\\s*:\\s*[\\d.]+[dsl]?vh|@import)"
#define BUILDS \
	"\\b(innerHTML|outerHTML|innerText|textContent|insertAdjacent\\w+|appendChild|append|" \
	"replaceChildren|getContext|document\\.write|import)\\b"
#define RUNS "^\\s*(module|(text|application)/(java|ecma)script)?\\s*$"
/* What these write is a document, however much style comes with it. */
#define WRITERS "Microsoft Word|LibreOffice|OpenOffice|odf2xhtml|Cocoa HTML Writer|pandoc"
/* A tag with its classes, as Google Docs, Notion and Obsidian write it. */
#define WRITERS_CLASSES \
	"^body .*\\bdoc-content\\b|^article page (sans|serif|mono)$|\\bmarkdown-preview-view\\b"

enum pattern { IS_LAYOUT, IS_BUILDER, IS_PROGRAM, IS_SHEET, IS_WRITER, IS_WRITERS_CLASS, PATTERNS };

struct judge {
	GRegex *patterns[PATTERNS];
	enum styling styling;
	bool exported;
};

static bool matches(struct judge *judge, enum pattern pattern, const char *text)
{
	static const char *const SOURCES[] = {LAYS_OUT,           BUILDS,  RUNS,
					      "\\bstylesheet\\b", WRITERS, WRITERS_CLASSES};
	if (text && !judge->patterns[pattern])
		judge->patterns[pattern] =
			g_regex_new(SOURCES[pattern], G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
	return text && g_regex_match(judge->patterns[pattern], text, 0, NULL);
}

static const char *content_of(const GumboElement *element)
{
	const GumboNode *child = element->children.length ? element->children.data[0] : NULL;
	return child && child->type == GUMBO_NODE_TEXT ? child->v.text.text : NULL;
}

static enum styling weigh_style(struct judge *judge, const char *style)
{
	return !style                             ? STYLING_NONE
	       : matches(judge, IS_LAYOUT, style) ? STYLING_LAID_OUT
						  : STYLING_TOUCHED;
}

static bool has_writers_class(struct judge *judge, const GumboElement *element)
{
	const char *classes = element_attribute(element, "class");
	g_autofree char *both =
		classes ? g_strjoin(" ", gumbo_normalized_tagname(element->tag), classes, NULL)
			: NULL;
	return matches(judge, IS_WRITERS_CLASS, both);
}

static enum styling weigh(struct judge *judge, const GumboElement *element)
{
	switch (element->tag) {
	case GUMBO_TAG_LINK:
		return matches(judge, IS_SHEET, element_attribute(element, "rel"))
			       ? STYLING_LAID_OUT
			       : STYLING_NONE;
	case GUMBO_TAG_STYLE:
		return weigh_style(judge, content_of(element));
	case GUMBO_TAG_SCRIPT:
		if (!matches(judge, IS_PROGRAM, element_attribute(element, "type") ?: ""))
			return STYLING_NONE;
		return element_attribute(element, "src") ||
				       matches(judge, IS_BUILDER, content_of(element))
			       ? STYLING_LAID_OUT
			       : STYLING_TOUCHED;
	case GUMBO_TAG_META:
		judge->exported |=
			css_says(element_attribute(element, "name"), "generator DCTERMS.source") &&
			matches(judge, IS_WRITER, element_attribute(element, "content"));
		return STYLING_NONE;
	default:
		judge->exported |= has_writers_class(judge, element);
		return weigh_style(judge, element_attribute(element, "style"));
	}
}

static void visit(struct judge *judge, const GumboNode *node, int depth)
{
	if (node->type != GUMBO_NODE_ELEMENT || depth > MAX_PAGE_NESTING || judge->exported)
		return;
	enum styling styling = weigh(judge, &node->v.element);
	judge->styling = MAX(judge->styling, styling);
	for (unsigned i = 0; i < node->v.element.children.length; i++)
		visit(judge, node->v.element.children.data[i], depth + 1);
}

enum styling styling_judge(const GumboNode *root)
{
	struct judge judge = {0};
	visit(&judge, root, 0);
	for (int i = 0; i < PATTERNS; i++)
		g_clear_pointer(&judge.patterns[i], g_regex_unref);
	return judge.exported ? STYLING_NONE : judge.styling;
}
