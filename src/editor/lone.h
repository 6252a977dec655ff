/* A published show that is one file, with the files that it uses. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "base/error.h"

#define LONE_INI "show.ini"

/* {"names": what it uses or misses, "stamps": a listing of those as they were when that was found,
 * "ini": a show.ini that plays it, if it uses any}; or NULL. The file is loaded for a screen of
 * `size`, unless `known`, which is an earlier answer or NULL, still holds. */
json_t *lone_survey(const char *file, const char *size, json_t *known, struct error *error);
/* A listing (editor/listing.h) that has that show.ini too; or NULL. */
json_t *lone_list(const json_t *survey, const char *folder, struct error *error);
