/* One scene, alive: its settings, its own layer, its effects and its widgets. */
#pragma once

#include "player/compositor.h"
#include "player/governor.h"
#include "show/scene-settings.h"

struct player;

enum { MAX_SCENE_LAYERS = 1 + MAX_EFFECTS + 2 };

struct scene {
	struct player *player;
	struct show *show;
	int index;
	char *folder, *title;
	struct scene_settings settings;
	GArray *keys_before; /* while it loads because of `ctl set`: what to restore if it fails */
	struct layer layers[MAX_SCENE_LAYERS]; /* its own first, and then upward */
	int layer_count, widget_count;
	struct governor governor;
	uint32_t unconfigured; /* a bit for each layer */
	uint64_t
		visitor_keys[GROUP_EFFECTS + MAX_EFFECTS]; /* a bit for each key that one changed */

	/* The sum of the layers' statuses. */
	enum layer_state state;
	struct error problem;
	int64_t wake;
	bool waiting, busy;
	struct box keep_clear;
};

/* Never fails: a scene that cannot play is LAYER_FAILED. */
struct scene *scene_create(struct player *player, struct show *show, int index);
void scene_destroy(struct scene *scene);
/* Has the type warn of faults that playing would only find later. May block. */
bool scene_check(struct scene *scene);
/* The view has changed. */
void scene_reconfigure(struct scene *scene);
void scene_advance(struct scene *scene, int64_t now, bool shown);
/* Adds its layers in the order that they are drawn, and sets the background. */
void scene_stack(struct scene *scene, struct stack *stack);
/* Returns false if the key cannot change while the scene lives. The text is known to be good. */
bool scene_set_live(struct scene *scene, const char *key, const char *text);
/* Takes up a change of the show's duration. Safe on NULL. */
void scene_follow_show(struct scene *scene);
/* Writes what visitors changed into the show, so that it outlasts this scene. */
void scene_keep_visitor_keys(struct scene *scene);

static inline const char *scene_name(const struct scene *scene)
{
	return show_scene(scene->show, scene->index)->name;
}

static inline bool scene_is_drawable(const struct scene *scene)
{
	return scene && (scene->state == LAYER_READY || scene->state == LAYER_FINISHED);
}
