/* When something is on: a pure function of the time, in seconds since 1970. */
#pragma once

#include <glib.h>

#include "base/clock.h"
#include "base/param.h"

/* Before this the clock has not been set, and an unknown clock means on. */
#define SCHEDULE_EARLIEST CLOCK_EARLIEST_SECONDS

struct schedule;

/* Each is a repeated key of periods (base/period.h), or NULL. With no `open`, it is always open.
 * A closed day cancels the openings that begin on it. */
struct schedule *schedule_create(const struct value *open, const struct value *closed);
void schedule_destroy(struct schedule *schedule);
bool schedule_is_on(const struct schedule *schedule, GTimeZone *zone, int64_t time);
/* With the clock unknown, but not before `known` (0 if it never was): any day and hour may have
 * come, but only the dates that held then. */
bool schedule_may_be_on(const struct schedule *schedule, GTimeZone *zone, int64_t known);
/* The first change after `time`, or `limit` if none comes sooner. */
int64_t schedule_next_change(const struct schedule *schedule, GTimeZone *zone, int64_t time,
			     int64_t limit);
