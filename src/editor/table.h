/* The cells of a CSV or TSV file, from its bytes in UTF-8. A cause may start with its line. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* [[cell]], with short rows filled up; or NULL. */
json_t *table_read(const char *text, bool tabs, struct error *error);
/* The text after an edit of editor/document.h, for g_free(); or NULL. */
char *table_edit(const char *text, bool tabs, const json_t *edit, struct error *error);
