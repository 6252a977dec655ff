#include "base/text.h"

#include <fcntl.h>
#include <glib.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LONGEST_COMPARED = 64 };

static size_t unify_line_ends(char *text, size_t size)
{
	size_t first = g_str_has_prefix(text, TEXT_BOM) ? 3 : 0;
	size_t kept = first || memchr(text, '\r', size) ? 0 : size;
	for (size_t i = first + kept; i < size; i++)
		if (text[i] != '\r')
			text[kept++] = text[i];
		else if (text[i + 1] != '\n')
			text[kept++] = '\n';
	text[kept] = '\0';
	return kept;
}

int text_unify(char *text, size_t size)
{
	const char *bad;
	if (g_utf8_validate_len(text, unify_line_ends(text, size), &bad))
		return 0;
	int line = 1;
	for (const char *c = text; c < bad; c++)
		line += *c == '\n';
	return line;
}

size_t text_line_length(const char *line, const char *end, size_t *ending)
{
	const char *at = line;
	while (at < end && *at != '\n' && *at != '\r')
		at++;
	*ending = at == end ? 0 : at[0] == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1;
	return at - line;
}

void text_append_lines(GString *text, const char *lines, size_t size)
{
	if (size > 0 && lines[0] == '\n' && text->len > 0 && text->str[text->len - 1] == '\r')
		g_string_append_c(text, '\r');
	g_string_append_len(text, lines, (gssize)size);
}

/* Not by iconv, which opens its modules, as a confined helper may not. */
void text_from_utf16(char **text, size_t *size)
{
	bool big = g_str_has_prefix(*text, "\xfe\xff");
	if (!(big || g_str_has_prefix(*text, "\xff\xfe")) || *size % 2)
		return;
	glong count = (glong)*size / 2, read, written;
	g_autofree gunichar2 *units = g_memdup2(*text, *size);
	for (glong i = 0; i < count; i++)
		units[i] = big ? GUINT16_FROM_BE(units[i]) : GUINT16_FROM_LE(units[i]);
	g_autofree char *utf8 = g_utf16_to_utf8(units, count, &read, &written, NULL);
	if (!utf8 || read < count)
		return;
	g_free(*text);
	*text = g_steal_pointer(&utf8);
	*size = written;
}

enum leniency { ONLY_UTF8, UTF16, ANY_BYTES };

static char *read_file(const char *path, const char *name, size_t most_bytes, enum leniency takes,
		       struct error *error)
{
	struct stat file;
	g_autofree char *text = NULL;
	g_autoptr(GError) failure = NULL;
	size_t size;
	if (stat(path, &file) < 0 || access(path, R_OK) < 0) {
		error_set(error, "%s: %m", name);
	} else if (!S_ISREG(file.st_mode)) {
		error_set(error, "%s: not a file", name);
	} else if ((size_t)file.st_size > most_bytes) {
		error_set(error, "%s: larger than the limit of %zu KiB", name, most_bytes / 1024);
	} else if (!g_file_get_contents(path, &text, &size, &failure)) {
		error_set(error, "%s: %s", name, failure->message);
	} else {
		if (takes >= UTF16)
			text_from_utf16(&text, &size);
		int line = text_unify(text, size);
		if (!line || takes == ANY_BYTES)
			return g_steal_pointer(&text);
		error_set(error, "%s:%d: " TEXT_NOT_UTF8, name, line);
	}
	return NULL;
}

char *text_read(const char *path, const char *name, size_t most_bytes, struct error *error)
{
	return read_file(path, name, most_bytes, ONLY_UTF8, error);
}

char *text_read_unicode(const char *path, const char *name, size_t most_bytes, struct error *error)
{
	return read_file(path, name, most_bytes, UTF16, error);
}

char *text_read_code(const char *path, const char *name, size_t most_bytes, struct error *error)
{
	return read_file(path, name, most_bytes, ANY_BYTES, error);
}

bool text_write(const char *path, const void *bytes, size_t size, int mode, struct error *error)
{
	/* Renaming over a device or a link, such as /dev/stdout, would destroy it. */
	struct stat file;
	bool special = lstat(path, &file) == 0 && !S_ISREG(file.st_mode);
	if (special) {
		FILE *stream = fopen(path, "we");
		bool whole = stream && fwrite(bytes, 1, size, stream) == size;
		return (stream && fclose(stream) == 0 && whole) || error_set(error, "%s: %m", path);
	}
	g_autoptr(GError) failure = NULL;
	return g_file_set_contents_full(path, bytes, (gssize)size,
					G_FILE_SET_CONTENTS_CONSISTENT |
						G_FILE_SET_CONTENTS_DURABLE,
					mode, &failure) ||
	       error_set(error, "%s: %s", path, failure->message);
}

char *text_plain_spaces(const char *text)
{
	if (g_str_is_ascii(text))
		return g_strdup(text);
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	GString *plain = g_string_sized_new(strlen(valid));
	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar letter = g_utf8_get_char(at);
		bool is_space = g_unichar_type(letter) == G_UNICODE_SPACE_SEPARATOR;
		g_string_append_unichar(plain, is_space ? ' ' : letter);
	}
	return g_string_free(plain, false);
}

char *text_first(const char *text, long letters)
{
	return g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), letters));
}

char *text_fold(const char *text)
{
	if (g_str_is_ascii(text))
		return g_ascii_strdown(text, -1);
	g_autofree char *plain = text_plain_spaces(text);
	g_autofree char *folded = g_utf8_casefold(plain, -1);
	return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

/* Edits between two words, a swap of neighbours counting as one. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
	uint8_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
	for (int i = 0; i <= a_length; i++) {
		for (int j = 0; j <= b_length; j++) {
			int best = MAX(i, j);
			if (i && j)
				best = MIN(MIN(cost[i - 1][j], cost[i][j - 1]) + 1,
					   cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
			if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
				best = MIN(best, cost[i - 2][j - 2] + 1);
			cost[i][j] = best;
		}
	}
	return cost[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
	if (strnlen(suggestion->word, sizeof suggestion->best) == sizeof suggestion->best)
		return;
	g_autofree char *word = text_fold(suggestion->word), *other = text_fold(candidate);
	int length = (int)strnlen(word, LONGEST_COMPARED);
	int distance = edit_distance(word, length, other, (int)strnlen(other, LONGEST_COMPARED));
	/* "photo" for "photo.jpg", and "photo.jpg" for "photo.jpg.jpg". */
	if (g_str_has_prefix(other, word) && other[strlen(word)] == '.')
		distance = 1;
	if (distance <= MIN(1 + length / 4, 4) && distance < length &&
	    (!suggestion->best[0] || distance < suggestion->distance)) {
		g_strlcpy(suggestion->best, candidate, sizeof suggestion->best);
		suggestion->distance = distance;
	}
}

bool suggestion_append(const struct suggestion *suggestion, struct error *error)
{
	if (suggestion->best[0])
		error_set(error, "%s; did you mean \"%s\"?", error->text, suggestion->best);
	return false;
}

bool suggest_among(const char *word, const char *const *candidates, struct error *error)
{
	struct suggestion suggestion = {.word = word};
	for (; candidates && *candidates; candidates++)
		suggestion_offer(&suggestion, *candidates);
	return suggestion_append(&suggestion, error);
}
