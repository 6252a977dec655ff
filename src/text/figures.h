/* Numbers with what belongs to them: "−3 °C", "CHF 1 200", "9:30–17:00", "12 May 2026". */
#pragma once

#include <pango/pango.h>

/* Adds attributes that let no line end within one. */
void figures_keep_whole(PangoAttrList *list, const char *text, int length);
