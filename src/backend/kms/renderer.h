/* Mesa draws with the CPU, and says nothing, if it finds no GPU that it may use. */
#pragma once

#include "base/error.h"

/* How many GPUs this user may draw with. */
int renderer_count_nodes(void);
/* These two ask the current context. */
bool renderer_is_a_pis(void);
/* False, with the likely cause, if it has fallen back to software without being told to. */
bool renderer_check(struct error *error);
