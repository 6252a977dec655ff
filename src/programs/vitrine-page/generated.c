#include "programs/vitrine-page/generated.h"

#include <string.h>

#include "base/css.h"

enum { LARGEST = 999999999 };

static struct counter *find(struct counters *counters, const char *name)
{
	for (int i = counters->count; i-- > 0;)
		if (counters->all[i].name == name)
			return &counters->all[i];
	return NULL;
}

/* `list` is of names, each with an optional number. */
static void change(struct counters *counters, const char *list, int depth, bool resets)
{
	while (list && *(list += strspn(list, CSS_SPACES))) {
		g_autoptr(GString) name = g_string_new(NULL);
		const char *after = css_take(list, name);
		char *end;
		gint64 number = g_ascii_strtoll(after, &end, 10);
		number = end > after ? CLAMP(number, -LARGEST, LARGEST) : !resets;
		list = name->len > 0 ? end : NULL;

		struct counter *counter = find(counters, g_intern_string(name->str));
		if (!counter || (resets && counter->depth < depth)) {
			/* The oldest gives way: Google Docs makes one for each list. */
			if (counters->count == G_N_ELEMENTS(counters->all))
				memmove(counters->all, counters->all + 1,
					--counters->count * sizeof *counter);
			counter = &counters->all[counters->count++];
			*counter = (struct counter){g_intern_string(name->str), 0, depth};
		}
		counter->value =
			(int)CLAMP(number + (resets ? 0 : counter->value), -LARGEST, LARGEST);
	}
}

void counters_step(struct counters *counters, const struct declared *css, int depth)
{
	while (counters->count > 0 && counters->all[counters->count - 1].depth > depth)
		counters->count--;
	change(counters, css->of[CSS_COUNTER_RESET], depth, true);
	change(counters, css->of[CSS_COUNTER_INCREMENT], depth, false);
}

static void append_roman(GString *text, int number)
{
	static const char *const SIGNS[] = {"m",  "cm", "d",  "cd", "c",  "xc", "l",
					    "xl", "x",  "ix", "v",  "iv", "i"};
	static const int VALUES[] = {1000, 900, 500, 400, 100, 90, 50, 40, 10, 9, 5, 4, 1};
	for (size_t i = 0; i < G_N_ELEMENTS(VALUES); i++)
		for (; number >= VALUES[i]; number -= VALUES[i])
			g_string_append(text, SIGNS[i]);
}

void generated_append_number(GString *text, int number, const char *style)
{
	size_t start = text->len;
	if (number > 0 && css_says(style, "lower-alpha lower-latin upper-alpha upper-latin"))
		for (; number-- > 0; number /= 26)
			g_string_insert_c(text, (gssize)start, (char)('a' + number % 26));
	else if (number > 0 && number < 4000 && css_says(style, "lower-roman upper-roman"))
		append_roman(text, number);
	else
		g_string_append_printf(text, "%0*d",
				       css_says(style, "decimal-leading-zero") ? 2 : 1, number);
	for (; start < text->len && css_says(style, "upper-alpha upper-latin upper-roman"); start++)
		text->str[start] = g_ascii_toupper(text->str[start]);
}

/* Returns false for a counter that nothing has set. */
static bool append_call(GString *text, struct counters *counters, const GumboElement *element,
			const char *function, const char *arguments)
{
	g_autoptr(GString) first = g_string_new(NULL), joint = g_string_new(NULL);
	const char *rest = css_take(arguments + strspn(arguments, CSS_SPACES), first);
	bool all = g_str_equal(function, "counters");
	if (g_str_equal(function, "attr"))
		g_string_append(text, element_attribute(element, first->str) ?: "");
	if (!all && !g_str_equal(function, "counter"))
		return true;

	if (all)
		rest = css_take(rest + strspn(rest, "," CSS_SPACES), joint);
	g_autofree char *style = g_strndup(rest, strcspn(rest, ")"));
	const struct counter *last = find(counters, g_intern_string(first->str));
	for (const struct counter *each = all ? counters->all : last; last && each <= last;
	     each++) {
		if (each->name != last->name)
			continue;
		generated_append_number(text, each->value, style);
		g_string_append(text, each < last ? joint->str : "");
	}
	return last;
}

/* The characters of an icon font mean nothing in another. */
static char *without_icons(const char *text)
{
	GString *kept = g_string_new(NULL);
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	for (const char *at = valid; *at; at = g_utf8_next_char(at))
		if (g_unichar_type(g_utf8_get_char(at)) != G_UNICODE_PRIVATE_USE)
			g_string_append_unichar(kept, g_utf8_get_char(at));
	return g_string_free(kept, FALSE);
}

char *generated_text(struct counters *counters, struct styles *styles, const GumboElement *element,
		     enum pseudo pseudo, int depth)
{
	const struct declared *css = styles_of(styles, element, pseudo);
	const char *at = css->of[CSS_CONTENT];
	if (!at || g_str_equal(at, "none") || styles_hide(css) ||
	    css_says(css->of[CSS_OPACITY], "0"))
		return NULL;
	counters_step(counters, css, depth + 1);
	g_autoptr(GString) text = g_string_new(NULL), word = g_string_new(NULL);
	for (; *at && *at != '/' && text->len < MAX_PAGE_BYTES; at += strspn(at, CSS_SPACES)) {
		bool quoted = *at == '"' || *at == '\'';
		const char *after = css_take(at, quoted ? text : g_string_truncate(word, 0));
		if (!quoted && *after == '(' &&
		    !append_call(text, counters, element, word->str, after + 1))
			return NULL;
		at = quoted ? after : css_find(at, CSS_SPACES);
	}
	return without_icons(text->str);
}
