#pragma once

#include <glib.h>

/* The real paths of the font files in a show's fonts folder, by name. `folder` is the show's real
 * path. Blocks. */
GPtrArray *faces_list(const char *folder);
