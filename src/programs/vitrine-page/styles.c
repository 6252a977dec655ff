#include "programs/vitrine-page/styles.h"

#include <string.h>

#include "base/checksum.h"
#include "base/css.h"

enum { MOST_RULES = 100000, MOST_STEPS = 40000000, MOST_LOOKS = 50000 };
enum { DEEPEST_GROUP = 8, LONGEST_VALUE = 400, LONGEST_PARENT = 1000, OFF_SCREEN = -4000 };
/* In the cascade, each outweighs all that follow it. A rule's specificity and order come last. */
static const uint64_t IMPORTANT = UINT64_C(1) << 62, INLINE = UINT64_C(1) << 61;

/* The names of each, among which `background` and the like stand for the part that is wanted. */
static const char *const NAMES[PROPERTIES] = {
	[CSS_BACKGROUND] = "background background-color mso-highlight",
	[CSS_BORDER_BOTTOM] = "border-bottom",
	[CSS_CLIP] = "clip",
	[CSS_COLOR] = "color",
	[CSS_CONTENT] = "content",
	[CSS_COUNTER_INCREMENT] = "counter-increment",
	[CSS_COUNTER_RESET] = "counter-reset",
	[CSS_DECORATION] = "text-decoration text-decoration-line",
	[CSS_DIRECTION] = "direction",
	[CSS_DISPLAY] = "display",
	[CSS_FILL] = "fill",
	[CSS_FLEX_DIRECTION] = "flex-direction flex-flow",
	[CSS_FLOAT] = "float",
	[CSS_FONT_FAMILY] = "font-family",
	[CSS_FONT_SIZE] = "font-size font",
	[CSS_FONT_STYLE] = "font-style font",
	[CSS_FONT_WEIGHT] = "font-weight font",
	[CSS_GRID_COLUMNS] = "grid-template-columns",
	[CSS_HEIGHT] = "height",
	[CSS_LEFT] = "left",
	[CSS_LIST_STYLE] = "list-style-type list-style",
	[CSS_MAX_HEIGHT] = "max-height",
	[CSS_MIN_HEIGHT] = "min-height",
	[CSS_MIN_WIDTH] = "min-width",
	[CSS_MSO_HIDE] = "mso-hide",
	[CSS_MSO_LIST] = "mso-list",
	[CSS_OPACITY] = "opacity",
	[CSS_OVERFLOW] = "overflow",
	[CSS_POSITION] = "position",
	[CSS_STROKE] = "stroke",
	[CSS_STROKE_WIDTH] = "stroke-width",
	[CSS_TEXT_ALIGN] = "text-align",
	[CSS_TRANSFORM] = "transform",
	[CSS_VERTICAL_ALIGN] = "vertical-align",
	[CSS_VISIBILITY] = "visibility",
	[CSS_WHITE_SPACE] = "white-space",
	[CSS_WIDTH] = "width",
	[CSS_MARGIN_TOP] = "margin-top margin",
	[CSS_MARGIN_RIGHT] = "margin-right margin-inline-end margin",
	[CSS_MARGIN_LEFT] = "margin-left margin-inline-start margin",
	[CSS_PADDING_TOP] = "padding-top padding",
	[CSS_PADDING_RIGHT] = "padding-right padding-inline-end padding",
	[CSS_PADDING_LEFT] = "padding-left padding-inline-start padding",
};

const struct declared NO_STYLE;

struct declaration {
	enum property property;
	bool important;
	const char *value;
};

struct rule {
	struct selector selector;
	GArray *declarations;
	uint64_t weight;
};

struct styles {
	GStringChunk *strings;        /* each once, so that equal looks have equal bytes */
	GHashTable *properties;       /* from a name to a bit for each that it sets */
	GHashTable *rules[PSEUDOS];   /* from a key to an array of them */
	GHashTable *variables;        /* those of the whole page */
	GHashTable *looks, *elements; /* each struct declared once; and which an element has */
	bool needs_no_name[PSEUDOS];  /* some rule can apply without a class or an id */
	int rule_count;
	long steps;
	bool cut_short;
};

static guint hash_look(const void *look)
{
	uint64_t sum = checksum(look, sizeof(struct declared));
	return (guint)(sum ^ sum >> 32);
}

static gboolean looks_equal(const void *one, const void *other)
{
	return memcmp(one, other, sizeof(struct declared)) == 0;
}

static void clear_rule(void *data)
{
	struct rule *rule = data;
	selector_finish(&rule->selector);
	g_array_unref(rule->declarations);
}

