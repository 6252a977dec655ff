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

const char *const ini_quotes[INI_QUOTE_KINDS][2] = {{"\"", "\""}, {"'", "'"}, {"“", "”"}};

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

/* Quotes round a whole value are dropped, and keep in it what would start a comment. `value` lies
 * at `read->start` of the line, and has lost some no-break spaces that `written` still has. */
static void read_value(struct ini_line *read, const char *value, const char *written)
{
	for (int i = 0; i < INI_QUOTE_KINDS; i++) {
		size_t open = strlen(ini_quotes[i][0]), close = strlen(ini_quotes[i][1]);
		const char *end = g_str_has_prefix(value, ini_quotes[i][0])
					  ? strstr(value + open, ini_quotes[i][1])
					  : NULL;
		if (end && is_comment(end + close)) {
			read->value = g_strndup(written + read->start + open, end - value - open);
			read->end = read->start + (end - value) + close;
			return;
		}
	}
	const char *end = value;
	while (*end && !starts_comment(value, end))
		end++;
	read->value = g_strchomp(g_strndup(value, end - value));
	read->end = read->start + strlen(read->value);
}

struct pair_reader {
	const char *written, *plain;
	struct ini_line *read;
};

static int on_pair(void *data, const char *section G_GNUC_UNUSED, const char *key,
		   const char *value)
{
	struct pair_reader *reader = data;
	const char *sign = strpbrk(reader->plain, "=:");
	if (!sign || !value)
		return false;
	reader->read->name = g_strdup(key);
	reader->read->start = strstr(sign + 1, value) - reader->plain;
	read_value(reader->read, value, reader->written);
	return true;
}

static bool is_short(const char *line, struct error *error)
{
	return strlen(line) <= LONGEST_INI_LINE ||
	       error_set(error, "longer than the limit of %d bytes", LONGEST_INI_LINE);
}

bool ini_read_key(const char *line, struct ini_line *read, struct error *error)
{
	*read = (struct ini_line){0};
	if (!is_short(line, error))
		return false;
	/* Text pasted from a page brings no-break spaces; in a value's midst they are meant. */
	g_autofree char *plain = g_strdup(line);
	const char *equals = strchr(plain, '=');
	for (char *space = plain; (space = strstr(space, "\u00a0")); space += 2)
		if (!equals || space <= equals + 2 || is_comment(space + 2))
			memset(space, ' ', 2);
	ini_allow_inline_comments = false;
	ini_max_line = LONGEST_INI_LINE + 3;
	return ini_parse_string(plain, on_pair, &(struct pair_reader){line, plain, read}) == 0 ||
	       error_set(error, "expected \"key = value\" or a [section]");
}

static const char *skip_spaces(const char *at, const char *end)
{
	while (at < end) {
		gunichar letter = *at & 0x80 ? g_utf8_get_char_validated(at, end - at) : 0;
		if (!g_ascii_isspace(*at) &&
		    !(letter && g_unichar_type(letter) == G_UNICODE_SPACE_SEPARATOR))
			break;
		at = g_utf8_next_char(at);
	}
	return at;
}

enum ini_line_kind ini_line_kind(const char *line, size_t length)
{
	const char *end = line + length, *first = skip_spaces(line, end);
	return length > LONGEST_INI_LINE        ? INI_KEY
	       : first == end                   ? INI_BLANK
	       : *first == ';' || *first == '#' ? INI_COMMENT
	       : *first == '['                  ? INI_SECTION
						: INI_KEY;
}

/* The first "]", or else the one that matches the "[", so that a name may hold brackets. */
static const char *closing_bracket(const char *open)
{
	const char *end = strchr(open, '\0'), *first = strchr(open, ']');
	int depth = 0;
	for (const char *at = open; at < end; at++) {
		depth += (*at == '[') - (*at == ']');
		if ((at == first || depth == 0) && is_comment(skip_spaces(at + 1, end)))
			return at;
		if (depth == 0)
			break;
	}
	return NULL;
}

/* inih neither reports a section that has no keys nor keeps a long name whole. */
bool ini_read_section(const char *line, struct ini_line *read, struct error *error)
{
	*read = (struct ini_line){0};
	if (!is_short(line, error))
		return false;
	const char *open = strchr(line, '['), *close = closing_bracket(open);
	if (!close)
		return error_set(error, "a section's line must end with ]");
	g_autofree char *inside = g_strndup(open + 1, close - open - 1);
	*read = (struct ini_line){g_strstrip(text_plain_spaces(inside)), NULL, open + 1 - line,
				  close - line};
	return true;
}

void ini_line_finish(struct ini_line *line)
{
	g_clear_pointer(&line->name, g_free);
	g_clear_pointer(&line->value, g_free);
}

static bool has_close_comment(const char *line, const struct ini_line *read)
{
	bool bare = *read->value && read->end - read->start == strlen(read->value);
	return bare && (g_str_has_prefix(line + read->end, " ;") ||
			g_str_has_prefix(line + read->end, "\u00a0;"));
}

static bool parse_line(struct reader *reader, const char *line)
{
	CLEAN_INI_LINE read = {0};
	enum ini_line_kind kind = ini_line_kind(line, strlen(line));
	if (kind == INI_SECTION) {
		reader->skipping = true;
		if (!ini_read_section(line, &read, &reader->error))
			return false;
		g_free(reader->section);
		reader->section = g_steal_pointer(&read.name);
		struct ini_entry heading = {reader->section, .written = line, .line = reader->line};
		reader->skipping = !reader->handler(reader->data, &heading, &reader->error);
		return !reader->skipping;
	}
	if (kind != INI_KEY || reader->skipping)
		return is_short(line, &reader->error);
	if (!ini_read_key(line, &read, &reader->error))
		return false;
	if (!read.name)
		return true;
	if (!reader->section)
		return error_set(&reader->error, "\"%.80s\" stands before any [section]",
				 read.name);
	struct ini_entry entry = {reader->section, read.name,
				  read.value,      line,
				  reader->line,    has_close_comment(line, &read)};
	return reader->handler(reader->data, &entry, &reader->error);
}

void ini_file_parse(const char *text, const char *name, ini_file_handler *handler, void *data,
		    GPtrArray *problems)
{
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
