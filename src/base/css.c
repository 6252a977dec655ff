#include "base/css.h"

#include <math.h>
#include <string.h>

#include "base/geometry.h"

enum { SCREEN_WIDTH = 1920 };

static const char *end_of_string(const char *text)
{
	char quote = *text++;
	for (; *text && *text != quote && *text != '\n'; text++)
		text += *text == '\\' && text[1];
	return text + (*text == quote);
}

char *css_find(const char *text, const char *stops)
{
	for (int depth = 0; *text && (depth > 0 || !strchr(stops, *text));) {
		if (*text == '"' || *text == '\'') {
			text = end_of_string(text);
			continue;
		}
		if (*text == '(' || *text == '[' || *text == '{')
			depth++;
		else if (depth > 0 && (*text == ')' || *text == ']' || *text == '}'))
			depth--;
		text += *text == '\\' && text[1] ? 2 : 1;
	}
	return (char *)text;
}

char *css_cut(char *text, const char *stops)
{
	char *stop = css_find(text, stops);
	if (!*stop)
		return NULL;
	*stop = '\0';
	return stop + 1;
}

void css_strip_comments(char *text)
{
	while (*(text += strcspn(text, "\"'/<-"))) {
		size_t length = 0;
		if (text[0] == '/' && text[1] == '*') {
			const char *end = strstr(text + 2, "*/");
			length = end ? (size_t)(end + 2 - text) : strlen(text);
		} else if (strncmp(text, "<!--", 4) == 0 || strncmp(text, "-->", 3) == 0) {
			length = *text == '<' ? 4 : 3;
		}
		memset(text, ' ', length);
		text = *text == '"' || *text == '\'' ? (char *)end_of_string(text) : text + 1;
	}
}

static const char *take_escape(const char *text, GString *taken)
{
	gunichar code = 0;
	int digits = 0;
	for (; digits < 6 && g_ascii_isxdigit(*text); digits++)
		code = code * 16 + g_ascii_xdigit_value(*text++);
	if (digits == 0) {
		g_string_append_c(taken, *text);
		return text + 1;
	}
	g_string_append_unichar(taken, code && g_unichar_validate(code) ? code : 0xfffd);
	return text + (*text == ' ');
}

const char *css_take(const char *text, GString *taken)
{
	char quote = *text == '"' || *text == '\'' ? *text++ : '\0';
	while (*text && *text != quote) {
		if (*text == '\\' && text[1])
			text = take_escape(text + 1, taken);
		else if (quote || g_ascii_isalnum(*text) || strchr("-_", *text) || *text & 0x80)
			g_string_append_c(taken, *text++);
		else
			break;
	}
	return text + (quote && *text);
}

bool css_says(const char *value, const char *words)
{
	for (size_t length; value && *value; value += MAX(length, 1)) {
		length = strcspn(value, CSS_SPACES ",\"'");
		for (const char *word = words; length > 0 && *word; word += strspn(word, " ")) {
			size_t own = strcspn(word, " ");
			if (own == length && g_ascii_strncasecmp(word, value, length) == 0)
				return true;
			word += own;
		}
	}
	return false;
}

float css_length(const char *value)
{
	static const struct {
		const char *name;
		float pixels;
	} UNITS[] = {{"px", 1},   {"pt", 96 / 72.0f}, {"pc", 16},
		     {"in", 96},  {"em", 16},         {"ex", 8},
		     {"rem", 16}, {"cm", 96 / 2.54f}, {"mm", 9.6f / 2.54f}};
	char *unit;
	float number = clampf((float)g_ascii_strtod(value ? value : "", &unit), -1e6f, 1e6f);
	for (size_t i = 0; i < G_N_ELEMENTS(UNITS); i++)
		if (g_ascii_strncasecmp(unit, UNITS[i].name, strlen(UNITS[i].name)) == 0)
			return number * UNITS[i].pixels;
	return g_ascii_isalpha(*unit) || *unit == '%' ? 0 : number;
}

static float channel_of_hsl(const float *hsl, float place)
{
	float sector = fmodf(place + hsl[0] / 30 + 120, 12), lightness = hsl[2] / 100;
	float amplitude = hsl[1] / 100 * fminf(lightness, 1 - lightness);
	return 255 * (lightness - amplitude * clampf(fminf(sector - 3, 9 - sector), -1, 1));
}

static char *color_from_function(const char *text, bool hsl)
{
	float parts[4] = {0, 0, 0, 1};
	for (int i = 0; i < 4 && *text != ')'; i++) {
		char *end;
		parts[i] = clampf((float)g_ascii_strtod(text, &end), -3600, 3600);
		if (end == text && i < 3)
			return NULL;
		parts[i] = end == text ? 1 : parts[i] * (*end == '%' && !hsl && i < 3 ? 2.55f : 1);
		text = end + strspn(end, "%deg,/" CSS_SPACES);
	}
	int rgb = 0;
	for (int i = 0; i < 3; i++)
		rgb = rgb << 8 |
		      (int)lroundf(
			      clampf(hsl ? channel_of_hsl(parts, 12 - 4 * i) : parts[i], 0, 255));
	return parts[3] > 0 ? g_strdup_printf("#%06x", rgb) : g_strdup("");
}

char *css_color(const char *value)
{
	if (!value || css_says(value, "inherit currentcolor unset"))
		return NULL;
	if (css_says(value, "transparent none initial"))
		return g_strdup("");
	g_autofree char *text = g_ascii_strdown(value, (gssize)strnlen(value, 80));
	if ((g_str_has_prefix(text, "rgb") || g_str_has_prefix(text, "hsl")) && strchr(text, '('))
		return color_from_function(strchr(text, '(') + 1, *text == 'h');
	if (*text != '#') {
		size_t letters = strspn(text, G_CSET_a_2_z);
		return letters > 0 && letters < 32 && text[letters] != '('
			       ? g_strndup(text, letters)
			       : NULL;
	}
	size_t digits = strspn(text + 1, "0123456789abcdef"), kept = digits < 6 ? 3 : 6;
	if (digits < kept)
		return NULL;
	return digits > kept && strspn(text + 1 + kept, "0") == digits - kept
		       ? g_strdup("")
		       : g_strndup(text, 1 + kept);
}

static bool feature_applies(char *feature)
{
	const char *value = css_cut(feature, ":") ?: "";
	const char *sign = strpbrk(feature, "<>");
	if (sign && strstr(feature, "width") && strstr(feature, "width") < sign)
		return (*sign == '>') == (SCREEN_WIDTH > css_length(sign + strspn(sign, "<>=")));
	if (css_says(feature, "min-width min-device-width"))
		return css_length(value) <= SCREEN_WIDTH;
	if (css_says(feature, "max-width max-device-width"))
		return css_length(value) >= SCREEN_WIDTH;
	return css_says(feature, "min-height") || css_says(value, "landscape light");
}

static bool query_applies(char *query)
{
	bool negated = false, applies = true;
	for (char *next; query; query = next) {
		next = css_cut(query, CSS_SPACES);
		if (*query == '(')
			applies &= feature_applies(g_strdelimit(query, "()", ' '));
		else if (css_says(query, "not"))
			negated = true;
		else
			applies &= !*query || css_says(query, "only and screen all");
	}
	return applies != negated;
}

bool css_media_applies(const char *queries)
{
	g_autofree char *copy = g_strdup(queries);
	for (char *query = copy, *next; query; query = next) {
		next = css_cut(query, ",");
		if (query_applies(query))
			return true;
	}
	return !queries;
}
