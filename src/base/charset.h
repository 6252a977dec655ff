/* A page's bytes as UTF-8, by its byte order mark or what its HTML declares. Nothing is guessed. */
#pragma once

#include <glib.h>

#include "base/error.h"

/* Loads the converters if these bytes may need them, which a confined process cannot do. Returns
 * whether they may, and it has. */
bool charset_prepare(const char *bytes, size_t size);
/* The name of their encoding, to be freed; NULL for UTF-8, or for none. */
char *charset_of(const GString *bytes, bool html);
/* Between UTF-8 and an encoding that charset_of() gave. A BOM is kept, and a character that cannot
 * be is replaced. Fails, changing nothing, if the encoding is not known. */
bool charset_convert(GString *bytes, const char *from, const char *to);
/* Takes over `bytes`. Gives them with plain line ends, or NULL. */
char *charset_decode(GString *bytes, bool html, struct error *error);
