/* The show.ini that a bare folder, or one file, plays as if it had. */
#pragma once

#include "show/show.h"

/* Ends the error for a folder that no show.ini could list. */
#define BARE_TOO_MANY "play them as one scene of \"type = slides\""

/* For g_free(); or NULL. Its paths start from the folder, or from the file's own. A message for
 * each thing that it cannot say goes in `lost`, and in a comment. */
char *bare_to_ini(const char *path, const struct catalog *catalog, GPtrArray *lost,
		  struct error *error);
