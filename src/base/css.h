/* The syntax of CSS, as far as pages and drawings need it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define CSS_SPACES " \t\n\r\f"

/* The first of `stops` that is outside strings and brackets, or else the end. */
char *css_find(const char *text, const char *stops);
/* Ends the text there, and returns what follows; NULL if it had no such stop. */
char *css_cut(char *text, const char *stops);
/* Turns comments into spaces. */
void css_strip_comments(char *text);
/* Appends the name or the quoted string at `text`, unescaped, and returns what follows it. */
const char *css_take(const char *text, GString *taken);
/* Whether a value, which may be NULL, has one of the `words`, which spaces part. */
bool css_says(const char *value, const char *words);
/* In a browser's pixels; 0 for NULL, a keyword or a percentage. */
float css_length(const char *value);
/* A colour as Pango reads it, "" if it is transparent, or NULL if there is none. Use g_free(). */
char *css_color(const char *value);
/* Whether a list of media queries holds on a large screen. */
bool css_media_applies(const char *queries);
