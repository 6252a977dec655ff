#include "svg/repair.h"

#include <string.h>

enum { MOST_LACKS = 20 };

static bool is_used(struct repair *repair, const xmlNode *node)
{
	if (!repair->used) {
		repair->used = g_hash_table_new(NULL, NULL);
		EACH_ELEMENT (each, repair->root)
			if (dom_is(each, "use"))
				g_hash_table_add(repair->used, repair_follow(repair, each));
	}
	return g_hash_table_contains(repair->used, node);
}

bool repair_is_hidden(struct repair *repair, xmlNode *node)
{
	xmlNode *hider = node;
	while (hider != repair->root &&
	       !css_says(style_own(repair->styles, hider, "display"), "none"))
		hider = hider->parent;
	if (hider == repair->root)
		return false;
	for (; node != hider; node = node->parent)
		if (dom_is(node, "defs symbol pattern mask marker filter script set animate") ||
		    is_used(repair, node))
			return false;
	return true;
}

void repair_lack(struct repair *repair, xmlNode *node, const char *what, const char *cause)
{
	for (unsigned i = 0; i < repair->lacks->len; i++)
		if (g_str_has_prefix(repair->lacks->pdata[i], what))
			return;
	if (node && repair_is_hidden(repair, node))
		return;
	long line = node ? xmlGetLineNo(node) : 0;
	g_autofree char *place = line > 0 ? g_strdup_printf(" (line %ld)", line) : NULL;
	if (repair->lacks->len < MOST_LACKS)
		g_ptr_array_add(repair->lacks,
				g_strdup_printf("%s%s: %.300s", what, place ?: "", cause));
	else if (repair->lacks->len == MOST_LACKS)
		g_ptr_array_add(repair->lacks, g_strdup("more besides"));
}

xmlNode *repair_follow(struct repair *repair, const xmlNode *node)
{
	repair->ids = repair->ids ?: dom_index(repair->root);
	return dom_follow(repair->ids, node);
}

PangoLayout *repair_layout(struct repair *repair)
{
	if (!repair->context) {
		cairo_font_options_t *options = cairo_font_options_create();
		cairo_font_options_set_hint_style(options, CAIRO_HINT_STYLE_NONE);
		cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
		repair->context = pango_font_map_create_context(pango_cairo_font_map_get_default());
		pango_cairo_context_set_font_options(repair->context, options);
		pango_context_set_round_glyph_positions(repair->context, false);
		cairo_font_options_destroy(options);
	}
	return pango_layout_new(repair->context);
}

static const char *families_of(struct style_sheets *styles, xmlNode *node)
{
	return style_inherited(styles, node, "font-family") ?: "Times New Roman";
}

static int weight_of(struct style_sheets *styles, xmlNode *node)
{
	const char *weight = style_inherited(styles, node, "font-weight");
	return g_str_has_prefix(weight ?: "", "bold")
		       ? PANGO_WEIGHT_BOLD
		       : (int)CLAMP(style_length(weight, 0, PANGO_WEIGHT_NORMAL), 100, 1000);
}

static bool is_italic(struct style_sheets *styles, xmlNode *node)
{
	const char *style = style_inherited(styles, node, "font-style");
	return style && !g_str_equal(style, "normal");
}

PangoFontDescription *repair_font(struct repair *repair, xmlNode *node)
{
	g_auto(GStrv) families = g_strsplit(families_of(repair->styles, node), ",", -1);
	for (char **family = families; *family; family++) {
		g_autofree char *quoted = *family;
		*family = style_unquote(quoted, quoted + strlen(quoted));
	}
	g_autofree char *list = g_strjoinv(",", families);
	PangoFontDescription *font = pango_font_description_new();
	pango_font_description_set_family(font, list);
	pango_font_description_set_absolute_size(font, style_font_size(repair->styles, node) *
							       PANGO_SCALE);
	pango_font_description_set_weight(font, weight_of(repair->styles, node));
	if (is_italic(repair->styles, node))
		pango_font_description_set_style(font, PANGO_STYLE_ITALIC);
	return font;
}

xmlNode *repair_add_text(struct repair *repair, xmlNode *parent, xmlNode *like, const char *text)
{
	struct style_sheets *styles = repair->styles;
	char size[G_ASCII_DTOSTR_BUF_SIZE];
	g_autofree char *style = g_strdup_printf(
		"font-size:%spx;font-weight:%d;font-style:%s;text-decoration:%s;text-anchor:start;"
		"direction:ltr;dominant-baseline:auto;letter-spacing:0;font-family:%s",
		g_ascii_formatd(size, sizeof size, "%.6f", style_font_size(styles, like)),
		weight_of(styles, like), is_italic(styles, like) ? "italic" : "normal",
		style_inherited(styles, like, "text-decoration") ?: "none",
		families_of(styles, like));
	xmlNode *added = dom_add(parent, "text", text);
	dom_set(added, "style", style);
	xmlNodeSetSpacePreserve(added, 1);
	repair->changed = true;
	return added;
}
