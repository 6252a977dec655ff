#include "programs/vitrine-page/selector.h"

#include <string.h>

#include "base/css.h"

enum {
	MOST_TESTS = 32,
	DEEPEST_LIST = 4,
	MOST_PLACES = 1 << 20,
	OF_AN_ID = 1 << 12,
	OF_A_CLASS = 1 << 6,
	OF_A_TAG = 1
};

enum test_kind {
	TEST_NEVER,
	TEST_ANY,
	TEST_TAG,
	TEST_ATTRIBUTE,
	TEST_PLACE,  /* among its siblings */
	TEST_ONE_OF, /* as in :is() */
	/* The rest lead to another element. */
	TEST_PARENT,
	TEST_ANCESTOR,
	TEST_NEIGHBOUR,
	TEST_SIBLING,
};

struct test {
	enum test_kind kind;
	bool negated;
	char comparison; /* as before the "=" in an attribute's test, or that sign; 0 for none */
	const char *name, *value;
	int every, first;        /* the "a" and "b" of :nth-child(an+b) */
	bool backward, same_tag; /* how places are counted */
	GArray *choices;         /* of selectors */
	/* The last whose place was found, so that a striped table is counted only once. */
	const GumboElement *counted;
	int count;
};

struct parser {
	const char *at;
	struct selector *selector;
	GStringChunk *names;
	int depth;
};

/* Browsers ignore the letter case of names on pages as old-fashioned as Word's. */
static const char *take_name(struct parser *parser, const char *prefix)
{
	g_autoptr(GString) name = g_string_new(prefix);
	parser->at = css_take(parser->at, name);
	return g_string_chunk_insert_const(parser->names, g_string_ascii_down(name)->str);
}

static bool take_sign(struct parser *parser, char sign)
{
	bool found = *parser->at == sign;
	parser->at += found;
	return found;
}

static struct test take_attribute(struct parser *parser)
{
	const char *end = css_find(parser->at, "]");
	struct test test = {TEST_ATTRIBUTE, .name = take_name(parser, "")};
	if (parser->at < end) {
		test.comparison = *parser->at;
		parser->at += strspn(parser->at, "~|^$*= ");
		test.value = take_name(parser, "");
	}
	parser->at = end + (*end == ']');
	return test;
}

static bool parse(struct selector *selector, const char *text, GStringChunk *names, int depth);

static struct test take_choices(struct parser *parser, const char *name, char *list)
{
	struct test test = {TEST_ONE_OF, *name == 'n',
			    .choices = g_array_new(FALSE, FALSE, sizeof(struct selector))};
	g_array_set_clear_func(test.choices, (GDestroyNotify)selector_finish);
	int strongest = 0;
	for (char *next; list; list = next) {
		struct selector choice;
		next = css_cut(list, ",");
		if (!parse(&choice, g_strstrip(list), parser->names, parser->depth + 1))
			continue;
		g_array_append_val(test.choices, choice);
		strongest = MAX(strongest, choice.specificity);
	}
	parser->selector->specificity += (*name == 'w' ? 0 : strongest) - OF_A_CLASS;
	return test;
}

/* `formula` is "odd", "even", "3" or "-2n + 3". */
static struct test test_place(const char *name, const char *formula)
{
	g_autoptr(GString) tight = g_string_new(css_says(formula, "odd")    ? "2n+1"
						: css_says(formula, "even") ? "2n"
									    : formula);
	g_string_replace(tight, " ", "", 0);
	char *rest = strchr(tight->str, 'n'), *end;
	gint64 every = rest ? g_ascii_strtoll(tight->str, &end, 10) : 0;
	if (rest && end != rest)
		every = *tight->str == '-' ? -1 : 1;
	else if (rest == tight->str)
		every = 1;
	gint64 first = g_ascii_strtoll(rest ? rest + 1 : tight->str, &end, 10);
	return (struct test){*end ? TEST_NEVER : TEST_PLACE,
			     .every = (int)CLAMP(every, -MOST_PLACES, MOST_PLACES),
			     .first = (int)CLAMP(first, -MOST_PLACES, MOST_PLACES),
			     .backward = strstr(name, "last"), .same_tag = strstr(name, "type")};
}

static struct test take_pseudo(struct parser *parser)
{
	take_sign(parser, ':');
	const char *name = take_name(parser, "");
	if (take_sign(parser, '(')) {
		const char *end = css_find(parser->at, ")");
		g_autofree char *inside = g_strndup(parser->at, end - parser->at);
		parser->at = end + (*end == ')');
		if (css_says(name, "not is where") && parser->depth < DEEPEST_LIST)
			return take_choices(parser, name, inside);
		return css_says(name, "nth-child nth-last-child nth-of-type nth-last-of-type")
			       ? test_place(name, inside)
			       : (struct test){TEST_NEVER};
	}
	if (css_says(name, "before after")) {
		parser->selector->pseudo = *name == 'b' ? PSEUDO_BEFORE : PSEUDO_AFTER;
		return (struct test){TEST_ANY};
	}
	if (css_says(name, "first-child last-child first-of-type last-of-type"))
		return test_place(name, "1");
	if (css_says(name, "link any-link checked"))
		return (struct test){TEST_ATTRIBUTE, .name = *name == 'c' ? name : "href"};
	return (struct test){css_says(name, "root") ? TEST_TAG : TEST_NEVER, .name = "html"};
}

