/* Tells a visitor from a faulty panel: a finger that sticks, or a false tap that keeps coming at
 * one spot, is not somebody there. Positions are fractions of the view. */
#pragma once

#include <stddef.h>

#include "base/event.h"

enum { PRESENCE_SPOTS = 8 };

struct presence {
	struct {
		bool down, repeat;
		bool on_panel; /* a finger on the unit's own touchscreen: nothing else can be faulty
				*/
		struct point anchor; /* where it last moved from */
		int64_t moved;
	} pointers[MAX_POINTERS];
	struct spot {
		struct point at;
		int taps;
		int64_t first, last;
	} spots[PRESENCE_SPOTS];
	int64_t last_visit; /* when a visitor last did something */
};

/* Returns whether the event shows a visitor. */
bool presence_notice(struct presence *presence, const struct event *event);
/* Whether this finger landed where taps have kept coming for longer than `patience`. */
bool presence_is_false_tap(const struct presence *presence, int pointer, int64_t patience);
/* Until when a finger that is down counts as a visitor's, if it stays still; 0 if none is down. */
int64_t presence_held_until(const struct presence *presence, int64_t patience);
/* Describes a fault of the panel, if there is one. */
bool presence_fault(const struct presence *presence, int64_t now, int64_t patience, char *text,
		    size_t size);
