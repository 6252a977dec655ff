/* A browser knows only "\n", and a file's lines may each end in their own way. */
#pragma once

#include <glib.h>

/* Both give text for g_free(), and NULL for NULL. */

/* With "\n" for CRLF and CR. */
char *line_ends_unify(const char *text);
/* The text with the BOM of `old`. A line that `old` has too keeps its very bytes, a changed line
 * its end, and a new one ends as the one above it does. */
char *line_ends_restore(const char *given, const GString *old);
