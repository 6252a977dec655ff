/* CSS's custom properties, which librsvg draws as black. */
#include <string.h>

#include "svg/repair.h"

/* Variables and uses may each name others, and so multiply. */
enum { MOST_STEPS = 256, LONGEST_VALUE = 4096, MOST_COPIED = 100000 };

struct expansion {
	struct repair *repair;
	xmlNode *node;
	GString *value;
	int steps;
	char unknown[80];
};

static bool expand(struct expansion *expansion, const char *text);

/* A signboard has no dark mode, so light-dark() is the first of its two. */
static bool expand_call(struct expansion *expansion, bool is_variable, const char *inside)
{
	const char *comma = css_find(inside, ",");
	g_autofree char *first = g_strstrip(g_strndup(inside, comma - inside));
	if (!is_variable)
		return expand(expansion, first);
	size_t length = expansion->value->len;
	const char *value = style_inherited(expansion->repair->styles, expansion->node, first);
	if (value && expand(expansion, value))
		return true;
	g_string_truncate(expansion->value, length);
	g_strlcpy(expansion->unknown, first, sizeof expansion->unknown);
	return *comma && expand(expansion, comma + 1);
}

static const char *find_call(const char *text)
{
	const char *variable = strstr(text, "var("), *choice = strstr(text, "light-dark(");
	return variable && (!choice || variable < choice) ? variable : choice;
}

static bool expand(struct expansion *expansion, const char *text)
{
	if (strnlen(text, LONGEST_VALUE) + expansion->value->len >= LONGEST_VALUE)
		return false;
	for (const char *call; (call = find_call(text));) {
		const char *open = strchr(call, '(') + 1, *close = css_find(open, ")");
		g_autofree char *inside = g_strndup(open, close - open);
		g_string_append_len(expansion->value, text, call - text);
		if (expansion->steps++ > MOST_STEPS ||
		    !expand_call(expansion, *call == 'v', inside))
			return false;
		text = close + (*close != '\0');
	}
	g_string_append(expansion->value, text);
	return true;
}

/* One that names nothing is inherited, as in a browser. */
static void resolve(struct repair *repair, xmlNode *node, const char *property)
{
	const char *written = style_own(repair->styles, node, property);
	if (g_str_has_prefix(property, "--") || g_str_equal(property, "style") || !written ||
	    !find_call(written))
		return;
	g_autoptr(GString) value = g_string_new("");
	struct expansion expansion = {repair, node, value};
	if (!expand(&expansion, written)) {
		g_autofree char *what = g_strdup_printf("the value of var(%s)", expansion.unknown);
		repair_lack(repair, node, what, "the file gives it none");
		g_string_assign(value, "inherit");
	}
	style_set(repair->styles, node, property, g_strstrip(value->str));
	repair->changed = true;
}

static bool defines_variables(struct repair *repair, xmlNode *node)
{
	for (; node != repair->root; node = node->parent) {
		const GArray *list = style_list(repair->styles, node);
		for (unsigned i = 0; list && i < list->len; i++)
			if (g_str_has_prefix(g_array_index(list, struct declaration, i).property,
					     "--"))
				return true;
	}
	return false;
}

static int depth_of(const xmlNode *node)
{
	return node ? 1 + depth_of(node->parent) : 0;
}

/* What a `use` shows takes its variables from there. So it gets a copy of its own, as its child,
 * where nothing is drawn but by the link. */
static void copy_what_is_used(struct repair *repair)
{
	EACH_ELEMENT (use, repair->root) {
		xmlNode *used = dom_is(use, "use") ? repair_follow(repair, use) : NULL;
		if (!used || repair->copied > MOST_COPIED || depth_of(use) > SVG_DEEPEST ||
		    !defines_variables(repair, use))
			continue;
		xmlNode *copy = xmlDocCopyNode(used, use->doc, 1);
		EACH_ELEMENT (each, copy)
			repair->copied++;
		g_autofree char *link = g_strdup_printf("#vitrine-copy-%d", repair->copied);
		dom_set(copy, "id", link + 1);
		dom_set_link(use, link);
		xmlAddChild(use, copy);
		repair->changed = true;
	}
}

static bool is_only_used(const xmlNode *node)
{
	while (node && !dom_is(node, "symbol defs use"))
		node = node->parent;
	return node && !dom_is(node, "use");
}

void variables_resolve(struct repair *repair)
{
	if (!repair->styles->has_variables)
		return;
	copy_what_is_used(repair);
	bool has_copies = repair->changed;
	EACH_ELEMENT (node, repair->root) {
		unsigned lacks = repair->lacks->len;
		const GArray *list = style_list(repair->styles, node);
		for (unsigned i = 0, count = list ? list->len : 0; i < count; i++)
			resolve(repair, node, g_array_index(list, struct declaration, i).property);
		for (const xmlAttr *own = node->properties; own; own = own->next)
			resolve(repair, node, (const char *)own->name);
		/* Its copies speak for it. */
		if (has_copies && repair->lacks->len > lacks && is_only_used(node))
			g_ptr_array_set_size(repair->lacks, (int)lacks);
	}
}
