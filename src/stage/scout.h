/* Goes through a show for the scenes that take longest to load the first time. */
#pragma once

#include "show/show.h"
#include "stage/crash-guard.h"

enum { MOST_SCOUTED = USERS_PROGRAMS_KEPT / 2 }; /* of each kind; a shader may be two programs */

/* One round for each. A user's shader has a compile that cannot be split, so it goes first, while
 * nobody has come yet. */
enum scouting {
	SCOUT_PROGRAMS, /* see layer_type.warm_ahead */
	SCOUT_EFFECTS,  /* a list of effects that it has not met yet */
	SCOUT_SLOW,     /* see layer_type.slow_without */
	SCOUT_NOTHING,  /* the show has no more */
};

/* Starts zeroed. */
struct scout {
	unsigned edition;
	enum scouting round;
	int index, found; /* in this round */
	unsigned list_hashes[MOST_SCOUTED];
};

/* What the scene at `scout->index` is worth, having moved on to one that is worth something. */
enum scouting scout_find(struct scout *scout, const struct show *show, int on_screen,
			 const struct crash_guard *guard);
/* Whether it takes seconds to load until it has been cached. */
bool scout_is_slow(const struct show_scene *section);
/* That scene has been dealt with. */
void scout_pass(struct scout *scout, const struct show *show);
/* The scene that holds what was found; -1 for a zone over every scene. */
int scout_scene(const struct scout *scout, const struct show *show);
