/* Another drawing, such as a sheet of icons, is taken in whole and once. librsvg would look for
 * what its parts refer to in the wrong file. */
#include <string.h>

#include "svg/repair.h"

static void rename_in(GString *value, const char *prefix)
{
	static const char *const openings[] = {"url(#", "url(\"#", "url('#"};
	for (size_t i = 0; i < G_N_ELEMENTS(openings); i++) {
		g_autofree char *renamed = g_strconcat(openings[i], prefix, NULL);
		g_string_replace(value, openings[i], renamed, 0);
	}
}

/* Its classes might mean something else to the drawing that takes it in. */
static void write_out_style(struct style_sheets *styles, xmlNode *node)
{
	const GArray *list = style_list(styles, node);
	g_autoptr(GString) style = g_string_new("");
	for (unsigned i = 0; list && i < list->len; i++) {
		struct declaration one = g_array_index(list, struct declaration, i);
		g_string_append_printf(style, "%s:%s;", one.property, one.value);
	}
	if (style->len > 0)
		dom_set(node, "style", style->str);
}

static void rename_ids(xmlNode *node, const char *prefix)
{
	for (xmlAttr *own = node->properties; own; own = own->next) {
		const char *old = own->children ? (char *)own->children->content : "";
		bool is_id = xmlStrEqual(own->name, BAD_CAST "id");
		bool is_link = xmlStrEqual(own->name, BAD_CAST "href") && *old == '#';
		if (!is_id && !is_link && !strstr(old, "url("))
			continue;
		g_autoptr(GString) value = g_string_new(old);
		if (is_id || is_link)
			g_string_insert(value, is_link, prefix);
		else
			rename_in(value, prefix);
		xmlSetNsProp(node, own->ns, own->name, BAD_CAST value->str);
	}
}

bool parts_take_in(struct repair *repair, GBytes *file, const char *prefix, struct error *error)
{
	xmlDoc *tree = dom_read(file, &(bool){0}, error);
	if (!tree)
		return false;
	xmlNode *root = xmlDocGetRootElement(tree);
	struct style_sheets *styles = style_sheets_create(root);
	EACH_ELEMENT (node, root)
		write_out_style(styles, node);
	EACH_ELEMENT (node, root) {
		rename_ids(node, prefix);
		xmlUnsetProp(node, BAD_CAST "class");
		if (dom_is(node, "style"))
			xmlNodeSetName(node, BAD_CAST "metadata");
	}
	repair->styles->has_variables |= styles->has_variables;
	repair->styles->has_new_colors |= styles->has_new_colors;
	style_sheets_destroy(styles);
	xmlAddChild(dom_add(repair->root, "defs", NULL),
		    xmlDocCopyNode(root, repair->root->doc, 1));
	xmlFreeDoc(tree);
	return repair->changed = true;
}
