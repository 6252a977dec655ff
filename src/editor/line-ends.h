/* A browser knows only "\n", and a file's lines may each end in their own way. */
#pragma once

#include <glib.h>

/* With "\n" for CRLF and CR. Use g_free(); NULL gives NULL. */
char *line_ends_unify(const char *text);
/* Unified `text` with the BOM of `old`. A line that `old` has too keeps its very bytes, a changed
 * line its end, and a new one ends as the one above it does. */
GString *line_ends_restore(const char *text, const GString *old);
