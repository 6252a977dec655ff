/* Which files a page, a model or a shader seems to refer to, from its text and with no parser.
 * Names are the keys of a table, as text_fold() gives them. */
#pragma once

#include <glib.h>

/* Takes from `names` each that comes before one of the `endings`. */
void mentions_strike(GHashTable *names, const char *endings, const char *text, size_t size);
/* Takes the first folder of each href. An SVG also records where it was saved and exported. */
void mentions_strike_linked(GHashTable *names, const char *text, size_t size);
/* Adds those that are embedded by name alone, wherever they lie, as in "![[plan.png]]". */
void mentions_add_embedded(GHashTable *names, const char *text, size_t size);