struct styles *styles_create(void)
{
	struct styles *styles = g_new(struct styles, 1);
	*styles = (struct styles){
		g_string_chunk_new(4096),
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
		.variables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.looks = g_hash_table_new_full(hash_look, looks_equal, g_free, NULL),
		.elements = g_hash_table_new(NULL, NULL),
		.steps = MOST_STEPS,
	};
	for (int i = 0; i < PSEUDOS; i++)
		styles->rules[i] = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
							 (GDestroyNotify)g_array_unref);
	return styles;
}

static const uint64_t *properties_named(struct styles *styles, const char *wanted)
{
	if (g_hash_table_size(styles->properties) > 0)
		return g_hash_table_lookup(styles->properties, wanted);
	for (int i = 0; i < PROPERTIES; i++) {
		g_auto(GStrv) names = g_strsplit(NAMES[i], " ", 0);
		for (char **name = names; *name; name++) {
			uint64_t *bits = g_hash_table_lookup(styles->properties, *name);
			if (!bits)
				g_hash_table_insert(styles->properties, g_strdup(*name),
						    bits = g_new0(uint64_t, 1));
			*bits |= UINT64_C(1) << i;
		}
	}
	return g_hash_table_lookup(styles->properties, wanted);
}

void styles_destroy(struct styles *styles)
{
	for (int i = 0; i < PSEUDOS; i++)
		g_hash_table_unref(styles->rules[i]);
	g_hash_table_unref(styles->properties);
	g_hash_table_unref(styles->variables);
	g_hash_table_unref(styles->looks);
	g_hash_table_unref(styles->elements);
	g_string_chunk_free(styles->strings);
	g_free(styles);
}

/* Of up to four lengths, clockwise from the top, the one for this side. */
static const char *side_of(const char *value, enum property property)
{
	const char *parts[4] = {value};
	int count = 1;
	while (count < 4 && *(value = css_find(value, CSS_SPACES)))
		parts[count++] = value += strspn(value, CSS_SPACES);
	int side = (property - CSS_MARGIN_TOP) % 3;
	return side == 0 ? parts[0] : side == 2 && count == 4 ? parts[3] : parts[count > 1];
}

static void declare(struct styles *styles, GArray *declarations, char *name, char *value)
{
	const uint64_t *properties = properties_named(styles, name);
	bool important = css_says(css_cut(value, "!"), "important");
	if (!properties || !*g_strstrip(value) || strlen(value) > LONGEST_VALUE)
		return;
	for (int i = 0; i < PROPERTIES; i++) {
		if (!(*properties >> i & 1))
			continue;
		const char *own = i >= CSS_MARGIN_TOP ? side_of(value, i) : value;
		struct declaration declaration = {
			i, important, g_string_chunk_insert_const(styles->strings, own)};
		g_array_append_val(declarations, declaration);
	}
}

static GArray *parse_declarations(struct styles *styles, char *text, bool page_wide)
{
	GArray *declarations = g_array_new(FALSE, FALSE, sizeof(struct declaration));
	for (char *next; text; text = next) {
		next = css_cut(text, ";");
		char *value = css_cut(text, ":");
		if (!value)
			continue;
		g_autofree char *name = g_ascii_strdown(g_strstrip(text), -1);
		if (!g_str_has_prefix(name, "--"))
			declare(styles, declarations, name, value);
		else if (page_wide && strlen(value) <= LONGEST_VALUE)
			g_hash_table_insert(
				styles->variables, g_strdup(text),
				g_string_chunk_insert_const(styles->strings, g_strstrip(value)));
	}
	return declarations;
}

static void add_rule(struct styles *styles, const char *selector, GArray *declarations)
{
	struct rule rule;
	if (styles->rule_count > MOST_RULES ||
	    !selector_parse(&rule.selector, selector, styles->strings))
		return;
	rule.declarations = g_array_ref(declarations);
	rule.weight = (uint64_t)rule.selector.specificity << 32 | ++styles->rule_count;
	styles->needs_no_name[rule.selector.pseudo] |= !strspn(rule.selector.key, ".#");
	GHashTable *by_key = styles->rules[rule.selector.pseudo];
	GArray *rules = g_hash_table_lookup(by_key, rule.selector.key);
	if (!rules) {
		rules = g_array_new(FALSE, FALSE, sizeof rule);
		g_array_set_clear_func(rules, clear_rule);
		g_hash_table_insert(by_key, (char *)rule.selector.key, rules);
	}
	g_array_append_val(rules, rule);
}

