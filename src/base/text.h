/* Text as people save and mistype it. */
#pragma once

#include <glib.h>

#include "base/error.h"

#define TEXT_BOM "\xef\xbb\xbf"
#define TEXT_NOT_UTF8 "this text is not UTF-8; save it again with the encoding UTF-8"

/* Drops a BOM and makes every line end "\n", in `size` bytes that a NUL follows. Gives the first
 * line that is not UTF-8, or 0. */
int text_unify(char *text, size_t size);
/* Of a line as it was saved, without the LF, CRLF or CR whose size goes in `ending`. */
size_t text_line_length(const char *line, const char *end, size_t *ending);
/* Appends such lines, so that a CR and an empty line's LF do not run together. */
void text_append_lines(GString *text, const char *lines, size_t size);
/* Replaces whole UTF-16 that declares itself by a BOM with UTF-8. Other bytes stay as they are. */
void text_from_utf16(char **text, size_t *size);
/* The whole file, unified; free with g_free(). Messages call the file `name`. */
char *text_read(const char *path, const char *name, size_t most_bytes, struct error *error);
/* The same, and also UTF-16 that declares itself by a BOM, as Notepad's "Unicode" does. */
char *text_read_unicode(const char *path, const char *name, size_t most_bytes, struct error *error);
/* The same, and other bytes are let be: in source code they can only be in comments. */
char *text_read_code(const char *path, const char *name, size_t most_bytes, struct error *error);
/* Replaces the file so that a power cut leaves the old bytes or the new. */
bool text_write(const char *path, const void *bytes, size_t size, int mode, struct error *error);
/* With " " for each no-break, thin or wide space, which nobody can tell from it. Use g_free(). */
char *text_plain_spaces(const char *text);
/* Its first letters, that many at most; the text must be UTF-8. Use g_free(). */
char *text_first(const char *text, long letters);
/* Equal for names that differ only in letter case, normal form or kind of space. Use g_free(). */
char *text_fold(const char *text);

/* Finds the nearest miss: start with {.word = ...}, offer each candidate, then append. */
struct suggestion {
	const char *word;
	char best[256];
	int distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);
/* Adds `; did you mean "..."?` if a candidate was near enough. Returns false. */
bool suggestion_append(const struct suggestion *suggestion, struct error *error);
/* All three steps, for a list that ends with NULL. */
bool suggest_among(const char *word, const char *const *candidates, struct error *error);
