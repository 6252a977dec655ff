/* How ghosts move: a head that eases after a finger, a tail of springs, and a mood. No drawing. */
#pragma once

#include "effects/fingers.h"
#include "effects/ghost-sheet.h"

enum { GHOST_DOTS = 25, MOST_GHOSTS = MAX_FINGERS };

/* Where ghosts live, in view pixels. */
struct haunt {
	struct box view, keep_clear;
	float radius;
	int most;             /* ghosts at once */
	int64_t linger;       /* after a finger has gone, or a mouse has stopped */
	int64_t panel_closed; /* or NEVER while it is open: they wait to show what it does */
	bool calm;            /* no motion but what a finger causes */
};

struct ghost {
	float presence; /* 0 for a free place, 1 once it has fully appeared */
	bool leaving, following;
	int pointer;
	struct point call;             /* where its finger is, or last was */
	struct point dots[GHOST_DOTS]; /* the head first */
	struct point velocities[GHOST_DOTS];
	struct ghost_sheet sheet;
	float smile;   /* -0.1 startled to 1 content */
	float gravity; /* in radii a step a step */
	float tilt;    /* radians, clockwise */
	float eyes;    /* 1 open; near 0 in a blink */
	int64_t age;   /* of its own clock, which stands still in a calm haunt */
	int64_t last_called;
	bool changed; /* in the last step */
};

/* Starts zeroed. */
struct ghosts {
	struct ghost of[MOST_GHOSTS];
};

/* Calls ghosts to the fingers, and moves them all by one step. */
void ghosts_step(struct ghosts *ghosts, const struct haunt *haunt, const struct fingers *fingers);
/* When a ghost that is left alone starts to go. */
int64_t ghost_departure(const struct ghost *ghost, const struct haunt *haunt,
			const struct fingers *fingers);
/* Smaller while it comes and goes. */
float ghost_radius(const struct ghost *ghost, const struct haunt *haunt);
/* All that it covers. */
struct box ghost_bounds(const struct ghost *ghost, const struct haunt *haunt);
