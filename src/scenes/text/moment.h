/* The second, minute or day that a text speaks of. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { A_MINUTE = 60, AN_HOUR = 3600, A_DAY = 24 * AN_HOUR };

struct moment {
	int64_t local;  /* when it began, as for calendar_format(); 0 if the clock is unknown */
	int64_t ends;   /* as tick.wall, or NEVER */
	int64_t coming; /* the next one's `local` */
};

/* `step` is its length in seconds, or 0 for a text that never changes. */
struct moment moment_at(int64_t wall, GTimeZone *zone, int step);
