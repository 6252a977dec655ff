/* The fonts in which drawings are set: the system's, and those that came with one. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Of "a(say)": each a family, or "" to keep the file's own, and a font's file. They take the place
 * of the last drawing's. */
void typefaces_install(GVariant *faces);
/* Whether it is there, or one with the same measures, or it is a general name such as "serif". */
bool typefaces_have(const char *family);
