#include "scenes/fling.h"

#include <glib.h>
#include <math.h>

#include "base/clock.h"

/* Rates are per second, and speeds in pixels a second at 1080p. */
static const double FRICTION = 2.6, SPRING_RATE = 13;
static const double FASTEST_FLING = 7000, SLOWEST_COAST = 14;
/* How readily an end starts to give. */
static const double GIVE = 0.5;
static const int64_t SPEED_WINDOW = 90 * MILLISECOND;

void trail_add(struct trail *trail, double at, int64_t time)
{
	trail->samples[trail->count++ % TRAIL_SAMPLES] = (struct trail_sample){time, at};
}

double trail_speed(const struct trail *trail, int64_t time, float scale)
{
	const struct trail_sample *last = &trail->samples[(trail->count - 1) % TRAIL_SAMPLES];
	const struct trail_sample *first = last;
	if (time - last->time > SPEED_WINDOW + 20 * MILLISECOND)
		return 0;
	for (unsigned age = 2; age <= MIN(trail->count, TRAIL_SAMPLES); age++) {
		first = &trail->samples[(trail->count - age) % TRAIL_SAMPLES];
		if (last->time - first->time >= SPEED_WINDOW)
			break;
	}
	if (first->time >= last->time)
		return 0;
	double speed = (last->at - first->at) / clock_seconds(last->time - first->time);
	return CLAMP(speed, -FASTEST_FLING * scale, FASTEST_FLING * scale);
}

double fling_give(double pull, double most)
{
	return most * tanh(pull * GIVE / most);
}

double fling_pull_for(double given, double most)
{
	return most * atanh(CLAMP(given / most, -0.99, 0.99)) / GIVE;
}

bool fling_coast(double *position, double *velocity, struct ends ends, double seconds, float scale)
{
	double inside = CLAMP(*position, ends.low, ends.high), beyond = *position - inside;
	if (beyond == 0) {
		double kept = exp(-FRICTION * seconds);
		*position += *velocity * (1 - kept) / FRICTION;
		*velocity *= kept;
		if (fabs(*velocity) >= SLOWEST_COAST * scale)
			return true;
		*position = round(CLAMP(*position, ends.low, ends.high));
		return false;
	}
	/* A critically damped spring, solved exactly. */
	double kept = exp(-SPRING_RATE * seconds), push = *velocity + SPRING_RATE * beyond;
	double left = (beyond + push * seconds) * kept;
	*velocity = (*velocity - SPRING_RATE * push * seconds) * kept;
	bool rests = left * beyond <= 0 || (fabs(left) < 0.5 && left * *velocity <= 0);
	*position = rests ? inside : inside + left;
	return !rests;
}
