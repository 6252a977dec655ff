#include "show/ini-write.h"

#include <string.h>

#include "base/text.h"
#include "show/show.h"

#define BLANKS " \t"

/* After one space, a "#" is part of the value and a ";" may be taken for punctuation. */
enum { COMMENT_GAP = 2 };

static int columns(const char *text, size_t length)
{
	int count = 0;
	for (size_t i = 0; i < length; i++)
		count += (text[i] & 0xc0) != 0x80;
	return count;
}

static void pad(GString *line, int column, int least)
{
	g_string_append_printf(line, "%*s", MAX(column - columns(line->str, line->len), least), "");
}

static bool says(const char *line, const char *key, const char *value)
{
	CLEAN_INI_LINE read = {0};
	struct error ignored;
	return ini_line_kind(line, strlen(line)) == INI_KEY &&
	       ini_read_key(line, &read, &ignored) && !g_strcmp0(read.name, key) &&
	       !g_strcmp0(read.value, value);
}

static void append_comment(GString *line, const struct ini_key *old, bool aligned)
{
	const char *tail = old->text + old->read.end, *comment = strpbrk(tail, ";#");
	if (!comment)
		return;
	if (aligned && memchr(tail, '\t', comment - tail))
		g_string_append_len(line, tail, comment - tail);
	else
		pad(line, aligned ? columns(old->text, comment - old->text) : 0, COMMENT_GAP);
	g_string_append(line, comment);
}

static int quotes_of(const struct ini_key *old)
{
	for (int i = 0; old && i < INI_QUOTE_KINDS; i++)
		if (old->read.end - old->read.start > strlen(old->read.value) &&
		    g_str_has_prefix(old->text + old->read.start, ini_quotes[i][0]))
			return i;
	return -1;
}

/* Tries the quotes that the line had, then none, then each kind. */
static char *with_value(const char *head, const char *key, const char *value,
			const struct ini_key *old, bool aligned)
{
	for (int attempt = -2; attempt < INI_QUOTE_KINDS; attempt++) {
		int kind = attempt == -2 ? quotes_of(old) : attempt;
		g_autoptr(GString) line = g_string_new(head);
		g_string_append_printf(line, "%s%s%s", kind < 0 ? "" : ini_quotes[kind][0], value,
				       kind < 0 ? "" : ini_quotes[kind][1]);
		if (kind < 0 && !*value)
			g_string_truncate(line, strlen(g_strchomp(line->str)));
		if (old)
			append_comment(line, old, aligned);
		if (says(line->str, key, value))
			return g_strdup(line->str);
	}
	return NULL;
}

static char *write_line(const char *head, const char *key, const char *value,
			const struct ini_key *old, struct error *error)
{
	g_autofree char *plain = g_strconcat(key, " = ", NULL);
	if (!*key || strpbrk(key, "\r\n") || !says(plain, key, "")) {
		error_set(error, "\"%.80s\" cannot be the name of a key", key);
		return NULL;
	}
	if (strpbrk(value, "\r\n")) {
		error_set(error, "%.80s must be one line, with no line break", key);
		return NULL;
	}
	char *line = with_value(head, key, value, old, true)
			     ?: with_value(plain, key, value, old, false);
	if (line)
		return line;
	size_t comment = old ? strlen(old->text + old->read.end) : 0;
	if (strlen(plain) + strlen(value) + strlen("“”  ") + comment > LONGEST_INI_LINE)
		error_set(error, "%.80s is too long: a line holds at most %d bytes", key,
			  LONGEST_INI_LINE);
	else
		error_set(
			error,
			"%.80s needs quotes round it, to keep a ; or a # or the spaces at its ends, but it holds all of \" ' and ”; take one kind out",
			key);
	return NULL;
}

/* Where the parts of a key's line lie. */
struct shape {
	size_t indent, key_end, sign, value;
};

static struct shape shape_of(const struct ini_key *key)
{
	struct shape shape = {strspn(key->text, BLANKS), .sign = strcspn(key->text, "=:")};
	for (shape.key_end = shape.sign;
	     shape.key_end > shape.indent && strchr(BLANKS, key->text[shape.key_end - 1]);)
		shape.key_end--;
	shape.value = shape.sign + 1 + strspn(key->text + shape.sign + 1, BLANKS);
	return shape;
}