static struct test take_test(struct parser *parser)
{
	struct selector *selector = parser->selector;
	char sign = *parser->at;
	if (take_sign(parser, '*'))
		return (struct test){TEST_ANY};
	if (take_sign(parser, '[') || take_sign(parser, ':')) {
		selector->specificity += OF_A_CLASS;
		return sign == '[' ? take_attribute(parser) : take_pseudo(parser);
	}
	bool tag = !take_sign(parser, '.') && !take_sign(parser, '#');
	const char *key = take_name(parser, tag ? "" : sign == '.' ? "." : "#");
	selector->specificity += tag ? OF_A_TAG : sign == '.' ? OF_A_CLASS : OF_AN_ID;
	selector->key = key;
	if (tag)
		return (struct test){*key ? TEST_TAG : TEST_NEVER, .name = key};
	return sign == '.' ? (struct test){TEST_ATTRIBUTE, false, '~', "class", key + 1}
			   : (struct test){TEST_ATTRIBUTE, false, '=', "id", key + 1};
}

static struct test take_combinator(struct parser *parser)
{
	parser->at += strspn(parser->at, CSS_SPACES);
	struct test test = {take_sign(parser, '>')   ? TEST_PARENT
			    : take_sign(parser, '+') ? TEST_NEIGHBOUR
			    : take_sign(parser, '~') ? TEST_SIBLING
						     : TEST_ANCESTOR};
	parser->at += strspn(parser->at, CSS_SPACES);
	parser->selector->key = "";
	return test;
}

static bool parse(struct selector *selector, const char *text, GStringChunk *names, int depth)
{
	struct test tests[MOST_TESTS] = {0};
	struct parser parser = {text, selector, names, depth};
	bool possible = true;
	*selector = (struct selector){.key = ""};
	while (*parser.at && selector->count < MOST_TESTS && possible) {
		struct test test = strchr(CSS_SPACES ">+~", *parser.at) ? take_combinator(&parser)
									: take_test(&parser);
		possible = test.kind != TEST_NEVER;
		tests[selector->count++] = test;
	}
	selector->tests = g_memdup2(tests, selector->count * sizeof *tests);
	if (possible && !*parser.at && selector->count > 0)
		return true;
	selector_finish(selector);
	return false;
}

bool selector_parse(struct selector *selector, const char *text, GStringChunk *names)
{
	return parse(selector, text, names, 0);
}

void selector_finish(struct selector *selector)
{
	for (int i = 0; i < selector->count; i++)
		g_clear_pointer(&selector->tests[i].choices, g_array_unref);
	g_free(selector->tests);
}

static const GumboElement *step(const GumboElement *element, int direction, long *steps)
{
	const GumboNode *node = element_node(element), *parent = node->parent;
	if (!parent || parent->type != GUMBO_NODE_ELEMENT)
		return NULL;
	const GumboVector *all = &parent->v.element.children;
	for (size_t i = node->index_within_parent + direction; direction && i < all->length;
	     i += direction, --*steps)
		if (element_child(&parent->v.element, i))
			return element_child(&parent->v.element, i);
	return direction ? NULL : &parent->v.element;
}

static bool has_attribute(const struct test *test, const GumboElement *element, long *steps)
{
	const char *value = element_attribute(element, test->name);
	if (!value || !test->comparison)
		return value;
	size_t length = strlen(value), wanted = strlen(test->value);
	*steps -= (long)(length / 4 + element->attributes.length / 4);
	switch (test->comparison) {
	case '~':
		return css_says(value, test->value);
	case '*':
		return strcasestr(value, test->value);
	case '$':
		return length >= wanted &&
		       !g_ascii_strcasecmp(value + length - wanted, test->value);
	default:
		return !g_ascii_strncasecmp(value, test->value, wanted + (test->comparison == '='));
	}
}

static bool is_in_place(struct test *test, const GumboElement *element, long *steps)
{
	int place = 1;
	for (const GumboElement *other = element;
	     (test->every > 0 || place <= test->first) && --*steps > 0 &&
	     (other = step(other, test->backward ? 1 : -1, steps));) {
		if (test->same_tag && other->tag != element->tag)
			continue;
		place += other == test->counted ? test->count : 1;
		if (other == test->counted)
			break;
	}
	if (test->every > 0) {
		test->counted = element;
		test->count = place;
	}
	int past = place - test->first;
	return past == 0 || (test->every && past % test->every == 0 && past / test->every > 0);
}

static bool passes(struct test *test, const GumboElement *element, long *steps)
{
	char name[LONGEST_TAG];
	switch (test->kind) {
	case TEST_TAG:
		return strcmp(element_name(element, name), test->name) == 0;
	case TEST_ATTRIBUTE:
		return has_attribute(test, element, steps);
	case TEST_PLACE:
		return is_in_place(test, element, steps);
	case TEST_ONE_OF:
		for (unsigned i = 0; i<test->choices->len && * steps> 0; i++)
			if (selector_matches(&g_array_index(test->choices, struct selector, i),
					     element, steps))
				return true;
		return false;
	default:
		return test->kind == TEST_ANY;
	}
}

/* From the last of `count` tests backwards. */
static bool passes_all(struct test *tests, int count, const GumboElement *element, long *steps)
{
	for (; count > 0 && tests[count - 1].kind < TEST_PARENT; count--)
		if (--*steps < 0 ||
		    passes(&tests[count - 1], element, steps) == tests[count - 1].negated)
			return false;
	if (count == 0)
		return true;
	enum test_kind kind = tests[count - 1].kind;
	while (--*steps > 0 && (element = step(element, kind >= TEST_NEIGHBOUR ? -1 : 0, steps))) {
		if (passes_all(tests, count - 1, element, steps))
			return true;
		if (kind == TEST_PARENT || kind == TEST_NEIGHBOUR)
			break;
	}
	return false;
}

bool selector_matches(const struct selector *selector, const GumboElement *element, long *steps)
{
	return passes_all(selector->tests, selector->count, element, steps);
}
