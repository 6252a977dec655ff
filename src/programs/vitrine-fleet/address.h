/* At which of this machine's addresses the units can reach it. */
#pragma once

#include <jansson.h>

/* The one on whose network most of the units' addresses lie; else the one from which `socket`
 * reaches the broker. It is loopback only if the broker and every unit are on this machine. Free
 * with g_free(). */
char *address_for_units(const json_t *theirs, int socket);
