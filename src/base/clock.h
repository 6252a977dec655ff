/* Times are nanoseconds in an int64_t. */
#pragma once

#include <stdint.h>
#include <time.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define NEVER INT64_MAX
#define CLOCK_EARLIEST_SECONDS INT64_C(1577836800) /* a clock before 2020 was never set */

static inline int64_t clock_from_timespec(struct timespec time)
{
	return time.tv_sec * SECOND + time.tv_nsec;
}

static inline int64_t clock_read(clockid_t clock)
{
	struct timespec now;
	clock_gettime(clock, &now);
	return clock_from_timespec(now);
}

static inline int64_t clock_now(void)
{
	return clock_read(CLOCK_MONOTONIC);
}

/* A board with no battery clock boots at a plausible but stale time, until something sets it. */
_Bool clock_is_kept(void);

static inline double clock_seconds(int64_t ns)
{
	return (double)ns / SECOND;
}

/* For status: to an eighth, which prints exactly, and never below 0. */
static inline double clock_rough_seconds(int64_t ns)
{
	int64_t eighths = ns > 0 ? (ns + SECOND / 16) / (SECOND / 8) : 0;
	return (double)eighths / 8;
}

static inline int64_t clock_from_seconds(double seconds)
{
	return (int64_t)(seconds * SECOND + 0.5);
}

/* Where `now` stands in a cycle, 0 to 1: exact after any uptime, unlike seconds in a float. */
static inline float clock_phase(int64_t now, int64_t period)
{
	return (float)((double)(now % period) / (double)period);
}

/* The frames' own clock, which only the frame loop moves. */
struct timebase {
	_Bool virtual; /* it stands still between frames, and while anything loads */
	_Bool begun;   /* the first scene, or the notice that there is none, is up */
	int64_t now;   /* when the latest frame is to be seen */
	int64_t began; /* when it had begun; until then, when the player started */
};

/* The present, between frames too. */
static inline int64_t timebase_present(const struct timebase *time)
{
	return time->virtual ? time->now : clock_now();
}

/* A 60 Hz simulation clock, so that motion is the same at any frame rate. Zero it to restart. */
struct stepper {
	int64_t last_step;
	_Bool running;
};

/* How many steps are due at `now`: one on the first call, and never more than `most`. */
int stepper_advance(struct stepper *stepper, int64_t now, int most);
