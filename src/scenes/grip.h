/* The fingers that are down, and what they do together: slide, and pinch. */
#pragma once

#include "base/event.h"

/* Zeroed means no fingers. */
struct grip {
	bool down[MAX_POINTERS];
	struct point at[MAX_POINTERS];
	int count;
};

struct grip_change {
	struct point shift; /* of the fingers' middle */
	float stretch;      /* of their spread about it; 1 for none */
};

/* Takes any event. A finger that lands or lifts changes nothing by that alone. */
struct grip_change grip_follow(struct grip *grip, const struct event *event);
struct point grip_middle(const struct grip *grip);
/* The keyboard's stand-in for a pinch: 1 for a plus key, -1 for a minus key, else 0. */
int key_plus_minus(uint32_t key);
