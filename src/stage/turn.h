/* How long a scene stays on the screen. */
#pragma once

#include "stage/scene.h"

/* Who is in front of the screen. */
struct audience {
	int64_t last_visit;
	int64_t held_until;    /* by a finger that is down, or from the admin page */
	bool present;          /* since the last reset */
	bool operating;        /* the service menu is open */
	bool attracting;       /* nobody is, and the attract loop runs */
	int64_t demonstration; /* how long the phantom finger needs for this scene, or 0 */
};

/* When a scene that came at `arrived` has had its turn, or NEVER. */
int64_t turn_end(const struct scene *scene, int64_t arrived, bool scheduled,
		 struct audience audience);
