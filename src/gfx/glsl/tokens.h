/* GLSL source as the compiler sees it: preprocessed, and split into tokens. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Gives an array of strings, which live in `words`. `holds` works out the expression of an #if. */
GPtrArray *glsl_tokens(const char *source, GStringChunk *words, bool (*holds)(const GPtrArray *));
