#include "show/ini-file.h"

#include <ini.h>
#include <string.h>

#include "base/text.h"

struct reader {
	ini_file_handler *handler;
	void *data;
	char *section;
	bool skipping;
	int line;
	struct error error;
};

void problems_add(GPtrArray *problems, const char *file, int line, const char *cause)
{
	g_ptr_array_add(problems,
			line ? g_strdup_printf("%s:%d: %s", file, line, cause) : g_strdup(cause));
}

static bool is_comment(const char *rest)
{
	rest += strspn(rest, " \t");
	return !*rest || *rest == ';' || *rest == '#';
}

/* A "#" must be set well apart, for "Room # 3" and "#ffaa00" are values. */
static bool starts_comment(const char *value, const char *at)
{
	if (*at == ';')
		return at == value || g_ascii_isspace(at[-1]);
	return *at == '#' && g_ascii_isspace(at[1]) && at - value >= 2 &&
	       (at[-1] == '\t' || (at[-1] == ' ' && at[-2] == ' '));
}

/* Quotes round a whole value are dropped, and keep in it what would start a comment. */
static char *bare_value(const char *value)
{
	static const char *const quotes[][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}};
	for (size_t i = 0; i < G_N_ELEMENTS(quotes); i++) {
		if (!g_str_has_prefix(value, quotes[i][0]))
			continue;
		const char *start = value + strlen(quotes[i][0]),
			   *end = strstr(start, quotes[i][1]);
		if (end && is_comment(end + strlen(quotes[i][1])))
			return g_strndup(start, end - start);
	}
	const char *end = value;
	while (*end && !starts_comment(value, end))
		end++;
	return g_strchomp(g_strndup(value, end - value));
}

static int on_pair(void *data, const char *section G_GNUC_UNUSED, const char *key,
		   const char *value)
{
	struct reader *reader = data;
	if (!reader->section)
		return error_set(&reader->error, "\"%.80s\" stands before any [section]", key);
	g_autofree char *bare = bare_value(value ? value : "");
	return reader->handler(reader->data, reader->section, key, bare, reader->line,
			       &reader->error);
}

/* inih neither reports a section that has no keys nor keeps a long name whole. */
static bool begin_section(struct reader *reader, const char *line)
{
	const char *end = strchr(line, ']');
	reader->skipping = true;
	if (!end || !is_comment(end + 1))
		return error_set(&reader->error, "a section's line must end with ]");
	g_free(reader->section);
	reader->section = g_strstrip(g_strndup(line + 1, end - line - 1));
	reader->skipping = !reader->handler(reader->data, reader->section, NULL, NULL, reader->line,
					    &reader->error);
	return !reader->skipping;
}

static bool parse_line(struct reader *reader, char *line)
{
	if (strlen(line) > LONGEST_INI_LINE)
		return error_set(&reader->error, "longer than the limit of %d bytes",
				 LONGEST_INI_LINE);
	/* Text pasted from a page brings no-break spaces; in a value's midst they are meant. */
	g_autofree char *plain = g_strstrip(text_plain_spaces(line));
	if (*plain == '[')
		return begin_section(reader, plain);
	for (char *space = line; (space = strstr(space, "\u00a0")); space += 2) {
		const char *equals = strchr(line, '=');
		if (!equals || space <= equals + 2 || is_comment(space + 2))
			memset(space, ' ', 2);
	}
	g_strstrip(line);
	if (reader->skipping || is_comment(line))
		return true;
	error_set(&reader->error, "expected \"key = value\" or a [section]");
	return ini_parse_string(line, on_pair, reader) == 0;
}

void ini_file_parse(const char *text, const char *name, ini_file_handler *handler, void *data,
		    GPtrArray *problems)
{
	ini_allow_inline_comments = false;
	ini_max_line = LONGEST_INI_LINE + 3;
	struct reader reader = {handler, data};
	while (*text && problems->len < MAX_PROBLEMS) {
		size_t length = strcspn(text, "\n");
		g_autofree char *line = g_strndup(text, length);
		text += length + (text[length] != '\0');
		reader.line++;
		if (!parse_line(&reader, line))
			problems_add(problems, name, reader.line, reader.error.text);
	}
	if (*text)
		problems_add(problems, name, reader.line,
			     "too many problems; the rest was not read");
	g_free(reader.section);
}

bool ini_file_set(struct settings *settings, const char *key, const char *value, int line,
		  struct error *error)
{
	int index = settings_find(settings, key);
	if (index >= 0)
		return settings_parse(settings, index, value, NULL, line, error);
	struct suggestion suggestion = {.word = key};
	for (int i = 0; i < settings->count; i++)
		suggestion_offer(&suggestion, settings->params[i].name);
	error_set(error, "[%s] has no key \"%.80s\"", settings->name, key);
	return suggestion_append(&suggestion, error);
}
