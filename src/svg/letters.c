/* Text that places each of its letters: by lists of numbers, as one from a PDF does, or along a
 * path. librsvg takes a list's first number only, and leaves a path's text out. */
#include <math.h>
#include <string.h>

#include "svg/repair.h"

static bool joins_its_letters(GUnicodeScript script)
{
	return script == G_UNICODE_SCRIPT_ARABIC || script == G_UNICODE_SCRIPT_SYRIAC ||
	       script == G_UNICODE_SCRIPT_NKO || script == G_UNICODE_SCRIPT_MONGOLIAN;
}

/* Lists. */

static const char *const list_names[] = {"x", "y", "dx", "dy"};
enum { LISTS = G_N_ELEMENTS(list_names) };

/* Free with g_free(); NULL at the list's end. */
static char *take_item(const char **list)
{
	*list += strspn(*list, ", \t\r\n");
	size_t length = strcspn(*list, ", \t\r\n");
	*list += length;
	return length ? g_strndup(*list - length, length) : NULL;
}

static bool has_list(const xmlNode *node)
{
	for (int i = 0; i < LISTS; i++) {
		const char *list = dom_attribute(node, list_names[i]) ?: "";
		g_autofree char *first = take_item(&list), *second = take_item(&list);
		if (second)
			return true;
	}
	return false;
}

static void split_by_lists(struct repair *repair, xmlNode *node)
{
	xmlNode *words = node->children;
	if (!words || words->next || words->type != XML_TEXT_NODE) {
		repair_lack(repair, node, "the places of some letters",
			    "a list of them is followed only in text with no spans");
		return;
	}
	const char *lists[LISTS];
	for (int i = 0; i < LISTS; i++)
		lists[i] = dom_attribute(node, list_names[i]) ?: "";
	if (xmlNodeGetSpacePreserve(node) != 1)
		xmlNodeSetSpacePreserve(node, 1);
	enum { FIRST_JOINED_FORM = 0xfb50 };
	bool parted = false;
	for (const char *at = (const char *)words->content; *at; at = g_utf8_next_char(at)) {
		g_autofree char *letter = g_strndup(at, g_utf8_next_char(at) - at);
		xmlNode *span = dom_add(node, "tspan", letter);
		gunichar code = g_utf8_get_char(at);
		parted |= code < FIRST_JOINED_FORM && joins_its_letters(g_unichar_get_script(code));
		for (int i = 0; i < LISTS; i++) {
			g_autofree char *item = take_item(&lists[i]);
			if (item)
				dom_set(span, list_names[i], item);
		}
	}
	if (parted)
		repair_lack(repair, node, "the joins of some letters", "convert them to paths");
	dom_remove(words);
	for (int i = 0; i < LISTS; i++)
		xmlUnsetProp(node, BAD_CAST list_names[i]);
	repair->changed = true;
}

/* Paths. */

/* A point of a flattened path, and how far along it that is. */
struct station {
	double x, y, far;
};

static GArray *list_stations(const char *data)
{
	enum { FINER = 16 }; /* cairo keeps a 256th of a unit */
	cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_A8, 0, 0);
	cairo_t *cairo = cairo_create(surface);
	cairo_scale(cairo, FINER, FINER);
	outline_trace(cairo, data);
	cairo_path_t *path = cairo_copy_path_flat(cairo);
	GArray *stations = g_array_new(false, false, sizeof(struct station));
	struct station at = {0}, start = {0};
	for (int i = 0; i < path->num_data; i += path->data[i].header.length) {
		cairo_path_data_type_t type = path->data[i].header.type;
		struct station to = type == CAIRO_PATH_CLOSE_PATH
					    ? start
					    : (struct station){path->data[i + 1].point.x,
							       path->data[i + 1].point.y};
		to.far =
			at.far + (type == CAIRO_PATH_MOVE_TO ? 0 : hypot(to.x - at.x, to.y - at.y));
		start = type == CAIRO_PATH_MOVE_TO ? to : start;
		at = to;
		g_array_append_val(stations, at);
	}
	cairo_path_destroy(path);
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
	return stations;
}

