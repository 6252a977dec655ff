#include "scenes/text/words.h"

#include <string.h>

#include "base/spelling.h"
#include "base/text.h"

enum { LONGEST_NAME = 24 };

static const char *const FIELD_NAMES[] = {
	[FIELD_TIME] = "time",
	[FIELD_DATE] = "date",
	[FIELD_WEEKDAY] = "weekday",
	[FIELD_DAY] = "day",
	[FIELD_SHORT_DATE] = "short-date",
	NULL,
};

struct braces {
	const char *start, *end;
	char name[LONGEST_NAME + 1];
	int field; /* or -1 */
};

static bool find_braces(const char *text, struct braces *braces)
{
	for (; (text = strchr(text, '{')); text++) {
		size_t length = strcspn(text + 1, "{}");
		if (text[1 + length] != '}' || length > LONGEST_NAME)
			continue;
		*braces = (struct braces){text, text + length + 2};
		memcpy(braces->name, text + 1, length);
		braces->field = spelling_find(g_strstrip(braces->name), FIELD_NAMES);
		return true;
	}
	return false;
}

static void note_misspelling(struct words *words, const char *name, const char *file, int number)
{
	struct suggestion suggestion = {.word = name};
	for (int field = 0; field < FIELD_COUNT; field++)
		suggestion_offer(&suggestion, FIELD_NAMES[field]);
	if (!suggestion.best[0])
		return;
	error_set(&words->misspelling, "{%s} is shown as typed; did you mean {%s}?", name,
		  suggestion.best);
	if (file && number)
		error_prefix(&words->misspelling, "%s:%d: ", file, number);
}

static void add_line(struct words *words, const char *text, size_t length, const char *file,
		     int number)
{
	char *line = g_strstrip(g_strndup(text, length));
	struct braces braces;
	for (const char *rest = line; find_braces(rest, &braces); rest = braces.end) {
		if (braces.field >= 0)
			words->has[braces.field] = true;
		else if (!words->misspelling.text[0])
			note_misspelling(words, braces.name, file, number);
	}
	if (*line || words->lines->len > 0)
		g_ptr_array_add(words->lines, line);
	else
		g_free(line);
}

/* `number` is that of the first line, and grows by `step`. */
static void add_lines(struct words *words, const char *text, const char *file, int number, int step)
{
	for (const char *end;; text = end + 1, number += step) {
		end = strchrnul(text, '\n');
		add_line(words, text, end - text, file, number);
		if (!*end)
			return;
	}
}

static void drop_last_blanks(GPtrArray *lines)
{
	while (lines->len > 0 && !*(char *)lines->pdata[lines->len - 1])
		g_ptr_array_remove_index(lines, lines->len - 1);
}

static char *unescape(const char *text)
{
	GString *plain = g_string_new(NULL);
	while (*text) {
		if (g_str_has_prefix(text, "\\\\n")) {
			g_string_append(plain, "\\n");
			text += 3;
		} else if (g_str_has_prefix(text, "\\n")) {
			g_string_append_c(plain, '\n');
			text += 2;
		} else {
			g_string_append_c(plain, *text++);
		}
	}
	return g_string_free(plain, false);
}

bool words_take(struct words *words, const struct settings *settings, int index,
		struct error *error)
{
	size_t bytes = 0;
	words->lines = g_ptr_array_new_with_free_func(g_free);
	for (const struct value *value = &settings->values[index]; value; value = value->next) {
		if ((bytes += strlen(value->text)) > WORDS_MOST_BYTES)
			return settings_blame(settings, index, error,
					      "the words are longer than the limit of %d KiB",
					      WORDS_MOST_BYTES / 1024);
		g_autofree char *valid = g_utf8_make_valid(value->text, -1);
		g_autofree char *text = unescape(valid);
		add_lines(words, text, settings->file, value->line, 0);
	}
	drop_last_blanks(words->lines);
	return true;
}

bool words_read(struct words *words, const char *path, const char *name, struct error *error)
{
	g_autofree char *text = text_read_unicode(path, name, WORDS_MOST_BYTES, error);
	if (!text)
		return false;
	if (g_str_has_prefix(text, "{\\rtf"))
		return error_set(error, "%s:1: this is rich text; save it again as plain text",
				 name);
	words->lines = g_ptr_array_new_with_free_func(g_free);
	add_lines(words, text, name, 1, 1);
	drop_last_blanks(words->lines);
	return true;
}

void words_finish(struct words *words)
{
	g_clear_pointer(&words->lines, g_ptr_array_unref);
}

bool words_have_fields(const struct words *words)
{
	return memchr(words->has, true, sizeof words->has) != NULL;
}

GPtrArray *words_fill(const struct words *words, char *const fillings[FIELD_COUNT])
{
	GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
	for (guint i = 0; i < words->lines->len; i++) {
		GString *line = g_string_new(NULL);
		const char *rest = words->lines->pdata[i];
		for (struct braces braces; find_braces(rest, &braces); rest = braces.end) {
			g_string_append_len(line, rest,
					    (braces.field < 0 ? braces.end : braces.start) - rest);
			if (braces.field >= 0)
				g_string_append(line, fillings[braces.field]);
		}
		g_ptr_array_add(lines, g_string_free(g_string_append(line, rest), false));
	}
	return lines;
}
