/* Given part of a file, assimp shows that part without a word, blames something else, or never
 * returns. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

/* Goes by the extension of `name`. True whenever the file's structure cannot tell. */
bool model_is_whole(const char *name, const char *bytes, size_t size);
