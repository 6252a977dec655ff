/* The status in Prometheus's text format. */
#pragma once

#include <jansson.h>

/* The results of those two verbs, or NULL if the player does not answer. Free with g_free(). */
char *metrics_format(const char *unit, const json_t *status, const json_t *tally);
