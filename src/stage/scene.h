/* One scene, alive: its own section, its zones and the show's, and where each lies. */
#pragma once

#include "stage/governor.h"
#include "stage/zone.h"

struct part {
	struct zone *zone;
	bool borrowed; /* from the scene on screen, or from the parked, until this one enters */
};

/* For others to read. */
struct scene {
	const struct zone_host *host;
	const struct show *show;
	int index;
	char *name;
	struct part *parts; /* its own section, and then upward */
	int part_count;
	struct governor governor;

	struct summary sum;
	struct error problem;
	bool entered;
	bool rehearsed; /* for a check: every zone is loaded, and none that fails is told of */
	bool scouted;   /* loaded only so that it loads quickly next time */
	bool unconfigured;
	bool incomplete; /* a zone that it does not wait for is loading */
	bool outdated;   /* it has gone over to a show that some of its zones could not follow */
	/* For the stage to clear, as in struct zone. */
	bool restacked, reordered;

	struct view view;
	bool unreviewed, shown;
	bool misplaced; /* the zones on its artwork have yet to hear of the view */
	struct box artwork, artwork_seen, covered, controls;
	int64_t zoom_rests; /* when the artwork will have kept its size for long enough */
};

/* Never fails: a scene that cannot play is LAYER_FAILED. `offered` may be NULL, and gives zones by
 * their names: it takes over those that fit, and the bookmarks of the rest. */
struct scene *scene_create(const struct zone_host *host, const struct show *show, int index,
			   GHashTable *offered);
/* With as many of its zones as that, its own first. */
struct scene *scene_rehearsal(const struct zone_host *host, const struct show *show, int index,
			      int zone_count);
/* Takes NULL, as do the next four. */
void scene_destroy(struct scene *scene);
/* The view has changed. */
void scene_reconfigure(struct scene *scene);
/* Which zones may play has changed, or the wall clock has. */
void scene_review(struct scene *scene);
/* Something that any zone may be waiting for has arrived. */
void scene_nudge(struct scene *scene);
/* Goes over to a show of its own edition. */
void scene_follow(struct scene *scene, const struct show *show);
/* Whether that would leave it up to date. */
bool scene_can_follow(const struct scene *scene, const struct show *show);
/* Whether it lacks some zone over every scene that the other, of the same show, is playing. */
bool scene_would_restart_zones(const struct scene *scene, const struct scene *other);
/* It comes to the screen, and what it borrowed is its own. */
void scene_enter(struct scene *scene);

/* Before each scene_advance(): passes on what has changed. */
void scene_configure(struct scene *scene, struct view view);
/* Of the tick, the times, `shown` and `paused` count. */
void scene_advance(struct scene *scene, struct tick tick);
/* Whether the programs that it may need are ready. */
bool scene_is_warm(const struct scene *scene);
/* In place of scene_advance(), while they are not: it counts as loading. */
void scene_hold(struct scene *scene);
/* See layer_type.check. */
bool scene_check(struct scene *scene);
/* It awaits a zone that takes seconds to load, and that the cache seems to lack. Takes NULL. */
bool scene_is_slow_to_come(const struct scene *scene);
struct color scene_background(const struct scene *scene);
int64_t scene_duration(const struct scene *scene);

enum scene_list { SCENE_ALL, SCENE_BUT_SHARED, SCENE_SHARED, SCENE_FOR_INPUT };
/* Adds its layers from the bottom up. The shared are those of the zones over every scene. */
void scene_list(const struct scene *scene, enum scene_list which, GPtrArray *layers);
void scene_describe(const struct scene *scene, json_t *status);

static inline struct zone *scene_own(const struct scene *scene)
{
	return scene->parts[0].zone;
}

static inline bool scene_is_drawable(const struct scene *scene)
{
	return scene && state_is_drawable(scene->sum.state);
}
