/* For `check --since`: which scenes are just as they were in an earlier copy of the show. */
#pragma once

#include "cli/advice.h"

struct since;

/* `earlier` may be NULL, and then everything is new. If EARLIER.checked is the report of its own
 * check, the scenes that had warnings count as new, and so give them again. */
struct since *since_create(const struct show *show, const char *earlier);
void since_destroy(struct since *since);
/* Whether loading that scene, with its own zones, could find anything. */
bool since_scene_is_new(const struct since *since, int index);
/* The same for the show's own keys and zones, which any one scene brings to light. */
bool since_head_is_new(const struct since *since);
