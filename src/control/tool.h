/* Asking another program, and waiting for what it prints. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "base/error.h"

/* The start of the `arguments` that check a show for a screen of "WxH". With an empty unit,
 * because a slip in unit.ini is not the show's fault. */
#define TOOL_CHECK(show, size) \
	"vitrine-player", "check", show, "--json", "--supervised", "--unit", "/dev/null", \
		"--size", size

/* `arguments` ends with NULL, and starts with "vitrine-player" or a program of the system's. Gives
 * its exit status, or -1. `output` is always set. The lines of its standard error are added to
 * `remarks`, unless that is NULL; if it fails, the last of them is the `error`. */
int tool_run(const char *const *arguments, GString **output, GPtrArray *remarks,
	     struct error *error);
/* The JSON that it prints, whatever its exit status; or NULL. */
json_t *tool_ask(const char *const *arguments, struct error *error);

typedef json_t *tool_asker(const char *const *arguments, struct error *error);
/* The escaped paths of what a show that is one file uses or misses; or NULL. `ask` is tool_ask(),
 * or its like. */
json_t *tool_find_parts(const char *file, const char *size, tool_asker *ask, struct error *error);
