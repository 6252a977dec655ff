/* Every type of scene. */
#pragma once

#include "base/file-kind.h"
#include "layer/layer.h"

/* Ends with NULL. */
extern const struct layer_type *const scene_types[];

/* The scene that plays this file when there is no show.ini, or NULL. */
const struct layer_type *scene_type_for_file(const char *folder, const char *name,
					     enum file_kind kind);
/* See catalog.examine_file. */
const char *scene_examine_file(const char *folder, const char *name, const struct layer_type *type,
			       GPtrArray *parts);
