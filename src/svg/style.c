#include "svg/style.h"

#include <math.h>
#include <string.h>

/* One of the names, classes and ids that a selector is made of. */
struct part {
	char kind; /* '.', '#', ':' for the root, 'n' for a name, '*'; ' ' and '>' join compounds */
	const char *name;
};

struct rule {
	GArray *parts;
	GArray *declarations;
	int64_t rank;
};

struct cascade {
	struct style_sheets styles;
	GStringChunk *texts;
	GHashTable *rules; /* arrays of them, by the last part of their selectors */
	GPtrArray *arrays; /* all that is to be freed */
	int rule_count;
};

static GArray *new_array(struct cascade *cascade, size_t size)
{
	GArray *array = g_array_new(false, false, size);
	g_ptr_array_add(cascade->arrays, array);
	return array;
}

/* Reading. */

static const char *past_blanks(const char *text)
{
	return text + strspn(text, CSS_SPACES);
}

char *style_unquote(const char *text, const char *end)
{
	const char *padding = " \t\r\n\"'";
	while (text < end && strchr(padding, *text))
		text++;
	while (end > text && strchr(padding, end[-1]))
		end--;
	return g_strndup(text, end - text);
}

static char *keep(struct cascade *cascade, const char *text, const char *end)
{
	return g_strstrip(g_string_chunk_insert_len(cascade->texts, text, MAX(end - text, 0)));
}

