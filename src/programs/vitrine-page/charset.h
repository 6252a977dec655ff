/* A page's bytes as UTF-8, from the encoding that they declare. Nothing is guessed. */
#pragma once

#include <glib.h>

#include "base/error.h"

/* With lines that end in "\n"; free with g_free(). Only HTML can declare more than a BOM does. */
char *charset_decode(const char *bytes, size_t size, bool html, struct error *error);
