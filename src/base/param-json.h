/* A key as pages see it, so that their forms follow the tables. */
#pragma once

#include <jansson.h>

#include "base/param.h"

/* {name, label, help, type, takes, initial, min, max, choices, required, repeats, secret, words,
 * target, folder, inherited, live}. `initial` is null for none; equal `min` and `max` set no
 * limit. */
json_t *param_to_json(const struct param *param);
