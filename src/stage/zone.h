/* One section of a show, alive: its settings, its own layer, its effects and its widgets. A scene's
 * own section is a zone that fills the screen. A zone may outlast the scene that made it. */
#pragma once

#include "compose/stack.h"
#include "show/scene-settings.h"
#include "stage/crash-guard.h"

/* In the order that they are updated. */
enum {
	SLOT_OWN,
	SLOT_EFFECTS,
	SLOT_WIDGETS = SLOT_EFFECTS + MAX_EFFECTS, /* the first are its type's companions */
	SLOT_CAPTION = SLOT_WIDGETS + MOST_COMPANIONS,
	SLOT_PANEL,
	SLOT_SPOT,
	SLOT_GROUND,
	SLOT_SOUND,
	SLOT_COUNT
};

struct zone;

struct zone_listener {
	void (*go_to)(void *data, const char *name);
	void (*warned)(void *data, const struct zone *zone); /* its `warnings` have one more */
	/* The rest are never about a scene's own section. It has loaded, or failed; after a
	 * failure, returns whether its scene may do without it. */
	bool (*settled)(void *data, const struct zone *zone);
	bool (*may_play)(void *data, const struct show *show, int index);
	/* Why it last failed, unless it has recovered; or NULL. */
	const char *(*fault)(void *data, const struct show *show, int index);
	/* The scene that "home" leads to. */
	int (*home)(void *data, const struct show *show);
	void (*wake)(void *data);
	void *data;
};

/* What a zone needs of wherever it plays. It outlives the zone. */
struct zone_host {
	struct gfx *gfx;
	struct media *media;
	struct worker *worker;
	struct crash_guard *guard;
	bool offline;
	struct zone_listener listener;
	const char *checked; /* see struct layer_env */
};

/* The sum of some layers' statuses. */
struct summary {
	enum layer_state state;
	int64_t wake;
	bool waiting, busy;
	bool wants_pause; /* and needs nothing else */
	bool browsed;
};

#define SUMMARY_EMPTY ((struct summary){LAYER_READY, NEVER, .wants_pause = true})
void summary_add(struct summary *sum, struct summary part);

/* For others to read. */
struct zone {
	struct summary sum;
	bool due; /* it must be advanced, whatever its wake */
	/* For its scene to clear: layers have come or gone; or they have changed places. */
	bool restacked, reordered;
	bool late;     /* its scene is on the screen already, and does not wait for it */
	bool away;     /* the picture that it is on is being zoomed, or has left it out of sight */
	bool outdated; /* it has gone over to a show that it could not follow */
	bool spent;    /* it belongs to visitors who have left, so no later scene takes it over */
	struct layer *layers[SLOT_COUNT]; /* NULL for none; all are while it is dormant */

	const struct zone_host *host;
	const struct show *show;
	int index;
	char *folder, *title, *name; /* the layers', whatever becomes of `show` */
	const char
		*languages[MAX_LANGUAGES + 1]; /* its layers keep this address; shows come and go */
	struct house_style house;
	struct scene_settings settings;
	uint64_t files; /* differs once a file that it names has changed */
	GPtrArray *warnings;
	int early_warnings; /* so many came before any live change; -1 until there is one */
	struct error problem;
	bool led;       /* see struct layer */
	bool leads_out; /* it has asked about another scene */

	struct view screen, view;
	struct box place;      /* on the screen */
	uint32_t unconfigured; /* a bit for each slot */
	/* A bit for each key that a visitor has changed. */
	uint64_t visitor_keys[GROUP_EFFECTS + MAX_EFFECTS];
	struct box keep_clear, covers;
	bool backdrops; /* effects that can lie behind its own layer do */
	bool raised;    /* its spot has a card open, and belongs above all zones */
};

/* Dormant. Never fails: one that cannot play is LAYER_FAILED. */
struct zone *zone_create(const struct zone_host *host, const struct show *show, int index);
struct zone *zone_ref(struct zone *zone);
void zone_unref(void *zone);
/* Makes its layers, and drops them. */
void zone_rouse(struct zone *zone);
void zone_retire(struct zone *zone);
/* Makes a section's effects for a moment, so that they ask for their programs. */
void zone_foresee_effects(const struct zone_host *host, const struct show *show, int index,
			  struct view view);

/* A live key of this group has changed; and the common keys may call for other layers. */
void zone_note_key(struct zone *zone, int group);
void zone_dress(struct zone *zone);
/* Stops its sound, until it is next dressed. */
void zone_hush(struct zone *zone);

/* `screen` has its scene's background. Layers hear of a change at the next zone_configure(). */
void zone_place(struct zone *zone, const struct view *screen, struct box place);
void zone_set_away(struct zone *zone, bool away);
/* It is more than a hot spot or a pin. */
bool zone_has_picture(const struct zone *zone);
void zone_configure(struct zone *zone);
/* Of the tick, the times, `shown`, `paused` and `covered`, which is on the screen, count. */
void zone_advance(struct zone *zone, struct tick tick);
/* See layer_type.check. */
bool zone_check(struct zone *zone);
/* Where its visitor is, or NULL; and the reverse. */
GVariant *zone_bookmark(const struct zone *zone);
void zone_resume(struct zone *zone, GVariant *bookmark);

enum zone_list { LIST_CONTENT = 1, LIST_WIDGETS = 2, LIST_SPOT = 4, LIST_FOR_INPUT = 8 };
/* Adds those of its layers, from the bottom up. */
void zone_list(const struct zone *zone, enum zone_list which, GPtrArray *layers);
/* Whether anyone, the phantom included, has pressed something in it. */
bool zone_is_used(const struct zone *zone);
/* Closes its spot's card too. */
void zone_drop_focus(struct zone *zone);

/* Gives a live key the value that a visitor once gave it. */
void zone_restore_key(struct zone *zone, const char *key, const char *text);
/* A key, or with NULL all, stays as it is but no longer counts as a visitor's. */
void zone_forget_visitors(struct zone *zone, const char *key);
typedef void key_function(void *data, const struct zone *zone, const char *key, const char *text);
/* Gives each key that a visitor has changed and, with `overrides`, each other one of the panel's
 * that does not come from the show's file. */
void zone_each_changed_key(const struct zone *zone, bool overrides, key_function *each, void *data);

static inline const struct show_scene *zone_section(const struct zone *zone)
{
	return show_scene(zone->show, zone->index);
}

static inline bool zone_is_inset(const struct zone *zone)
{
	return zone_section(zone)->is_zone;
}

static inline bool zone_is_shared(const struct zone *zone)
{
	return zone_section(zone)->is_zone && zone_section(zone)->owner < 0;
}

static inline const struct layer_type *zone_type(const struct zone *zone)
{
	return zone->settings.types[GROUP_SCENE];
}

static inline const struct value *zone_value(const struct zone *zone, int common_key)
{
	return &zone->settings.groups[GROUP_COMMON].values[common_key];
}

static inline bool state_is_drawable(enum layer_state state)
{
	return state == LAYER_READY || state == LAYER_FINISHED;
}

static inline bool zone_is_awake(const struct zone *zone)
{
	return zone->layers[SLOT_OWN] != NULL;
}

static inline bool zone_is_drawable(const struct zone *zone)
{
	return zone_is_awake(zone) && state_is_drawable(zone->sum.state);
}

static inline bool zone_is_shown(const struct zone *zone)
{
	return zone_is_drawable(zone) && !zone->away;
}
