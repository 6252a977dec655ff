/* Shadertoy's JSON, as its site exports it and as its API gives it. */
#pragma once

#include "media/shader/recipe.h"

enum { LARGEST_EXPORT = 4 << 20 };

/* Into a recipe that has only its image. */
bool export_read(struct recipe *recipe, const struct glsl_file *file, struct error *error);
