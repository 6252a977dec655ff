/* The typefaces that text may use: the system's, and those in a show's fonts/ folder. */
#pragma once

#include <pango/pangocairo.h>
#include <stdbool.h>

#define FONTS_NO_FAMILY \
	"no font family \"%s\"; give the family's name, and put its file in the show's fonts folder"

struct fonts;

/* Loads nothing. `folder` is a show's real path, or NULL for the system's faces alone. Any thread
 * may use the result, and the layouts made from it, but only one at a time. */
struct fonts *fonts_create(const char *folder);
/* As fonts_create(), but bound to the thread that first uses it, on which all that have the same
 * faces share one set. */
struct fonts *fonts_create_shared(const char *folder);
void fonts_destroy(struct fonts *fonts);

/* Owned by `fonts`; the first call starts fontconfig. Glyphs are grey, unhinted and placed to a
 * fraction of a pixel, whatever the system's settings and locale. */
PangoContext *fonts_context(struct fonts *fonts);
/* Whether a family, or "serif", "sans-serif" or "monospace", exists. Letter case is forgiven. */
bool fonts_has_family(struct fonts *fonts, const char *family);

/* A tag such as "zh-Hant", as the choice of faces needs it. */
PangoLanguage *fonts_language(const char *tag);
/* `family` NULL is Inter; Noto supplies what either lacks. Free with
 * pango_font_description_free(). */
PangoFontDescription *fonts_describe(const char *family, float pixels, int weight);
