/* What a show's files are, cheaply enough to ask every few seconds. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "base/error.h"

/* From each file's path to a stamp that changes when it does: the files that an install would
 * take or, with `only`, those of its names that are there. NULL if they cannot be listed. */
json_t *listing_read(const char *folder, const json_t *only, struct error *error);
/* The same for an installed show, with its checksums for stamps; NULL if it has no manifest. */
json_t *listing_of_installed(const char *folder);
/* Of a file that listing_read() listed. */
json_int_t listing_size(const json_t *listing, const char *folder, const char *name);
/* The paths whose stamps differ, as the keys of an object. */
json_t *listing_compare(json_t *a, json_t *b);
