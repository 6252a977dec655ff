#include "base/mentions.h"

#include <limits.h>
#include <stdbool.h>
#include <string.h>

#include "base/text.h"

/* Whether the slash at `at` is in a file's path, not in a web address, a date or "and/or". */
static bool is_in_path(const char *text, size_t size, size_t at)
{
	for (size_t back = at;
	     back > 0 && at - back < NAME_MAX && !strchr(" \t\n\"'(<", text[back]); back--)
		if (text[back] == '/' && text[back - 1] == '/' && back > 1 && text[back - 2] == ':')
			return false;
	for (size_t on = at; on + 1 < size && on - at < NAME_MAX && !strchr("\n\"<>", text[on]);
	     on++)
		if (text[on] == '.' && g_ascii_isalpha(text[on + 1]))
			return true;
	return false;
}

void mentions_strike(GHashTable *names, const char *endings, const char *text, size_t size)
{
	for (size_t end = 1; end < size; end++) {
		if (!text[end] || !strchr(endings, text[end]) ||
		    (text[end] == '/' && !is_in_path(text, size, end)))
			continue;
		for (size_t start = end; start > 0 && end - start < NAME_MAX;) {
			char first = text[--start];
			if (strchr("/\\\"<>\n", first))
				break;
			if (start > 0 && (unsigned char)text[start - 1] > ' ' &&
			    !strchr("/\\\"'(<[=,", text[start - 1]))
				continue;
			g_autofree char *word =
				g_uri_unescape_segment(text + start, text + end, NULL);
			g_autofree char *folded = word ? text_fold(word) : NULL;
			if (folded)
				g_hash_table_remove(names, folded);
		}
	}
}

void mentions_strike_linked(GHashTable *names, const char *text, size_t size)
{
	const char *end = text + size;
	for (const char *at = text; (at = memmem(at, end - at, "href=", strlen("href=")));) {
		const char *start = at += strlen("href=");
		while (at < end && at - start < NAME_MAX && (at == start || !strchr("\"':", *at)))
			at++;
		if (at < end && *at != ':')
			mentions_strike(names, "/\\", start, at - start);
	}
}

void mentions_add_embedded(GHashTable *names, const char *text, size_t size)
{
	const char *end = text + size;
	for (const char *at = text; (at = memmem(at, end - at, "![[", 3));) {
		const char *start = at += 3;
		for (; at < end && *at && !strchr("]|#\n", *at); at++)
			start = *at == '/' ? at + 1 : start;
		g_autofree char *name = g_strndup(start, MIN(at - start, NAME_MAX));
		g_hash_table_add(names, text_fold(name));
	}
}
