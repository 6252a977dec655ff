#include "scenes/text/moment.h"

#include "base/clock.h"
#include "base/time-zone.h"

static int64_t beginning(GTimeZone *zone, int64_t time, int step)
{
	return (time + time_zone_offset(zone, time)) / step * step;
}

struct moment moment_at(int64_t wall, GTimeZone *zone, int step)
{
	if (!wall || !step)
		return (struct moment){.ends = NEVER};
	int64_t now = wall / SECOND, local = beginning(zone, now, step);
	/* Daylight saving may begin or end meanwhile, and so move its end either way. */
	int64_t end = local + step - time_zone_offset(zone, now);
	int64_t moved = local + step - time_zone_offset(zone, end);
	if (beginning(zone, end, step) == local ||
	    (moved > now && moved < end && beginning(zone, moved, step) != local))
		end = moved;
	return (struct moment){local, end * SECOND, beginning(zone, end, step)};
}
