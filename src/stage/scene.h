/* One scene, alive: its settings, its own layer, its effects and its widgets. */
#pragma once

#include "compose/compositor.h"
#include "show/scene-settings.h"
#include "stage/governor.h"

enum { MAX_SCENE_LAYERS = 1 + MAX_EFFECTS + 2 };

struct scene;

/* What a scene needs of wherever it plays. It outlives the scene. */
struct scene_host {
	struct gfx *gfx;
	struct media *media;
	struct worker *worker;
	bool offline;
	void (*go_to)(void *data, const char *name);
	void (*warned)(void *data, const struct scene *scene); /* its `warnings` have one more */
	void (*wake)(void *data);
	void *data;
};

/* For others to read. */
struct scene {
	const struct scene_host *host;
	const struct show *show;
	int index;
	char *folder, *title, *name; /* the layers', whatever becomes of `show` */
	struct house_style house;
	struct scene_settings settings;
	GPtrArray *warnings;
	struct layer layers[MAX_SCENE_LAYERS]; /* its own first, and then upward */
	int layer_count;
	struct governor governor;
	uint32_t unconfigured; /* a bit for each layer */
	/* A bit for each key that a visitor has changed. */
	uint64_t visitor_keys[GROUP_EFFECTS + MAX_EFFECTS];

	/* The sum of the layers' statuses. */
	enum layer_state state;
	struct error problem;
	int64_t wake;
	bool waiting, busy;
	bool wants_pause; /* and needs nothing else */
	struct box keep_clear, covered;
};

/* Never fails: a scene that cannot play is LAYER_FAILED. */
struct scene *scene_create(const struct scene_host *host, const struct show *show, int index);
/* Makes the scene's effects for a moment, so that they ask for their programs. */
void scene_foresee_effects(const struct scene_host *host, const struct show *show, int index,
			   struct view view);
/* Takes NULL, as do the next two. */
void scene_destroy(struct scene *scene);
/* The view has changed. */
void scene_reconfigure(struct scene *scene);
/* Goes over to a show of its own edition, and takes up its duration. */
void scene_follow(struct scene *scene, const struct show *show);
/* Before each scene_advance(): passes on what has changed. */
void scene_configure(struct scene *scene, struct view view);
/* Of the tick, `now`, `shown` and `paused` count. */
void scene_advance(struct scene *scene, struct tick tick);
/* In place of that, while its programs are not ready: it counts as loading. */
void scene_hold(struct scene *scene);
/* See layer_type.check. */
bool scene_check(struct scene *scene);
struct color scene_background(const struct scene *scene);
int64_t scene_duration(const struct scene *scene);
/* Adds its layers in the order that they are drawn. */
void scene_stack(struct scene *scene, GPtrArray *layers);

/* Returns false if the key cannot change while the scene lives. The text is known to be good. */
bool scene_set_live(struct scene *scene, const char *key, const char *text, bool by_visitor);
/* What visitors changed stays as it is, but no longer counts as theirs. */
void scene_forget_visitors(struct scene *scene);
typedef void key_function(void *data, const char *key, const char *text);
/* Gives each key that a visitor has changed and, with `overrides`, each other one of the panel's
 * that does not come from the show's file. */
void scene_each_changed_key(const struct scene *scene, bool overrides, key_function *each,
			    void *data);

static inline bool scene_is_drawable(const struct scene *scene)
{
	return scene && (scene->state == LAYER_READY || scene->state == LAYER_FINISHED);
}
