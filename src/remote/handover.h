/* What a program that serves a page is told at its start (web/host.h). */
#pragma once

#include <jansson.h>

#include "show/unit.h"

/* The unit's and the host's name, the time zone, the folder of its unit.ini, and each key of
 * [remote] that is given. */
json_t *handover_describe(const struct unit *unit);
/* For its standard input: arguments and the environment are there for others to read. */
int handover_file(const json_t *description);
