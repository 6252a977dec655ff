/* Whether a show uses a file that might be just a log or a note. A NULL show uses none. */
#pragma once

#include "show/show.h"

/* A key names it, in any folder. */
bool uses_by_name(const struct show *show, const char *name);
/* It is a caption in that folder, or a shader includes it. Blocks. */
bool uses_unnamed(const struct show *show, const char *folder, const char *name);
