/* How a model stands: spun by itself, turned and flung by hand, and zoomed. Angles are radians. */
#pragma once

#include "scenes/grip.h"

struct stance {
	float yaw, pitch, zoom;
};

struct turntable {
	struct stance stance;
	float spin;      /* a second: what the speed of yaw settles to */
	float per_pixel; /* how far a drag turns it */

	struct grip grip;
	struct point speed;   /* of yaw and pitch */
	struct point dragged; /* since the last advance */
	float wanted_zoom;
	int64_t last_advance;
	bool moving;
};

void turntable_init(struct turntable *table, struct stance stance, float spin);
/* Whether it had a use for the event. */
bool turntable_event(struct turntable *table, const struct event *event);
/* Returns whether it will move again with no further event. */
bool turntable_advance(struct turntable *table, int64_t now);
