/* One scene's or zone's keys, parsed into the tables of its type and its effects. */
#pragma once

#include "show/show.h"

enum { MAX_EFFECTS = 4, GROUP_COMMON = 0, GROUP_SCENE, GROUP_EFFECTS };

struct scene_settings {
	int count;
	struct settings groups[GROUP_EFFECTS + MAX_EFFECTS];
	const struct layer_type *types[GROUP_EFFECTS + MAX_EFFECTS]; /* none for GROUP_COMMON */
};

/* A bad line adds to `errors` and leaves its key's default; `warnings` may be NULL. Returns
 * whether the scene can play all the same. Needs finishing either way. */
bool scene_settings_init(struct scene_settings *settings, const struct show *show,
			 const struct show_scene *scene, GPtrArray *errors, GPtrArray *warnings);
/* Adds the show's buttons to the scene's own, but for those that would lead nowhere new. */
void scene_settings_add_buttons(struct scene_settings *settings, const struct show *show, int scene,
				int home);
void scene_settings_finish(struct scene_settings *settings);
/* The group that holds "radius" or "fluid.hue", and the key's index there; or NULL. */
struct settings *scene_settings_find(struct scene_settings *settings, const char *key, int *index);
/* The reverse. */
void scene_settings_key(const struct settings *group, int index, char *key, size_t size);
/* The key that names the file that a type plays, or NULL. */
const struct param *scene_file_param(const struct layer_type *type);
