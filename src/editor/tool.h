/* Asking another program, and waiting for what it prints. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "base/error.h"

/* `arguments` ends with NULL, and starts with "vitrine-player" or a program of the system's. Gives
 * its exit status, or -1. `output` is always set; `error` gets what it complained of. */
int tool_run(const char *const *arguments, GString **output, struct error *error);
/* The JSON that it prints, whatever its exit status; or NULL. */
json_t *tool_ask(const char *const *arguments, struct error *error);
