/* A show: its scenes in order, each a list of keys. Once loaded it never changes; an override makes
 * another, which shares all the rest. A scene's values are worked out only when it is about to play
 * (show/scene-settings.h), so a long show costs next to nothing. */
#pragma once

#include <glib.h>

#include "layer/layer.h"
#include "show/schedule.h"

enum { MAX_SCENES = 20000, MAX_SCENE_NAME = 200 };

enum {
	SHOW_TITLE,
	SHOW_IDLE,
	SHOW_ATTRACT,
	SHOW_TRANSITION,
	SHOW_SHEETS,
	SHOW_DURATION,
	SHOW_SWIPE,
	SHOW_FONT,
	SHOW_TEXT,
	SHOW_ACCENT,
	SHOW_FIT,
	SHOW_REACH,
	SHOW_LANGUAGE,
};
enum transition_kind { TRANSITION_SHEETS, TRANSITION_FADE, TRANSITION_NONE };
enum attract { ATTRACT_SCENE = -1, ATTRACT_NONE, ATTRACT_DEMO, ATTRACT_PLAYLIST };
enum { SWIPE_AUTO, SWIPE_EDGE, SWIPE_ANYWHERE, SWIPE_NONE };

extern const struct param show_params[];

/* The types that a show may name. Both lists end with NULL. */
struct catalog {
	const struct layer_type *const *scenes, *const *effects;
	/* The scene that plays this file in a folder with no show.ini, or NULL. */
	const struct layer_type *(*type_for_file)(const char *folder, const char *name);
};

struct entry {
	char *key, *text;
	int line; /* 0 for an override, which stands beside the file's lines and wins */
};

struct show_scene {
	char *name;
	int line;
	const struct layer_type *type; /* NULL if it cannot play */
	char *file;                    /* what it plays, in a show with no show.ini */
	GArray *entries;               /* of struct entry; may be NULL */
	struct schedule *when;         /* NULL for always */
	bool held_back;                /* never, for want of a `when` that can be read */
	GArray *bindings;              /* of struct binding; may be NULL */
};

struct show {
	const struct catalog *catalog;
	unsigned edition; /* shared by all that stem from one reading of the files */
	char *folder;     /* a real path */
	const char *file; /* the name of its show.ini, or NULL */
	struct settings settings;
	GPtrArray *scenes;
	GHashTable *by_name;
	GPtrArray *errors, *warnings; /* of messages */
};

/* A folder, a show.ini or one file. Always gives a show, which may have errors and no scenes. */
const struct show *show_load(const char *path, const struct catalog *catalog);
/* The text of `file`, whose paths start from `folder`. */
struct show *show_parse(const char *text, const char *folder, const char *file,
			const struct catalog *catalog);
/* For loading: with no scenes yet. */
struct show *show_create(const char *folder, const char *file, const struct catalog *catalog);
struct show_scene *show_add_scene(struct show *show, const char *name, int line,
				  struct error *error);
/* With no scenes, and this one error. */
const struct show *show_refuse(const char *folder, const struct catalog *catalog,
			       const char *cause);
const struct show *show_ref(const struct show *show);
/* Takes NULL. */
void show_unref(const struct show *show);
/* Puts a reference, or NULL, in the place of another. */
void show_replace(const struct show **place, const struct show *show);

static inline const struct show_scene *show_scene(const struct show *show, int index)
{
	return show->scenes->pdata[index];
}

static inline int show_length(const struct show *show)
{
	return (int)show->scenes->len;
}

static inline enum transition_kind show_transition(const struct show *show)
{
	return (enum transition_kind)show->settings.values[SHOW_TRANSITION].number;
}

/* The scene's index, or -1 with the nearest name in `error`, which may be NULL. */
int show_find(const struct show *show, const char *name, struct error *error);
/* The index in `show` of that scene of `old`, which may be NULL; or -1. */
int show_same_scene(const struct show *show, const struct show *old, int index);
/* Whether this is "next", "previous", "back" or "home". A scene of that name comes first. */
bool show_is_direction(const char *name);

enum attract show_attract(const struct show *show);
/* The scene that `attract` names, or -1. */
int show_attract_scene(const struct show *show);
/* Whether any scene is, or at some time may be, held back. */
bool show_holds_back(const struct show *show);

/* The show with one more override, for a scene or with -1 for its own keys; or NULL. */
const struct show *show_override(const struct show *show, int scene, const char *key,
				 const char *text, struct error *error);
/* The show with its files taken from a copy of its folder. */
const struct show *show_move(const struct show *show, const char *folder);
/* Whether the two are written alike. */
bool show_scene_equal(const struct show_scene *a, const struct show_scene *b);
/* The first of the file's lines for this key, or with `overriding` its override; or NULL. */
const struct entry *show_scene_entry(const struct show_scene *scene, const char *key,
				     bool overriding);
