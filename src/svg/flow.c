/* Text that flows in a box, which librsvg leaves out: Inkscape's flowRoot, and the HTML in which
 * draw.io and Mermaid write their labels. Pango breaks the lines, and each run becomes a text. */
#include <math.h>
#include <string.h>

#include "svg/repair.h"

#define BLOCKS \
	"div p li tr hr h1 h2 h3 h4 h5 h6 ul ol pre blockquote section flowPara flowDiv flowLine"
#define UNDRAWN "img table video audio iframe canvas svg math input button object embed"

struct frame {
	double x, y, width, height; /* the last two are 0 if they are not known */
	double across, down;        /* where the text lies in it, from 0 to 1 */
	bool flexible;              /* so the text is only as wide as it needs */
};

/* A stretch of the text that one element styles. */
struct span {
	int start;
	xmlNode *node;
};

struct flow {
	struct repair *repair;
	xmlNode *top;
	bool is_html;
	GString *text;
	GArray *spans;
	xmlNode *group; /* for what is made */
};

static bool begins_line(const GString *text)
{
	return text->len == 0 || text->str[text->len - 1] == '\n';
}

static void end_line(GString *text)
{
	if (text->len > 0 && text->str[text->len - 1] == ' ')
		g_string_truncate(text, text->len - 1);
	g_string_append_c(text, '\n');
}

static void add_words(struct flow *flow, xmlNode *node, const char *words)
{
	GString *text = flow->text;
	bool verbatim =
		flow->is_html ? css_says(style_inherited(flow->repair->styles, node, "white-space"),
					 "pre pre-wrap break-spaces")
			      : node != flow->top && xmlNodeGetSpacePreserve(node) == 1;
	struct span span = {(int)text->len, node};
	for (; *words; words++)
		if (verbatim || !g_ascii_isspace(*words))
			g_string_append_c(text, *words);
		else if (!begins_line(text) && text->str[text->len - 1] != ' ')
			g_string_append_c(text, ' ');
	if ((int)text->len > span.start)
		g_array_append_val(flow->spans, span);
}

/* `number` is of an item in a numbered list, or 0. */
static void gather(struct flow *flow, xmlNode *node, int number)
{
	if (dom_is(node, "style script title desc flowRegion flowRegionExclude") ||
	    css_says(style_own(flow->repair->styles, node, "display"), "none"))
		return;
	bool is_block = dom_is(node, BLOCKS);
	if (is_block && !begins_line(flow->text))
		end_line(flow->text);
	size_t start = flow->text->len;
	g_autofree char *marker = number ? g_strdup_printf("%d. ", number) : NULL;
	if (dom_is(node, "li td th hr"))
		add_words(flow, node,
			  dom_is(node, "li")   ? marker ?: "• "
			  : dom_is(node, "hr") ? "\u00a0"
					       : " ");
	int next = dom_is(node, "ol")
			   ? (int)CLAMP(style_length(dom_attribute(node, "start"), 0, 1), 1, 1e6)
			   : 0;
	for (xmlNode *child = node->children; child; child = child->next)
		if (child->type == XML_TEXT_NODE)
			add_words(flow, node, (const char *)child->content);
		else if (child->type == XML_ELEMENT_NODE)
			gather(flow, child, next && dom_is(child, "li") ? next++ : 0);
	if (dom_is(node, "br") || (is_block && !begins_line(flow->text)) ||
	    (dom_is(node, "flowPara") && flow->text->len == start))
		end_line(flow->text);
}

static xmlNode *node_at(const struct flow *flow, int offset)
{
	unsigned low = 0, high = flow->spans->len;
	while (high - low > 1) {
		unsigned middle = (low + high) / 2;
		*(g_array_index(flow->spans, struct span, middle).start <= offset ? &low : &high) =
			middle;
	}
	return g_array_index(flow->spans, struct span, low).node;
}

/* Frames. */

