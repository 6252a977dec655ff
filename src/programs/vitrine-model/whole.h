/* Given part of a file, assimp shows that part without a word, blames something else, or never
 * returns. */
#pragma once

#include "base/model-format.h"

/* True whenever the file's structure cannot tell, and for a glTF, whose reader finds out. */
bool model_is_whole(enum model_format format, const char *bytes, size_t size);
