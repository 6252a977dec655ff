/* assimp reads coordinates as floats, which at a map's five million metres lie half a metre apart.
 * So it is given a copy of such a file, moved to the origin. */
#pragma once

#include <glib.h>

#include "base/model-format.h"

/* The same file with `origin` taken from every vertex; or NULL if it holds only floats itself. */
GBytes *recentre(enum model_format format, const char *bytes, size_t size, const double origin[3]);