static double fraction_of(const char *alignment)
{
	return css_says(alignment, "center") ? 0.5 : css_says(alignment, "end flex-end right");
}

static double length_of(const struct flow *flow, xmlNode *node, const char *property, double whole)
{
	struct style_sheets *styles = flow->repair->styles;
	const char *value = style_own(styles, node, property);
	return style_length(value,
			    value && strchr(value, '%') ? whole : style_font_size(styles, node), 0);
}

static xmlNode *only_child(xmlNode *node)
{
	xmlNode *only = NULL;
	for (xmlNode *child = node->children; child; child = child->next) {
		if (dom_is(child, "style") || !dom_has_words(child))
			continue;
		if (only || child->type != XML_ELEMENT_NODE)
			return NULL;
		only = child;
	}
	return only;
}

/* Of the boxes that hold all of the text, one inside another. */
static struct frame frame_of_html(const struct flow *flow)
{
	struct style_sheets *styles = flow->repair->styles;
	struct frame frame = {0};
	for (xmlNode *box = flow->top; box; box = only_child(box)) {
		double padding = length_of(flow, box, "padding", 0);
		frame.x += padding + length_of(flow, box, "x", 0) +
			   length_of(flow, box, "margin-left", 0) +
			   length_of(flow, box, "padding-left", 0);
		frame.y += padding + length_of(flow, box, "y", 0) +
			   length_of(flow, box, "margin-top", 0) +
			   length_of(flow, box, "padding-top", 0);
		if (frame.flexible)
			continue;
		frame.width =
			length_of(flow, box, "width", frame.width) ?: frame.width - 2 * padding;
		frame.height =
			length_of(flow, box, "height", frame.height) ?: frame.height - 2 * padding;
		if ((frame.flexible =
			     css_says(style_own(styles, box, "display"), "flex inline-flex"))) {
			frame.across = fraction_of(style_own(styles, box, "justify-content"));
			frame.down = fraction_of(style_own(styles, box, "align-items"));
		}
	}
	return frame;
}

static bool frame_of_region(const struct flow *flow, struct frame *frame)
{
	xmlNode *region = xmlFirstElementChild(flow->top);
	while (region && !dom_is(region, "flowRegion"))
		region = xmlNextElementSibling(region);
	xmlNode *shape = region ? xmlFirstElementChild(region) : NULL;
	if (dom_is(shape, "use"))
		shape = repair_follow(flow->repair, shape);
	if (!dom_is(shape, "rect"))
		return false;
	*frame = (struct frame){length_of(flow, shape, "x", 0), length_of(flow, shape, "y", 0),
				length_of(flow, shape, "width", 0)};
	if (dom_attribute(shape, "transform"))
		dom_set(flow->group, "transform", dom_attribute(shape, "transform"));
	return true;
}

/* Setting. */

static PangoLayout *break_lines(const struct flow *flow, struct frame frame)
{
	PangoLayout *layout = repair_layout(flow->repair);
	g_autoptr(PangoAttrList) list = pango_attr_list_new();
	for (unsigned i = 0; i < flow->spans->len; i++) {
		const struct span *span = &g_array_index(flow->spans, struct span, i);
		g_autoptr(PangoFontDescription) font = repair_font(flow->repair, span->node);
		/* The colour only keeps the runs of two spans apart. */
		PangoAttribute *both[] = {pango_attr_font_desc_new(font),
					  pango_attr_foreground_new(i % 2, 0, 0)};
		for (int j = 0; j < 2; j++) {
			both[j]->start_index = span->start;
			both[j]->end_index = i + 1 < flow->spans->len ? span[1].start : INT_MAX;
			pango_attr_list_insert(list, both[j]);
		}
	}
	pango_layout_set_text(layout, flow->text->str, (int)flow->text->len);
	pango_layout_set_attributes(layout, list);
	const char *spaces = style_inherited(flow->repair->styles, node_at(flow, 0), "white-space");
	if (frame.width > 1 && !(flow->is_html && css_says(spaces, "nowrap pre")))
		pango_layout_set_width(layout, pango_units_from_double(fmin(frame.width, 1e6)));
	return layout;
}

