/* How whatever is dragged behaves along one axis: it keeps the finger's speed, slows down, and
 * springs back from its ends. Lengths are pixels, and `scale` is the view's. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TRAIL_SAMPLES = 16 };

/* Where a finger has lately been. A count of 0 begins afresh. */
struct trail {
	struct trail_sample {
		int64_t time;
		double at;
	} samples[TRAIL_SAMPLES];
	unsigned count;
};

struct ends {
	double low, high;
};

void trail_add(struct trail *trail, double at, int64_t time);
/* For a finger that lifts at `time`; nothing if it paused first. */
double trail_speed(const struct trail *trail, int64_t time, float scale);

/* How far an end that gives at `most` so far yields to a pull; and the reverse. */
double fling_give(double pull, double most);
double fling_pull_for(double given, double most);

/* Returns false once it rests: on an end, or on a whole pixel. */
bool fling_coast(double *position, double *velocity, struct ends ends, double seconds, float scale);
