/* INI files, with line numbers and none of inih's traps. */
#pragma once

#include <glib.h>

#include "base/param.h"

enum { LARGEST_INI = 1 << 20, LONGEST_INI_LINE = 8000, MAX_PROBLEMS = 100 };

/* With no `key`, a section begins. Returning false lists `error` against this line. */
typedef bool ini_file_handler(void *data, const char *section, const char *key, const char *value,
			      int line, struct error *error);

/* Adds "NAME:LINE: cause" to `problems` for each bad line, and goes on. After a section's line is
 * refused, its keys are passed over. */
void ini_file_parse(const char *text, const char *name, ini_file_handler *handler, void *data,
		    GPtrArray *problems);

/* Sets one key of a table, or names the nearest key that exists. */
bool ini_file_set(struct settings *settings, const char *key, const char *value, int line,
		  struct error *error);
void problems_add(GPtrArray *problems, const char *file, int line, const char *cause);
