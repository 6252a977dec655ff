/* A page's bytes as UTF-8, by its byte order mark or what its HTML declares. Nothing is guessed. */
#pragma once

#include <glib.h>

#include "base/error.h"

/* Loads the converters if these bytes may need them, which a confined process cannot do. Returns
 * whether they may, and it has. */
bool charset_prepare(const char *bytes, size_t size);
/* Takes over `bytes`. Gives them with plain line ends, or NULL. */
char *charset_decode(GString *bytes, bool html, struct error *error);
