/* Turns fingers and the mouse into paint that stays, paint that dries, or spotlights. */
#pragma once

#include "base/event.h"
#include "scenes/reveal/paint.h"

enum manner { PAINT_STAY, PAINT_FADE, PAINT_SPOTLIGHT };

struct brush {
	bool present, held;
	bool resting; /* lifted, but its spotlight stays until the next one comes */
	bool laid;    /* at `at`, by an event since the last update */
	struct point at, painted_to;
	struct rect spot;
};

/* Starts zeroed. The owner sets the first group at any time, and then `stirred`. */
struct brushes {
	enum manner manner;
	double fade_seconds;
	int64_t drying_step;
	bool drifting;
	bool stirred; /* every brush must be laid down again */

	struct brush pointers[MAX_POINTERS];
	bool wet;
	int64_t last_event, last_drift, last_drying;
	int64_t time_in_use;
};

void brushes_event(struct brushes *brushes, struct paint *paint, const struct event *event);
/* Lays a spotlight there, unless there is one already. */
void brushes_rest(struct brushes *brushes, struct point at);
/* Returns when it must next be called, or NEVER. */
int64_t brushes_update(struct brushes *brushes, struct paint *paint, int64_t now);
