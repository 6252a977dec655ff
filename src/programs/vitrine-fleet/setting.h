/* Checking a change of settings once, before it goes to any unit. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* Of {to, argument}, gives all that may be kept and shown: {what, secret, wifi}. `what` has a line
 * for each value, and none of a secret. */
json_t *setting_read(const json_t *request, struct error *error);
