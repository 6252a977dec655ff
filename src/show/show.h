/* A show: its scenes in order and their zones, each a list of keys. Once loaded it never changes;
 * an override makes another, which shares all the rest. A scene's values are worked out only when
 * it is about to play (show/scene-settings.h), so a long show costs next to nothing. */
#pragma once

#include <glib.h>

#include "base/file-kind.h"
#include "layer/layer.h"
#include "show/schedule.h"

enum { MAX_SCENES = 20000, MAX_SCENE_NAME = 200, MAX_ZONES = 500, MAX_LANGUAGES = 32 };
enum { MAX_KEYS = 500 }; /* in one section */

enum {
	SHOW_TITLE,
	SHOW_SIZE,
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
	SHOW_LANGUAGES,
	SHOW_LANGUAGE,
	SHOW_BUTTON,
};
enum transition_kind { TRANSITION_SHEETS, TRANSITION_FADE, TRANSITION_NONE };
enum attract { ATTRACT_SCENE = -1, ATTRACT_NONE, ATTRACT_DEMO, ATTRACT_PLAYLIST };
#define ATTRACT_KINDS PARAM_CHOICES("none", "demo", "playlist")
enum { SWIPE_AUTO, SWIPE_EDGE, SWIPE_ANYWHERE, SWIPE_NONE, SWIPE_OVER_EFFECTS };

extern const struct param show_params[];

/* The types that a show may name. Both lists end with NULL. */
struct catalog {
	const struct layer_type *const *scenes, *const *effects;
	/* The scene that plays this file in a folder with no show.ini, or NULL. With FILE_OTHER,
	 * which also stands for a file that has not been read, its name decides. */
	const struct layer_type *(*type_for_file)(const char *folder, const char *name,
						  enum file_kind kind);
	/* Optional. Adds the real paths of files that are parts of this one, and so no scenes.
	 * Returns why it cannot play by itself, or NULL. */
	const char *(*examine_file)(const char *folder, const char *name,
				    const struct layer_type *type, GPtrArray *parts);
};

struct entry {
	char *key, *text;
	const char *language; /* interned, from "caption[fr]"; or NULL */
	int line;             /* 0 for an override, which stands beside the file's lines and wins */
	bool maybe_cut;       /* by a " ;" that could as well be French punctuation as a comment */
};

/* A section: a scene, a zone or [show]. */
struct show_scene {
	char *name;
	int line;
	const struct layer_type *type; /* NULL if it cannot play */
	char *file;                    /* what it plays, in a show with no show.ini */
	GArray *entries;               /* of struct entry; may be NULL */
	struct schedule *when;         /* NULL for always */
	bool held_back;                /* never, for want of a `when` that can be read */
	GArray *bindings;              /* of struct binding; may be NULL */
	bool translated;               /* some entry has a language */
	bool recast;                   /* and it is a `type`, a `when` or a `key` */
	bool is_zone;
	int owner;                  /* of a zone: its scene's index, or -1 for all */
	int first_zone, zone_count; /* see show_zone() */
};

struct show {
	const struct catalog *catalog;
	unsigned edition;        /* shared by all that stem from one reading of the files */
	char *folder;            /* a real path */
	const char *file;        /* the name of its show.ini, or NULL */
	struct show_scene *head; /* [show], whose zones lie over every scene */
	struct settings settings;
	GPtrArray *sections; /* the scenes, and then the zones */
	int length;
	/* Interned. The keys that apply are those for `language`, which is NULL if none is listed.
	 */
	const char *languages[MAX_LANGUAGES + 1], *language;
	const char *chosen; /* by a visitor, or NULL */
	GHashTable *by_name;
	GPtrArray *errors, *warnings; /* of messages */
};

/* A folder, a show.ini or one file. Always gives a show, which may have errors and no scenes. */
const struct show *show_load(const char *path, const struct catalog *catalog);
/* The text of `file`, whose paths start from `folder`. */
struct show *show_parse(const char *text, const char *folder, const char *file,
			const struct catalog *catalog);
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
	return show->sections->pdata[index];
}

static inline int show_length(const struct show *show)
{
	return show->length;
}

static inline int show_section_count(const struct show *show)
{
	return (int)show->sections->len;
}

/* How many zones play with a scene: its own, and then the show's. */
static inline int show_zone_count(const struct show *show, int scene)
{
	return show_scene(show, scene)->zone_count + show->head->zone_count;
}

/* The index of one of those, for show_scene(). */
static inline int show_zone(const struct show *show, int scene, int zone)
{
	const struct show_scene *owner = show_scene(show, scene);
	return show->length +
	       (zone < owner->zone_count ? owner->first_zone + zone : zone - owner->zone_count);
}

static inline enum transition_kind show_transition(const struct show *show)
{
	return (enum transition_kind)show->settings.values[SHOW_TRANSITION].number;
}

/* The scene's index, or -1 with the nearest name in `error`, which may be NULL. */
int show_find(const struct show *show, const char *name, struct error *error);
/* The same for a scene or a zone. */
int show_find_section(const struct show *show, const char *name, struct error *error);
/* The index in `show` of that scene of `old`, which may be NULL; or -1. */
int show_same_scene(const struct show *show, const struct show *old, int index);

enum attract show_attract(const struct show *show);
/* The scene that `attract` names, or -1. */
int show_attract_scene(const struct show *show);
/* Whether any scene or zone is, or at some time may be, held back. */
bool show_holds_back(const struct show *show);

/* The show with one more override, for a section or with -1 for its own keys; or NULL. */
const struct show *show_override(const struct show *show, int scene, const char *key,
				 const char *text, struct error *error);
/* The show as a visitor chose it; in its default language for NULL, or for one that it lacks. */
const struct show *show_in_language(const struct show *show, const char *language);
/* The show with its files taken from a copy of its folder. */
const struct show *show_move(const struct show *show, const char *folder);
/* Whether the two are written alike. */
bool show_scene_equal(const struct show_scene *a, const struct show_scene *b);
/* The first of the file's lines for this key with no language, or with `overriding` its override;
 * or NULL. */
const struct entry *show_scene_entry(const struct show_scene *scene, const char *key,
				     bool overriding);
