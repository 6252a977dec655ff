/* Text in a CSV that spreadsheets will open. */
#pragma once

#include <glib.h>

/* Appends UTF-8 as one cell. Wherever a spreadsheet might begin a formula, an apostrophe goes
 * first; assets/admin/visits/rows.js takes it off again. Control characters become spaces. */
void cell_append(GString *csv, const char *text);