/* In a nested rule, "&" stands for the selectors of its parent. */
static char *join_selectors(const char *parent, char *nested)
{
	g_autofree char *one =
		*css_find(parent, ",") ? g_strdup_printf(":is(%s)", parent) : g_strdup(parent);
	GString *all = g_string_new(NULL);
	for (char *next; nested && all->len < LONGEST_PARENT; nested = next) {
		next = css_cut(nested, ",");
		g_string_append_printf(all, "%s%s%.*s", all->len ? "," : "",
				       strchr(nested, '&') ? "" : "& ", LONGEST_PARENT,
				       g_strstrip(nested));
	}
	g_string_replace(all, "&", g_strstrip(one), DEEPEST_GROUP);
	return g_string_free(all, FALSE);
}

static bool group_applies(const char *head)
{
	return g_str_has_prefix(head, "@media")
		       ? css_media_applies(head + strlen("@media"))
		       : css_says(head, "@layer @supports") && !css_says(head, "not");
}

static void add_declarations(struct styles *styles, const char *list, char *text)
{
	g_autoptr(GArray) declarations =
		parse_declarations(styles, text, css_says(list, ":root html body"));
	g_autofree char *copy = declarations->len > 0 ? g_strdup(list) : NULL;
	for (char *selector = copy, *next; selector; selector = next) {
		next = css_cut(selector, ",");
		add_rule(styles, g_strstrip(selector), declarations);
	}
}

/* `block` has declarations, and perhaps rules among them. */
static void add_rules(struct styles *styles, const char *selectors, char *block, int depth)
{
	for (char *open; block && *(open = css_find(block, "{"));) {
		char *head = block, *rest = css_cut(open + 1, "}");
		*open = '\0';
		for (char *end; *(end = css_find(head, ";"));)
			head = end + 1;
		bool may_nest = depth < DEEPEST_GROUP &&
				strnlen(selectors, LONGEST_PARENT) < LONGEST_PARENT;
		if (!may_nest) {
			styles->cut_short = true;
			*head = '\0';
			add_declarations(styles, selectors, block);
			return;
		}
		if (head > block) {
			head[-1] = '\0';
			add_declarations(styles, selectors, block);
		}
		g_autofree char *joined =
			*g_strchug(head) == '@' ? NULL : join_selectors(selectors, head);
		if (joined || group_applies(head))
			add_rules(styles, joined ?: selectors, open + 1, depth + 1);
		block = rest;
	}
	add_declarations(styles, selectors, block);
}

static void add_import(char *text, import_function *import, void *data)
{
	const char *media = css_cut(g_strstrip(text), CSS_SPACES);
	text += g_ascii_strncasecmp(text, "url(", 4) == 0 ? 4 : 0;
	if (import && css_media_applies(media))
		import(data, g_strstrip(g_strdelimit(text, "\"')", ' ')));
}

static void parse_sheet(struct styles *styles, char *text, import_function *import, void *data,
			int depth)
{
	while (text && *(text += strspn(text, CSS_SPACES ";}"))) {
		char *head = text, *block = css_find(head, *head == '@' ? "{;" : "{");
		bool has_block = *block == '{';
		text = *block ? block + 1 : NULL;
		*block++ = '\0';
		if (has_block)
			text = css_cut(block, "}");

		if (!has_block && g_str_has_prefix(head, "@import"))
			add_import(head + strlen("@import"), import, data);
		else if (has_block && *head != '@')
			add_rules(styles, head, block, depth);
		else if (has_block && depth < DEEPEST_GROUP && group_applies(head))
			parse_sheet(styles, block, NULL, NULL, depth + 1);
	}
}

void styles_add_sheet(struct styles *styles, const char *text, size_t size, import_function *import,
		      void *data)
{
	g_autofree char *copy = g_utf8_make_valid(text, (gssize)size);
	css_strip_comments(copy);
	parse_sheet(styles, copy + (g_str_has_prefix(copy, "\ufeff") ? 3 : 0), import, data, 0);
}

/* A value that is one var(), by the page's own variables or else its fallback. */
static const char *resolve(struct styles *styles, const char *value)
{
	for (int turn = 0; value && g_str_has_prefix(value, "var("); turn++) {
		g_autofree char *name = g_strdup(value + strlen("var("));
		css_cut(name, ")");
		char *fallback = css_cut(name, ",");
		value = turn < DEEPEST_GROUP
				? g_hash_table_lookup(styles->variables, g_strstrip(name))
				: NULL;
		if (!value && fallback)
			value = g_string_chunk_insert_const(styles->strings, g_strstrip(fallback));
	}
	return value;
}

struct cascade {
	struct declared declared;
	uint64_t weights[PROPERTIES];
};