/* A transform to that place on the path, turned along it; or NULL past its ends. */
static char *transform_at(const GArray *stations, double far)
{
	const struct station *all = (const struct station *)stations->data;
	unsigned low = 0, high = stations->len - 1;
	if (!(far >= 0 && far < all[high].far))
		return NULL;
	while (high - low > 1)
		*(all[(low + high) / 2].far <= far ? &low : &high) = (low + high) / 2;
	double length = all[high].far - all[low].far;
	double cos = (all[high].x - all[low].x) / length, sin = (all[high].y - all[low].y) / length;
	far -= all[low].far;
	return g_strdup_printf("matrix(%f %f %f %f %f %f)", cos, sin, -sin, cos,
			       all[low].x + cos * far, all[low].y + sin * far);
}

/* A letter, with its marks. */
struct cluster {
	xmlNode *node;
	char *text;
	double left, width;
	char *outline; /* if its shape depends on its neighbours: path data, about its middle */
};

static char *trace_glyphs(const PangoGlyphItemIter *each, double width)
{
	const PangoGlyphItem *item = each->glyph_item;
	bool backward = each->end_glyph < each->start_glyph;
	int first = backward ? each->end_glyph + 1 : each->start_glyph;
	PangoGlyphString glyphs = {.num_glyphs = abs(each->end_glyph - each->start_glyph),
				   .glyphs = item->glyphs->glyphs + first,
				   .log_clusters = item->glyphs->log_clusters + first};
	/* It has no edges, beyond which cairo would drop glyphs. */
	cairo_surface_t *surface = cairo_recording_surface_create(CAIRO_CONTENT_ALPHA, NULL);
	cairo_t *cairo = cairo_create(surface);
	cairo_move_to(cairo, -width / 2, 0);
	pango_cairo_glyph_string_path(cairo, item->item->analysis.font, &glyphs);
	cairo_path_t *path = cairo_copy_path(cairo);
	GString *data = g_string_new(NULL);
	for (int i = 0; i < path->num_data; i += path->data[i].header.length) {
		g_string_append_c(data, "MLCZ"[path->data[i].header.type]);
		for (int j = 1; j < path->data[i].header.length; j++)
			g_string_append_printf(data, "%f %f ", path->data[i + j].point.x,
					       path->data[i + j].point.y);
	}
	cairo_path_destroy(path);
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
	return g_string_free(data, false);
}

/* Returns where the next would begin. */
static double add_clusters(struct repair *repair, GArray *clusters, xmlNode *words, double left)
{
	xmlNode *node = words->parent;
	g_autofree char *text = g_strdelimit(g_strdup((char *)words->content), "\t\r\n", ' ');
	if (clusters->len == 0)
		g_strchug(text);
	if (!words->next && dom_is(node, "textPath"))
		g_strchomp(text);
	double spacing = style_length(style_inherited(repair->styles, node, "letter-spacing"),
				      style_font_size(repair->styles, node), 0);
	g_autoptr(PangoLayout) layout = repair_layout(repair);
	g_autoptr(PangoFontDescription) font = repair_font(repair, node);
	pango_layout_set_font_description(layout, font);
	pango_layout_set_text(layout, text, -1);
	for (const GSList *run = pango_layout_get_line_readonly(layout, 0)->runs; run;
	     run = run->next) {
		PangoGlyphItemIter each;
		const PangoGlyphItem *item = run->data;
		bool backward = item->item->analysis.level % 2;
		for (bool more =
			     (backward ? pango_glyph_item_iter_init_end
				       : pango_glyph_item_iter_init_start)(&each, run->data, text);
		     more; more = (backward ? pango_glyph_item_iter_prev_cluster
					    : pango_glyph_item_iter_next_cluster)(&each)) {
			struct cluster cluster = {node,
						  g_strndup(text + each.start_index,
							    each.end_index - each.start_index),
						  left};
			for (int i = each.start_glyph; i != each.end_glyph; i += backward ? -1 : 1)
				cluster.width += pango_units_to_double(
					item->glyphs->glyphs[i].geometry.width);
			if (joins_its_letters(item->item->analysis.script))
				cluster.outline = trace_glyphs(&each, cluster.width);
			left += cluster.width + spacing;
			g_array_append_val(clusters, cluster);
		}
	}
	return left;
}