static void add_font_parts(struct cascade *cascade, GArray *list, struct declaration font)
{
	static const char *const properties[] = {"font-style", "font-weight", "font-size",
						 "line-height", "font-family"};
	static GRegex *shorthand;
	shorthand = shorthand
			    ?: g_regex_new("^(?:(italic|oblique) +|(bold|[1-9]00) +|normal +){0,4}"
					   "([0-9.]+[a-z%]+)(?: */ *([^ ]+))? +(.+)",
					   0, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	for (int i = 0, found = g_regex_match(shorthand, font.value, 0, &match); found && i < 5;
	     i++) {
		int start, end;
		g_match_info_fetch_pos(match, i + 1, &start, &end);
		struct declaration part = {
			properties[i],
			start < 0 ? "normal" : keep(cascade, font.value + start, font.value + end),
			font.important};
		g_array_append_val(list, part);
	}
}

static void read_declarations(struct cascade *cascade, GArray *list, const char *text)
{
	for (const char *end; *(text = past_blanks(text)); text = end + (*end != '\0')) {
		const char *colon = css_find(text, ":;");
		end = css_find(colon, ";");
		if (*colon != ':')
			continue;
		char *value = keep(cascade, colon + 1, end), *mark = css_find(value, "!");
		struct declaration declaration = {keep(cascade, text, colon), value, *mark != '\0'};
		*mark = '\0';
		g_strchomp(value);
		g_array_append_val(list, declaration);
		if (g_str_equal(declaration.property, "font"))
			add_font_parts(cascade, list, declaration);
	}
}

static size_t name_length(const char *text)
{
	size_t length = 0;
	while (g_ascii_isalnum(text[length]) || text[length] == '-' || text[length] == '_' ||
	       text[length] & 0x80)
		length++;
	return length;
}

/* Gives its specificity, or -1 if it holds anything else than we match. */
static int64_t read_selector(struct cascade *cascade, GArray *parts, const char *text)
{
	int64_t specificity = 0;
	while (*text) {
		size_t gap = strspn(text, " \t\r\n>"), mark = strchr(".#:*", *text) != NULL;
		size_t length = gap ? gap : mark + name_length(text + mark);
		struct part part = {mark ? *text : 'n', keep(cascade, text + mark, text + length)};
		if (gap)
			part.kind = memchr(text, '>', gap) ? '>' : ' ';
		if (!length || (part.kind == ':' && !g_str_equal(part.name, "root")))
			return -1;
		specificity += part.kind == '#'          ? 1 << 16
			       : strchr(".:", part.kind) ? 1 << 8
							 : part.kind == 'n';
		g_array_append_val(parts, part);
		text += length;
	}
	return parts->len > 0 && parts->len < 256 ? specificity : -1;
}

static char *key_of(char kind, const char *name, size_t length)
{
	return g_strdup_printf("%c%.*s", kind, (int)length, name);
}

static void add_rules(struct cascade *cascade, const char *selectors, GArray *declarations)
{
	for (const char *end; *selectors; selectors = end + (*end != '\0')) {
		end = css_find(selectors, ",");
		struct rule rule = {new_array(cascade, sizeof(struct part)), declarations};
		rule.rank = read_selector(cascade, rule.parts, keep(cascade, selectors, end));
		if (rule.rank < 0)
			continue;
		rule.rank = rule.rank << 32 | cascade->rule_count++;
		struct part last = g_array_index(rule.parts, struct part, rule.parts->len - 1);
		char *key = strchr(".#n", last.kind)
				    ? key_of(last.kind, last.name, strlen(last.name))
				    : g_strdup("*");
		GArray *alike =
			g_hash_table_lookup(cascade->rules, key) ?: new_array(cascade, sizeof rule);
		g_hash_table_insert(cascade->rules, key, alike);
		g_array_append_val(alike, rule);
	}
}

/* Zeroed if there is none. */
static struct declaration last_of(const GArray *list, const char *property)
{
	for (unsigned i = list ? list->len : 0; i-- > 0;)
		if (g_str_equal(g_array_index(list, struct declaration, i).property, property))
			return g_array_index(list, struct declaration, i);
	return (struct declaration){0};
}

/* What is under @media is left alone, as librsvg leaves it: that is mostly a dark scheme. */
static void read_sheet(struct cascade *cascade, const char *text)
{
	struct style_sheets *styles = &cascade->styles;
	for (const char *end; *(text = past_blanks(text)); text = end + (*end != '\0')) {
		const char *open = css_find(text, *text == '@' ? "{;" : "{");
		end = *open == '{' ? css_find(open + 1, "}") : open;
		const char *head = keep(cascade, text, open);
		if (g_str_has_prefix(head, "@import"))
			g_ptr_array_add(styles->imports, (char *)past_blanks(head + 7));
		styles->animates |= *head == '@' && strstr(head, "keyframes");
		if (*open != '{' || (*head == '@' && !g_str_equal(head, "@font-face")))
			continue;
		GArray *list = new_array(cascade, sizeof(struct declaration));
		g_autofree char *body = g_strndup(open + 1, end - open - 1);
		read_declarations(cascade, list, body);
		struct sheet_face face = {last_of(list, "font-family").value,
					  last_of(list, "src").value};
		if (*head != '@')
			add_rules(cascade, head, list);
		else if (face.family && face.sources)
			g_array_append_val(styles->faces, face);
	}
}

bool style_is_new_color(const char *value)
{
	return strstr(value, "lch(") || strstr(value, "lab(") || strstr(value, "color(") ||
	       strstr(value, "color-mix(");
}

static void look_through(struct style_sheets *styles, const char *text)
{
	styles->has_fixed_strokes |= strstr(text, "non-scaling") != NULL;
	if (!strchr(text, '('))
		return;
	styles->has_variables |= strstr(text, "var(") || strstr(text, "light-dark(");
	styles->has_new_colors |= style_is_new_color(text);
}

struct style_sheets *style_sheets_create(xmlNode *root)
{
	struct cascade *cascade = g_new(struct cascade, 1);
	*cascade = (struct cascade){
		{g_array_new(false, false, sizeof(struct sheet_face)), g_ptr_array_new()},
		g_string_chunk_new(4096),
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
	EACH_ELEMENT (each, root) {
		for (const xmlAttr *own = each->properties; own; own = own->next)
			if (own->children && !xmlStrEqual(own->name, BAD_CAST "href"))
				look_through(&cascade->styles, (char *)own->children->content);
		char *text = dom_is(each, "style") ? (char *)xmlNodeGetContent(each) : NULL;
		if (text) {
			look_through(&cascade->styles, text);
			css_strip_comments(text);
			read_sheet(cascade, text);
		}
		xmlFree(text);
	}
	return &cascade->styles;
}

void style_sheets_destroy(struct style_sheets *styles)
{
	struct cascade *cascade = (struct cascade *)styles;
	g_array_unref(styles->faces);
	g_ptr_array_unref(styles->imports);
	g_string_chunk_free(cascade->texts);
	g_hash_table_unref(cascade->rules);
	g_ptr_array_unref(cascade->arrays);
	g_free(cascade);
}

/* Matching. */

static xmlNode *parent_of(const xmlNode *node)
{
	return node->parent && node->parent->type == XML_ELEMENT_NODE ? node->parent : NULL;
}

/* Moves `*at` on to the next of a list's words, and gives its length. */
static size_t next_word(const char **at)
{
	*at += strspn(*at, CSS_SPACES);
	return strcspn(*at, CSS_SPACES);
}

static bool part_fits(struct part part, const xmlNode *node)
{
	if (part.kind == '#')
		return g_strcmp0(dom_attribute(node, "id"), part.name) == 0;
	if (part.kind != '.')
		return part.kind == 'n' ? xmlStrEqual(node->name, BAD_CAST part.name)
					: part.kind == '*' || !parent_of(node);
	const char *at = dom_attribute(node, "class") ?: "";
	for (size_t length; (length = next_word(&at)); at += length)
		if (strncmp(at, part.name, length) == 0 && !part.name[length])
			return true;
	return false;
}

/* From its last compound to its first, each at the nearest ancestor that fits. */
static bool selects(const GArray *selector, const xmlNode *node)
{
	const struct part *parts = (const struct part *)selector->data;
	bool may_climb = false;
	for (int end = (int)selector->len; node; node = parent_of(node)) {
		int at = end;
		while (at > 0 && !strchr(" >", parts[at - 1].kind) &&
		       part_fits(parts[at - 1], node))
			at--;
		if (at == 0)
			return true;
		if (strchr(" >", parts[at - 1].kind)) {
			end = at - 1;
			may_climb = parts[end].kind == ' ';
		} else if (!may_climb) {
			break;
		}
	}
	return false;
}

static void gather_rules(const struct cascade *cascade, GArray *found, const xmlNode *node,
			 char *key)
{
	const GArray *alike = g_hash_table_lookup(cascade->rules, key);
	for (unsigned i = 0; alike && i < alike->len; i++)
		if (selects(g_array_index(alike, struct rule, i).parts, node))
			g_array_append_val(found, g_array_index(alike, struct rule, i));
	g_free(key);
}

static int weaker_first(const void *first, const void *second)
{
	int64_t a = ((const struct rule *)first)->rank, b = ((const struct rule *)second)->rank;
	return (a > b) - (a < b);
}

static int important_last(const void *first, const void *second)
{
	return ((const struct declaration *)first)->important -
	       ((const struct declaration *)second)->important;
}

static void add_from_sheets(const struct cascade *cascade, GArray *list, const xmlNode *node)
{
	g_autoptr(GArray) found = g_array_new(false, false, sizeof(struct rule));
	const char *id = dom_attribute(node, "id") ?: "", *name = (const char *)node->name;
	gather_rules(cascade, found, node, g_strdup("*"));
	gather_rules(cascade, found, node, key_of('n', name, strlen(name)));
	gather_rules(cascade, found, node, key_of('#', id, strlen(id)));
	const char *at = dom_attribute(node, "class") ?: "";
	for (size_t length; (length = next_word(&at)); at += length)
		gather_rules(cascade, found, node, key_of('.', at, length));
	g_array_sort(found, weaker_first);
	for (unsigned i = 0; i < found->len; i++) {
		const GArray *more = g_array_index(found, struct rule, i).declarations;
		g_array_append_vals(list, more->data, more->len);
	}
}

const GArray *style_list(struct style_sheets *styles, xmlNode *node)
{
	struct cascade *cascade = (struct cascade *)styles;
	const char *own = node->_private ? NULL : dom_attribute(node, "style");
	if (node->_private || (!own && cascade->rule_count == 0))
		return node->_private;
	GArray *list = node->_private = new_array(cascade, sizeof(struct declaration));
	if (cascade->rule_count > 0)
		add_from_sheets(cascade, list, node);
	g_autofree char *plain = g_strdup(own ?: "");
	css_strip_comments(plain);
	read_declarations(cascade, list, plain);
	g_array_sort(list, important_last);
	return list;
}

static const char *implied_by_html(const xmlNode *node, const char *property)
{
	static const char *const IMPLIED[][3] = {
		{"font-weight", "b strong th h1 h2 h3 h4 h5 h6", "bold"},
		{"font-style", "i em", "italic"},
		{"font-size", "h1", "2em"},
		{"font-size", "h2", "1.5em"},
		{"font-size", "h3", "1.17em"},
		{"font-size", "small sub sup", "0.83em"},
		{"text-decoration", "u ins", "underline"},
		{"text-decoration", "s strike del", "line-through"},
		{"vertical-align", "sup", "super"},
		{"vertical-align", "sub", "sub"},
	};
	static const char *const SIZES[] = {"10px", "13px", "16px", "18px", "24px", "32px", "48px"};
	if (!node->ns || !xmlStrEqual(node->ns->href, BAD_CAST "http://www.w3.org/1999/xhtml"))
		return NULL;
	const char *size = dom_is(node, "font") ? dom_attribute(node, "size") : NULL;
	if (size && *size >= '1' && *size <= '7' && g_str_equal(property, "font-size"))
		return SIZES[*size - '1'];
	for (size_t i = 0; i < G_N_ELEMENTS(IMPLIED); i++)
		if (g_str_equal(property, IMPLIED[i][0]) && dom_is(node, IMPLIED[i][1]))
			return IMPLIED[i][2];
	return g_str_equal(property, "font-family") ? dom_attribute(node, "face") : NULL;
}

const char *style_own(struct style_sheets *styles, xmlNode *node, const char *property)
{
	return last_of(style_list(styles, node), property).value ?: dom_attribute(node, property) ?: implied_by_html(node, property);
}

const char *style_inherited(struct style_sheets *styles, xmlNode *node, const char *property)
{
	for (; node; node = parent_of(node)) {
		const char *value = style_own(styles, node, property);
		if (value && !g_str_equal(value, "inherit"))
			return value;
	}
	return NULL;
}

void style_set(struct style_sheets *styles, xmlNode *node, const char *property, const char *value)
{
	struct cascade *cascade = (struct cascade *)styles;
	/* Only where it must be, since older librsvgs cannot read an important font. */
	const char *rank =
		last_of(style_list(styles, node), property).important ? " !important" : NULL;
	g_autofree char *added = g_strconcat(property, ":", value, rank, NULL);
	g_autofree char *all = g_strconcat(dom_attribute(node, "style") ?: "", ";", added, NULL);
	if (!style_list(styles, node))
		node->_private = new_array(cascade, sizeof(struct declaration));
	read_declarations(cascade, node->_private, added);
	dom_set(node, "style", all);
}

/* Values. */

double style_length(const char *value, double em, double otherwise)
{
	char *unit;
	double number = g_ascii_strtod(value ?: "", &unit);
	if (!value || unit == value || !(fabs(number) < 1e6))
		return otherwise;
	return g_str_equal(unit, "em") ? number * em
	       : *unit == '%'          ? number * em / 100
				       : css_length(value);
}

double style_font_size(struct style_sheets *styles, xmlNode *node)
{
	if (!node)
		return 16;
	double outer = style_font_size(styles, parent_of(node));
	return CLAMP(style_length(style_own(styles, node, "font-size"), outer, outer), 0.01, 1e4);
}
