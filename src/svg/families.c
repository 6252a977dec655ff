/* Which font each piece of text will get. */
#include <string.h>

#include "svg/repair.h"
#include "svg/typefaces.h"

#define WORDED "text tspan textPath flowPara flowSpan flowDiv"

static bool has_family(struct repair *repair, const char *family)
{
	if (!g_hash_table_contains(repair->families, family))
		g_hash_table_insert(repair->families, g_strdup(family),
				    GINT_TO_POINTER(typefaces_have(family)));
	return g_hash_table_lookup(repair->families, family);
}

static bool has_own_words(const xmlNode *node)
{
	for (const xmlNode *child = node->children; child; child = child->next)
		if (child->type == XML_TEXT_NODE && dom_has_words(child))
			return true;
	return false;
}

static bool is_set_in_type(const xmlNode *node)
{
	bool is_html = node->ns && xmlStrstr(node->ns->href, BAD_CAST "xhtml");
	return (dom_is(node, WORDED) || (is_html && !dom_is(node, "style script"))) &&
	       has_own_words(node);
}

char *families_missing(struct repair *repair, xmlNode *node, int count)
{
	const char *list =
		is_set_in_type(node) ? style_inherited(repair->styles, node, "font-family") : NULL;
	for (const char *at = list, *end; at && *at && count-- > 0; at = end + (*end != '\0')) {
		g_autofree char *family = style_unquote(at, end = css_find(at, ","));
		if (has_family(repair, family))
			return NULL;
	}
	return list && *list ? style_unquote(list, css_find(list, ",")) : NULL;
}

/* The package's own fonts stand in for these, with the same measures. */
static const char *twin_of(const char *family)
{
	static const char *const twins[][2] = {{"Arial", "Helvetica"},
					       {"Times New Roman", "Times"},
					       {"TimesNewRoman", "Times"},
					       {"Courier New", "Courier"},
					       {"CourierNew", "Courier"}};
	for (size_t i = 0; i < G_N_ELEMENTS(twins); i++)
		if (g_ascii_strcasecmp(family, twins[i][0]) == 0)
			return twins[i][1];
	return family;
}

/* Illustrator names a face as PostScript does: "Arial-BoldMT". */
static bool find_by_face(struct repair *repair, xmlNode *node, const char *face)
{
	g_autofree char *family = g_strndup(face, strcspn(face, "-"));
	for (const char *const *maker = (const char *[]){"MT", "PS", NULL}; *maker; maker++)
		if (g_str_has_suffix(family, *maker))
			family[strlen(family) - strlen(*maker)] = '\0';
	const char *found = has_family(repair, family) ? family : twin_of(family);
	if (!has_family(repair, found))
		return false;
	const char *cut = face + strlen(family);
	g_autofree char *quoted = g_strdup_printf("'%s'", found);
	style_set(repair->styles, node, "font-family", quoted);
	if (strstr(cut, "Bold"))
		style_set(repair->styles, node, "font-weight", "bold");
	if (strstr(cut, "It") || strstr(cut, "Oblique"))
		style_set(repair->styles, node, "font-style", "italic");
	return repair->changed = true;
}

/* Web tools end their lists with these, and fontconfig then takes digits and spaces from them. */
static void drop_emoji_families(struct repair *repair, xmlNode *node)
{
	const char *list = style_own(repair->styles, node, "font-family");
	if (!list || !strstr(list, "Emoji"))
		return;
	g_autoptr(GString) rest = g_string_new("");
	for (const char *end; *list; list = end + (*end != '\0')) {
		end = css_find(list, ",");
		if (!g_strstr_len(list, end - list, "Emoji"))
			g_string_append_printf(rest, "%s%.*s", rest->len ? "," : "",
					       (int)(end - list), list);
	}
	style_set(repair->styles, node, "font-family", rest->len ? rest->str : "emoji");
	repair->changed = true;
}

static bool has_emoji(const xmlNode *node)
{
	for (const xmlNode *child = node->children; child; child = child->next)
		if (child->type == XML_TEXT_NODE && xmlStrstr(child->content, BAD_CAST "\xf0\x9f"))
			return true;
	return false;
}

void families_settle(struct repair *repair, xmlNode *node)
{
	for (xmlNode *at = node; is_set_in_type(node) && at->type == XML_ELEMENT_NODE;
	     at = at->parent)
		drop_emoji_families(repair, at);
	if (is_set_in_type(node) && has_emoji(node))
		repair_lack(repair, node, "the colours of its emoji", "they are drawn in outline");
	g_autofree char *family = families_missing(repair, node, INT_MAX);
	if (!family || find_by_face(repair, node, family))
		return;
	g_autofree char *what = g_strdup_printf("its font \"%.80s\"", family);
	repair_lack(repair, node, what, "another stands in; put it in the show's fonts folder");
}