/* A line with no value does not show how one would be set off. */
static bool wants_space(const struct ini_key *key, struct shape shape)
{
	return key->read.start == key->read.end &&
	       (shape.key_end < shape.sign || key->text[shape.sign] == ':');
}

char *ini_write_value(const struct ini_key *old, const char *value, struct error *error)
{
	struct shape shape = shape_of(old);
	g_autoptr(GString) head = g_string_new_len(
		old->text,
		(gssize)(old->read.start == old->read.end ? shape.sign + 1 : old->read.start));
	if (wants_space(old, shape))
		g_string_append_c(head, ' ');
	return write_line(head->str, old->read.name, value, old, error);
}

/* Copies the model's gap from `start` to `end`, unless some line is padded to end it there too. */
static void append_gap(GString *head, const struct ini_key *model, size_t start, size_t end,
		       const GArray *neighbours)
{
	for (unsigned i = 0; end > start && model->text[end - 1] == ' ' && i < neighbours->len;
	     i++) {
		const struct ini_key *other = &g_array_index(neighbours, struct ini_key, i);
		struct shape shape = shape_of(other);
		if ((shape.sign == end && shape.key_end + 1 < end) ||
		    (shape.value == end && shape.sign + 2 < end)) {
			pad(head, columns(model->text, end), 1);
			return;
		}
	}
	g_string_append_len(head, model->text + start, (gssize)(end - start));
}

char *ini_write_key(const char *key, const char *value, const struct ini_key *model,
		    const GArray *neighbours, struct error *error)
{
	g_autoptr(GString) head = g_string_new(key);
	if (!model)
		return write_line(g_string_append(head, " = ")->str, key, value, NULL, error);
	struct shape shape = shape_of(model);
	g_string_prepend_len(head, model->text, (gssize)shape.indent);
	append_gap(head, model, shape.key_end, shape.sign, neighbours);
	g_string_append_c(head, model->text[shape.sign]);
	if (model->read.start < model->read.end)
		append_gap(head, model, shape.sign + 1, shape.value, neighbours);
	else if (wants_space(model, shape))
		g_string_append_c(head, ' ');
	return write_line(head->str, key, value, NULL, error);
}

static bool read_heading(const char *line, struct ini_line *read, struct heading *heading,
			 struct error *error)
{
	*heading = (struct heading){0};
	return ini_read_section(line, read, error) && heading_read(read->name, heading, error);
}

static bool names(const char *line, const char *name, struct error *error)
{
	CLEAN_INI_LINE read;
	struct heading heading;
	read_heading(line, &read, &heading, error);
	g_autofree char *found = heading.name;
	return !g_strcmp0(found, name);
}

char *ini_write_heading(const char *old, const char *name, bool with_comment, struct error *error)
{
	CLEAN_INI_LINE read;
	struct heading heading;
	if (!read_heading(old, &read, &heading, error))
		return NULL;
	g_free(heading.name);
	g_autofree char *plain = text_plain_spaces(name);
	const char *tail = old + read.end + 1, *comment = with_comment ? strpbrk(tail, ";#") : NULL;
	bool was_quoted = read.name[heading.start] == '"' && g_str_has_suffix(read.name, "\"");
	for (int attempt = 0; attempt < 2 && !strpbrk(name, "\r\n"); attempt++) {
		const char *quote = attempt == was_quoted ? "" : "\"";
		g_autoptr(GString) line = g_string_new_len(old, (gssize)read.start);
		g_string_append_printf(line, "%.*s%s%s%s]", (int)heading.start, read.name, quote,
				       plain, quote);
		if (comment) {
			pad(line, columns(old, comment - old), 1);
			g_string_append(line, comment);
		}
		if (names(line->str, plain, error))
			return g_strdup(line->str);
	}
	const char *kind = heading_word(heading.kind);
	if (strpbrk(name, "\r\n"))
		error_set(error, "a %s's name must be one line, with no line break", kind);
	else if (strchr(name, ']') && strlen(plain) <= MAX_SCENE_NAME)
		error_set(error, "a %s cannot be named \"%.80s\": its ] would end the name", kind,
			  name);
	else
		error_set(error, "a %s needs a name of 1 to %d bytes", kind, MAX_SCENE_NAME);
	return NULL;
}