struct line {
	double width, height, baseline;
};

static struct line measure_line(const struct flow *flow, PangoLayoutLine *line)
{
	PangoRectangle box;
	pango_layout_line_get_extents(line, NULL, &box);
	xmlNode *node = node_at(flow, line->start_index);
	const char *spacing = style_inherited(flow->repair->styles, node, "line-height");
	double size = style_font_size(flow->repair->styles, node);
	double natural = pango_units_to_double(box.height);
	double height = style_length(spacing, size, flow->is_html ? natural : 1.25 * size);
	if (spacing && *spacing && g_ascii_isdigit(spacing[strlen(spacing) - 1]))
		height *= size;
	/* Inkscape gives the whole a least height, of none, and each paragraph its own. */
	height = height > 0 ? height : 1.25 * size;
	return (struct line){pango_units_to_double(box.width), height,
			     (height - natural) / 2 - pango_units_to_double(box.y)};
}

static const char *nearest(const struct flow *flow, xmlNode *node, const char *property)
{
	const char *value = NULL;
	for (; flow->is_html && !value && node != flow->top; node = node->parent)
		value = style_own(flow->repair->styles, node, property);
	return value;
}

static void add_backing(struct flow *flow, const char *color, double x, double y, struct line line)
{
	if (!color)
		return;
	xmlNode *backing = dom_add(flow->group, "rect", NULL);
	dom_set_number(backing, "x", x);
	dom_set_number(backing, "y", y);
	dom_set_number(backing, "width", line.width);
	dom_set_number(backing, "height", line.height);
	dom_set(backing, "fill", "none"); /* unless librsvg knows the colour */
	style_set(flow->repair->styles, backing, "fill", color);
	style_set(flow->repair->styles, backing, "stroke", "none");
}

static void set_line(struct flow *flow, PangoLayoutLine *line, double x, double y)
{
	struct style_sheets *styles = flow->repair->styles;
	struct line measured = measure_line(flow, line);
	for (const GSList *each = line->runs; each; each = each->next, x += measured.width) {
		const PangoGlyphItem *run = each->data;
		xmlNode *node = node_at(flow, run->item->offset);
		measured.width = pango_units_to_double(pango_glyph_string_get_width(run->glyphs));
		g_autofree char *words =
			g_strndup(flow->text->str + run->item->offset, run->item->length);
		add_backing(flow, nearest(flow, node, "background-color"), x, y, measured);
		const char *rise = nearest(flow, node, "vertical-align");
		double ems = css_says(rise, "super") ? -0.4 : css_says(rise, "sub") ? 0.24 : 0;
		xmlNode *text = repair_add_text(flow->repair, flow->group, node, words);
		dom_set_number(text, "x", x);
		dom_set_number(text, "y",
			       y + measured.baseline +
				       (ems ? ems * style_font_size(styles, node) : 0));
		style_set(styles, text, "fill",
			  style_inherited(styles, node, flow->is_html ? "color" : "fill")
				  ?: "black");
		if (flow->is_html)
			style_set(styles, text, "stroke", "none");
	}
}

