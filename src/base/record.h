/* A small JSON file in the state folder that survives damage to any one file. NAME is plain JSON;
 * NAME.twin holds the same under a checksum, and is believed where the two differ. One process at
 * a time may use a name. Only their owner can read them. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* A new reference to the newest whole content, having mended the other file from it. With NULL,
 * `problem` is empty if nothing was ever written, and else says what is beyond mending. */
json_t *record_load(const char *name, struct error *problem);
/* The same by its whole path, and writing nothing, so that any process may. */
json_t *record_peek(const char *record, struct error *problem);
/* `value` is an object or an array. A kill leaves the old or the new; a failure leaves the old. */
bool record_save(const char *name, const json_t *value, struct error *error);
