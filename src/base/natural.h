/* The order in which people expect names: "2" before "10", and "été" before "zoo". */
#pragma once

#include <glib.h>

/* What a folded name is sorted by: itself, or a copy in `names` with no accents. */
const char *natural_key(GStringChunk *names, const char *folded);
/* Of two keys, as strcmp(). Leading zeros do not count. */
int natural_order(const char *a, const char *b);