static void set_lines(struct flow *flow, struct frame frame)
{
	g_autoptr(PangoLayout) layout = break_lines(flow, frame);
	double width = 0, height = 0;
	for (GSList *each = pango_layout_get_lines_readonly(layout); each; each = each->next) {
		struct line line = measure_line(flow, each->data);
		width = fmax(width, line.width);
		height += line.height;
	}
	/* Text that has been wrapped takes all the room that there is. */
	if (frame.width > 0 && (!frame.flexible || pango_layout_is_wrapped(layout)))
		width = frame.width;
	double x = frame.x + frame.across * (frame.width - width);
	double y = frame.y + frame.down * (frame.height - height);
	for (GSList *each = pango_layout_get_lines_readonly(layout); each; each = each->next) {
		PangoLayoutLine *line = each->data;
		struct line measured = measure_line(flow, line);
		const char *alignment = style_inherited(
			flow->repair->styles, node_at(flow, line->start_index), "text-align");
		set_line(flow, line, x + fraction_of(alignment) * (width - measured.width), y);
		if (dom_is(node_at(flow, line->start_index), "hr"))
			add_backing(flow, "gray", x, y + measured.height / 2,
				    (struct line){width, 1});
		y += measured.height;
	}
}

static xmlNode *find_undrawn(xmlNode *top)
{
	EACH_ELEMENT (each, top)
		if (dom_is(each, UNDRAWN))
			return each;
	return NULL;
}

/* Figma has HTML paint what SVG cannot. */
static void name_paints(struct repair *repair, xmlNode *top)
{
	EACH_ELEMENT (each, top) {
		const char *ground = style_own(repair->styles, each, "background-image") ?: style_own(repair->styles, each, "background") ?: "";
		if (strstr(ground, "gradient(") || strstr(ground, "url("))
			repair_lack(repair, each,
				    strstr(ground, "conic") ? "its angular gradient"
							    : "a background in its HTML",
				    "export that part as a picture");
		if (strchr(style_own(repair->styles, each, "backdrop-filter") ?: "", '('))
			repair_lack(repair, each, "its background blur",
				    "export that part as a picture");
	}
}

/* Returns whether it is for us to set. */
static bool judge_html(struct repair *repair, xmlNode *node)
{
	xmlNode *undrawn = find_undrawn(node);
	if (undrawn && dom_is(node->parent, "switch") &&
	    dom_is(xmlNextElementSibling(node), "image")) {
		dom_set(node, "requiredExtensions", "none"); /* that picture of it is better */
		repair->changed = true;
		return false;
	}
	name_paints(repair, node);
	if (undrawn) {
		g_autofree char *what = g_strdup_printf("the <%s> in its HTML", undrawn->name);
		repair_lack(repair, undrawn, what, "of a foreignObject, only the words are drawn");
	}
	return strstr(dom_attribute(node, "requiredExtensions") ?: "xhtml", "xhtml");
}

void flow_set_text(struct repair *repair, xmlNode *node)
{
	g_autoptr(GString) text = g_string_new("");
	g_autoptr(GArray) spans = g_array_new(false, false, sizeof(struct span));
	struct flow flow = {repair, node, dom_is(node, "foreignObject"), text, spans};
	if (flow.is_html && !judge_html(repair, node))
		return;
	gather(&flow, node, 0);
	while (text->len > 0 && g_ascii_isspace(text->str[text->len - 1]))
		g_string_truncate(text, text->len - 1);
	if (text->len == 0)
		return;
	struct frame frame = flow.is_html ? frame_of_html(&flow) : (struct frame){0};
	flow.group = dom_add(node, "g", NULL);
	if (!flow.is_html && !frame_of_region(&flow, &frame)) {
		repair_lack(repair, node, "its text that flows in a shape",
			    "only a rectangle is followed; convert it to plain text");
		return;
	}
	set_lines(&flow, frame);
	/* The old children stay, under names that librsvg does not draw. */
	for (xmlNode *old = node->children; old != flow.group; old = old->next)
		if (old->type == XML_ELEMENT_NODE && !dom_is(old, "style"))
			xmlNodeSetName(old, BAD_CAST "metadata");
	xmlNodeSetName(node, BAD_CAST "g");
	xmlUnsetProp(node, BAD_CAST "requiredExtensions");
	for (xmlNode *spare = node;
	     dom_is(node->parent, "switch") && (spare = xmlNextElementSibling(spare));)
		xmlNodeSetName(spare, BAD_CAST "metadata");
}