static void apply(struct styles *styles, struct cascade *cascade, const GArray *declarations,
		  uint64_t weight)
{
	styles->steps -= declarations->len;
	for (unsigned i = 0; i < declarations->len; i++) {
		struct declaration one = g_array_index(declarations, struct declaration, i);
		uint64_t own = weight | (one.important ? IMPORTANT : 0);
		if (own >= cascade->weights[one.property]) {
			cascade->weights[one.property] = own;
			cascade->declared.of[one.property] = one.value;
		}
	}
}

static void apply_rules(struct styles *styles, struct cascade *cascade, const GumboElement *element,
			const GArray *rules)
{
	for (unsigned i = 0; rules && i < rules->len && styles->steps > 0; i++) {
		const struct rule *rule = &g_array_index(rules, struct rule, i);
		if (selector_matches(&rule->selector, element, &styles->steps))
			apply(styles, cascade, rule->declarations, rule->weight);
	}
}

/* Those that are kept under each word of `names`, with `sign` before it. */
static void apply_named(struct styles *styles, struct cascade *cascade, const GumboElement *element,
			GHashTable *by_key, char sign, const char *names)
{
	char key[256] = {sign};
	for (size_t length; names && *names; names += MAX(length, 1)) {
		length = strcspn(names, CSS_SPACES);
		if (length == 0 || length > sizeof key - 2)
			continue;
		for (size_t i = 0; i < length; i++)
			key[i + 1] = g_ascii_tolower(names[i]);
		key[length + 1] = '\0';
		apply_rules(styles, cascade, element, g_hash_table_lookup(by_key, key));
	}
}

static const struct declared *compute(struct styles *styles, const GumboElement *element,
				      enum pseudo pseudo)
{
	struct cascade cascade = {0};
	GHashTable *by_key = styles->rules[pseudo];
	char name[LONGEST_TAG];
	apply_rules(styles, &cascade, element, g_hash_table_lookup(by_key, ""));
	apply_rules(styles, &cascade, element,
		    g_hash_table_lookup(by_key, element_name(element, name)));
	apply_named(styles, &cascade, element, by_key, '.', element_attribute(element, "class"));
	apply_named(styles, &cascade, element, by_key, '#', element_attribute(element, "id"));

	g_autofree char *own = pseudo ? NULL : g_strdup(element_attribute(element, "style"));
	if (own) {
		css_strip_comments(own);
		g_autoptr(GArray) declarations = parse_declarations(styles, own, false);
		apply(styles, &cascade, declarations, INLINE);
	}
	if (looks_equal(&cascade.declared, &NO_STYLE))
		return &NO_STYLE;
	for (int i = 0; i < PROPERTIES; i++)
		cascade.declared.of[i] = resolve(styles, cascade.declared.of[i]);

	struct declared *look = g_hash_table_lookup(styles->looks, &cascade.declared);
	if (!look && g_hash_table_size(styles->looks) < MOST_LOOKS)
		g_hash_table_add(styles->looks, look = g_memdup2(&cascade.declared, sizeof *look));
	return look ? look : &NO_STYLE;
}

const struct declared *styles_of(struct styles *styles, const GumboElement *element,
				 enum pseudo pseudo)
{
	if ((element->attributes.length == 0 && !styles->needs_no_name[pseudo]) ||
	    (pseudo != PSEUDO_NONE && g_hash_table_size(styles->rules[pseudo]) == 0))
		return &NO_STYLE;
	if (pseudo != PSEUDO_NONE)
		return compute(styles, element, pseudo);
	const struct declared *look = g_hash_table_lookup(styles->elements, element);
	if (!look) {
		look = compute(styles, element, pseudo);
		g_hash_table_insert(styles->elements, (void *)element, (void *)look);
	}
	return look;
}

bool styles_hide(const struct declared *css)
{
	if (css == &NO_STYLE)
		return false;
	/* How words are kept for screen readers alone. */
	const char *clip = css->of[CSS_CLIP] ?: "";
	bool aside = css_says(css->of[CSS_POSITION], "absolute fixed") &&
		     (css_length(css->of[CSS_LEFT]) < OFF_SCREEN ||
		      (g_str_has_prefix(clip, "rect(") && !clip[strspn(clip, "rect(01px, )")]));
	return aside || css_says(css->of[CSS_DISPLAY], "none") ||
	       css_says(css->of[CSS_VISIBILITY], "hidden collapse") ||
	       css_says(css->of[CSS_MSO_HIDE], "all screen");
}

bool styles_are_spent(const struct styles *styles)
{
	return styles->cut_short || styles->rule_count > MOST_RULES || styles->steps <= 0 ||
	       g_hash_table_size(styles->looks) == MOST_LOOKS;
}