static double gather_clusters(struct repair *repair, GArray *clusters, xmlNode *node, double left)
{
	for (xmlNode *child = node->children; child; child = child->next)
		if (child->type == XML_TEXT_NODE)
			left = add_clusters(repair, clusters, child, left);
		else if (dom_is(child, "tspan a"))
			left = gather_clusters(repair, clusters, child, left);
	return left;
}

static void cluster_finish(void *cluster)
{
	g_free(((struct cluster *)cluster)->text);
	g_free(((struct cluster *)cluster)->outline);
}

static double rise_of(struct repair *repair, xmlNode *node)
{
	double em = style_font_size(repair->styles, node), rise = 0;
	for (; dom_is(node, "text tspan textPath a"); node = node->parent)
		rise += style_length(dom_attribute(node, "dy"), em, 0);
	return rise;
}

static xmlNode *add_letter(struct repair *repair, xmlNode *group, const struct cluster *cluster)
{
	if (cluster->outline) {
		xmlNode *shape = dom_add(group, "path", NULL);
		dom_set(shape, "d", cluster->outline);
		repair->changed = true;
		return shape;
	}
	xmlNode *letter = repair_add_text(repair, group, cluster->node, cluster->text);
	dom_set_number(letter, "x", -cluster->width / 2);
	return letter;
}

static void set_on_path(struct repair *repair, xmlNode *group, xmlNode *node)
{
	struct style_sheets *styles = repair->styles;
	xmlNode *path = repair_follow(repair, node);
	const char *data = dom_attribute(node, "path") ?: path ? dom_attribute(path, "d") : NULL;
	g_autoptr(GArray) stations = list_stations(data ?: "");
	if (stations->len < 2) {
		repair_lack(repair, node, "its text on a path", "that leads to no <path>");
		return;
	}
	g_autoptr(GArray) clusters = g_array_new(false, false, sizeof(struct cluster));
	g_array_set_clear_func(clusters, cluster_finish);
	double width = gather_clusters(repair, clusters, node, 0);
	double length = g_array_index(stations, struct station, stations->len - 1).far;
	const char *anchor = style_inherited(styles, node, "text-anchor") ?: "";
	double start = style_length(dom_attribute(node, "startOffset"), length, 0) -
		       width * (g_str_equal(anchor, "middle") ? 0.5 : g_str_equal(anchor, "end"));
	group = dom_add(group, "g", NULL);
	if (path && dom_attribute(path, "transform"))
		dom_set(group, "transform", dom_attribute(path, "transform"));
	for (unsigned i = 0; i < clusters->len; i++) {
		struct cluster cluster = g_array_index(clusters, struct cluster, i);
		g_autofree char *transform =
			transform_at(stations, start + cluster.left + cluster.width / 2);
		if (!transform)
			continue;
		xmlNode *letter = add_letter(repair, group, &cluster);
		g_autofree char *raised = g_strdup_printf("%s translate(0 %f)", transform,
							  rise_of(repair, cluster.node));
		dom_set(letter, "transform", raised);
		for (const char *const *paint =
			     (const char *[]){"fill", "stroke", "stroke-width", NULL};
		     *paint; paint++)
			if (style_inherited(styles, cluster.node, *paint))
				style_set(styles, letter, *paint,
					  style_inherited(styles, cluster.node, *paint));
	}
}

void letters_place(struct repair *repair, xmlNode *text)
{
	xmlNode *group = NULL;
	EACH_ELEMENT (node, text) {
		if (strpbrk(dom_attribute(node, "rotate") ?: "", "123456789"))
			repair_lack(repair, node, "the turning of some letters",
				    "convert them to paths");
		if (has_list(node))
			split_by_lists(repair, node);
		if (!dom_is(node, "textPath") || !dom_has_words(node))
			continue;
		/* It takes the text's transform, opacity and all else. */
		if (!group) {
			group = xmlAddPrevSibling(text, xmlDocCopyNode(text, text->doc, 2));
			xmlNodeSetName(group, BAD_CAST "g");
		}
		set_on_path(repair, group, node);
		/* Lest a later librsvg draw it too. */
		style_set(repair->styles, node, "display", "none");
	}
}
