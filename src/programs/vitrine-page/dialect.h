/* What Obsidian, Notion, Google Docs and pandoc add to Markdown, rewritten as CommonMark and HTML.
 */
#pragma once

#include <glib.h>

/* What cannot be shown is kept in a <span> whose class says what it is, with its `data-line`.
 * `first_line` is the number of the text's own. Free the result with g_free(). */
char *dialect_rewrite(const char *text, int first_line);
