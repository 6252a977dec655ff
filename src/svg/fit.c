/* What librsvg passes over in plain text and strokes, though it moves or sizes them. */
#include <math.h>
#include <string.h>

#include "svg/repair.h"

static void add_transform(struct repair *repair, xmlNode *node, double across, double x, double y)
{
	g_autofree char *all = g_strdup_printf(
		"%s matrix(%g 0 0 1 %g %g)", dom_attribute(node, "transform") ?: "", across, x, y);
	dom_set(node, "transform", all);
	repair->changed = true;
}

static xmlNode *first_with_words(xmlNode *node)
{
	xmlNode *child = node->children;
	while (child && (dom_is(child, "title desc") || !dom_has_words(child)))
		child = child->next;
	return child && child->type == XML_ELEMENT_NODE ? first_with_words(child) : node;
}

/* Charts and diagrams centre their labels so. */
static void lower_to_baseline(struct repair *repair, xmlNode *text)
{
	struct style_sheets *styles = repair->styles;
	xmlNode *first = first_with_words(text);
	const char *line = style_own(styles, first, "alignment-baseline");
	if (!line || css_says(line, "auto baseline"))
		line = style_inherited(styles, first, "dominant-baseline");
	if (!line || css_says(line, "auto alphabetic"))
		return;
	g_autoptr(PangoLayout) layout = repair_layout(repair);
	g_autoptr(PangoFontDescription) font = repair_font(repair, first);
	PangoRectangle ink, box;
	pango_layout_set_font_description(layout, font);
	pango_layout_set_text(layout, "x", -1);
	pango_layout_line_get_extents(pango_layout_get_line_readonly(layout, 0), &ink, &box);
	double ascent = -pango_units_to_double(box.y);
	double descent = pango_units_to_double(box.height) - ascent;
	add_transform(repair, text, 1, 0,
		      css_says(line, "central")        ? (ascent - descent) / 2
		      : css_says(line, "middle")       ? -pango_units_to_double(ink.y) / 2
		      : css_says(line, "mathematical") ? ascent / 2
		      : css_says(line, "hanging")      ? 0.8 * ascent
		      : css_says(line, "text-before-edge before-edge text-top") ? ascent
		      : css_says(line, "text-after-edge after-edge text-bottom ideographic")
			      ? -descent
			      : 0);
	/* Lest a later librsvg move it too. */
	style_set(styles, first, "dominant-baseline", "auto");
	style_set(styles, text, "dominant-baseline", "auto");
}

/* So that a font which stands in fills the same box. */
static void stretch_to_length(struct repair *repair, xmlNode *text)
{
	double wanted = style_length(dom_attribute(text, "textLength"), 0, 0);
	const xmlNode *words = text->children;
	if (wanted <= 0 || strpbrk(dom_attribute(text, "x") ?: "", ", ") || !words || words->next ||
	    words->type != XML_TEXT_NODE)
		return;
	g_autofree char *line = g_strdelimit(g_strdup((char *)words->content), "\t\r\n", ' ');
	g_autoptr(PangoLayout) layout = repair_layout(repair);
	g_autoptr(PangoFontDescription) font = repair_font(repair, text);
	int width;
	pango_layout_set_font_description(layout, font);
	pango_layout_set_text(layout, g_strstrip(line), -1);
	pango_layout_get_size(layout, &width, NULL);
	double across = width > 0 ? wanted / pango_units_to_double(width) : 1;
	/* librsvg misplaces an anchor under such a transform. */
	const char *anchor = style_inherited(repair->styles, text, "text-anchor");
	double before = wanted * (css_says(anchor, "middle") ? 0.5 : css_says(anchor, "end"));
	add_transform(repair, text, across, dom_number(text, "x") * (1 - across) - before, 0);
	style_set(repair->styles, text, "text-anchor", "start");
	xmlUnsetProp(text, BAD_CAST "textLength");
}

void fit_text(struct repair *repair, xmlNode *text)
{
	if (dom_is(first_with_words(text), "textPath") || !dom_has_words(text))
		return;
	lower_to_baseline(repair, text);
	stretch_to_length(repair, text);
	/* Inkscape adds each line as a span with its own place, unless it is told not to. */
	if (first_with_words(text) == text &&
	    strchr(style_own(repair->styles, text, "shape-inside") ?: "", '#'))
		repair_lack(repair, text, "the frame of some text", "convert it to plain text");
}

/* Of areas. Turns, shifts and shears keep those. */
static double growth_of(const char *transforms)
{
	double growth = 1;
	for (const char *open; transforms && (open = strchr(transforms, '('));) {
		double numbers[4] = {0};
		int count = 0;
		bool is_matrix = g_strstr_len(transforms, open - transforms, "matrix");
		bool is_scale = g_strstr_len(transforms, open - transforms, "scale");
		transforms = open + 1;
		for (char *end; count < 4;
		     count++, transforms = end + strspn(end, "," CSS_SPACES)) {
			numbers[count] = g_ascii_strtod(transforms, &end);
			if (end == transforms)
				break;
		}
		growth *= is_matrix  ? numbers[0] * numbers[3] - numbers[1] * numbers[2]
			  : is_scale ? numbers[0] * numbers[count > 1]
				     : 1;
	}
	return fabs(growth);
}

/* How many of the drawing's pixels make one unit of its viewBox. */
static double scale_of_view(const xmlNode *svg)
{
	char *at = (char *)dom_attribute(svg, "viewBox");
	double across = 0, width = css_length(dom_attribute(svg, "width"));
	for (int i = 0; at && i < 3; i++)
		across = g_ascii_strtod(at + strspn(at, ","), &at);
	return across > 0 && width > 0 ? width / across : 1;
}

void fit_stroke(struct repair *repair, xmlNode *shape)
{
	if (!css_says(style_own(repair->styles, shape, "vector-effect"), "non-scaling-stroke"))
		return;
	double scale = 1;
	for (xmlNode *at = shape; at->type == XML_ELEMENT_NODE; at = at->parent) {
		if (dom_is(at, "defs symbol")) /* its scale is that of each use */
			return;
		scale *= sqrt(growth_of(dom_attribute(at, "transform"))) *
			 (dom_is(at, "svg") ? scale_of_view(at) : 1);
	}
	double width = style_length(style_inherited(repair->styles, shape, "stroke-width"), 1, 1);
	if (!isnormal(width / scale) || dom_is(shape, "svg g"))
		return;
	char text[G_ASCII_DTOSTR_BUF_SIZE];
	style_set(repair->styles, shape, "stroke-width",
		  g_ascii_formatd(text, sizeof text, "%.7g", width / scale));
	style_set(repair->styles, shape, "vector-effect", "none");
	repair->changed = true;
}
