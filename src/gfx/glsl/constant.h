/* Whole-number expressions, as in an #if or an array's length. */
#pragma once

#include <stdint.h>

#include "gfx/glsl/tokens.h"

/* False unless the tokens are one such expression. `name_value` gives what a name stands for, or
 * false; without it every name is 0. */
bool glsl_constant(const struct glsl_token *tokens, unsigned count,
		   bool (*name_value)(const void *data, const char *name, int64_t *value),
		   const void *data, int64_t *value);
