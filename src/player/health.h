/* What the board says of itself: its heat, its power and its addresses. */
#pragma once

#include <glib.h>
#include <jansson.h>

void health_describe(json_t *status, GPtrArray *problems);
