#include "base/spelling.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#define DIGITS "0123456789"
#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const char *skip_spaces(const char *text)
{
	return text + strspn(text, " \t");
}

/* Reads a number and the spaces after it, and moves `text` on. */
static bool take_number(const char **text, bool decimal_comma, double *number)
{
	const char *start = *text, *whole = start + (*start == '-' || *start == '+');
	const char *mark = whole + strspn(whole, DIGITS), *end = mark;
	if ((*mark == '.' || (*mark == ',' && decimal_comma)) && g_ascii_isdigit(mark[1]))
		end = mark + 1 + strspn(mark + 1, DIGITS);
	if (end == whole || (*mark == ',' && end - mark == 4 && *whole != '0'))
		return false;
	if (g_ascii_tolower(*end) == 'e' &&
	    g_ascii_isdigit(end[1 + (end[1] == '-' || end[1] == '+')]))
		end += 2 + strspn(end + 2, DIGITS);

	char digits[48];
	if ((size_t)(end - start) >= sizeof digits)
		return false;
	g_strlcpy(digits, start, end - start + 1);
	*number = g_ascii_strtod(g_strdelimit(digits, ",", '.'), NULL);
	*text = skip_spaces(end);
	return isfinite(*number);
}

static bool take_fraction(const char **text, bool decimal_comma, double *number)
{
	if (!take_number(text, decimal_comma, number))
		return false;
	if (**text == '%') {
		*number /= 100;
		*text = skip_spaces(*text + 1);
	}
	return true;
}

bool spelling_number(const char *text, double *number)
{
	return take_fraction(&text, true, number) && !*text;
}

static double take_unit(const char **text)
{
	const struct {
		const char *const *words;
		double seconds;
	} units[] = {
		{WORDS("ms"), 0.001},
		{WORDS("s", "sec", "secs", "second", "seconds"), 1},
		{WORDS("m", "min", "mins", "minute", "minutes"), 60},
		{WORDS("h", "hr", "hrs", "hour", "hours"), 3600},
	};
	char word[16] = "";
	for (size_t length = 0; g_ascii_isalpha(**text) && length < sizeof word - 1; length++)
		word[length] = *(*text)++;
	*text = skip_spaces(*text);
	for (size_t i = 0; i < G_N_ELEMENTS(units); i++)
		if (spelling_find(word, units[i].words) >= 0)
			return units[i].seconds;
	return 0;
}

bool spelling_duration(const char *text, double *seconds)
{
	*seconds = 0;
	if (spelling_find(text, WORDS("never", "none", "off")) >= 0)
		return true;
	/* The last of "1:30" or "1:00:00" is seconds. */
	if (strchr(text, ':')) {
		for (int parts = 1;; text++, parts++) {
			double part;
			if (!g_ascii_isdigit(*text) || !take_number(&text, true, &part) ||
			    (parts > 1 && part >= 60))
				return false;
			*seconds = *seconds * 60 + part;
			if (*text != ':')
				return !*text && parts <= 3;
		}
	}
	double larger = INFINITY;
	do {
		double count;
		if (!take_number(&text, true, &count))
			return false;
		/* A bare number is seconds, or after "1h" minutes. */
		double unit = *text ? take_unit(&text) : larger == 3600 ? 60 : 1;
		if (unit == 0 || unit >= larger || (count < 0 && isfinite(larger)))
			return false;
		*seconds += count * unit;
		larger = unit;
	} while (*text);
	return true;
}

bool spelling_ratio(const char *text, double *ratio)
{
	double below = 1;
	*ratio = 0;
	if (spelling_find(text, WORDS("free", "none")) >= 0)
		return true;
	if (!take_number(&text, true, ratio))
		return false;
	if (*text && strchr(":/xX", *text)) {
		text = skip_spaces(text + 1);
		if (!take_number(&text, true, &below) || below <= 0)
			return false;
	}
	*ratio /= below;
	return !*text && *ratio >= 0;
}

bool spelling_flag(const char *text, bool *flag)
{
	int index = spelling_find(text, WORDS("no", "yes", "off", "on", "false", "true", "0", "1"));
	*flag = index % 2 == 1;
	return index >= 0;
}

bool spelling_color(const char *text, struct color *color)
{
	int named = spelling_find(text, WORDS("black", "white"));
	if (named >= 0) {
		*color = (struct color){named, named, named, 1};
		return true;
	}
	text += *text == '#';
	size_t length = strlen(text), step = length / 3;
	if ((length != 3 && length != 6) || strspn(text, DIGITS "abcdefABCDEF") != length)
		return false;
	float channels[3];
	for (int i = 0; i < 3; i++, text += step)
		channels[i] = (g_ascii_xdigit_value(text[0]) * 16 +
			       g_ascii_xdigit_value(text[step - 1])) /
			      255.0f;
	*color = (struct color){channels[0], channels[1], channels[2], 1};
	return true;
}

static bool take_list(const char *text, bool decimal_comma, double *parts, int count)
{
	for (int i = 0; i < count; i++) {
		if (i > 0 && (*text == ',' || *text == ';'))
			text = skip_spaces(text + 1);
		if (!take_fraction(&text, decimal_comma, &parts[i]))
			return false;
	}
	return !*text;
}

bool spelling_box(const char *text, struct box *box)
{
	double parts[4];
	if (!take_list(text, false, parts, 4) && !take_list(text, true, parts, 4))
		return false;
	*box = (struct box){parts[0], parts[1], parts[2], parts[3]};
	return true;
}

bool spelling_point(const char *text, struct point *point)
{
	double parts[2];
	if (!take_list(text, false, parts, 2) && !take_list(text, true, parts, 2))
		return false;
	*point = (struct point){parts[0], parts[1]};
	return true;
}

static char plain_letter(char c)
{
	return c == '_' || c == ' ' ? '-' : g_ascii_tolower(c);
}

bool spelling_same(const char *a, const char *b)
{
	while (*a && plain_letter(*a) == plain_letter(*b))
		a++, b++;
	return !*a && !*b;
}

int spelling_find(const char *text, const char *const *words)
{
	for (int i = 0; words && words[i]; i++)
		if (spelling_same(text, words[i]))
			return i;
	return -1;
}

void spelling_as_words(const char *key, char *words, size_t size)
{
	g_strlcpy(words, key, size);
	g_strdelimit(words, "-", ' ');
	words[0] = g_ascii_toupper(words[0]);
}
