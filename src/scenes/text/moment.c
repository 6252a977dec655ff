#include "scenes/text/moment.h"

#include "base/clock.h"

static int offset_at(GTimeZone *zone, int64_t time)
{
	return g_time_zone_get_offset(zone,
				      g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, time));
}

static int64_t beginning(GTimeZone *zone, int64_t time, int step)
{
	return (time + offset_at(zone, time)) / step * step;
}

struct moment moment_at(int64_t wall, GTimeZone *zone, int step)
{
	if (!wall || !step)
		return (struct moment){.ends = NEVER};
	int64_t now = wall / SECOND, local = beginning(zone, now, step);
	/* Daylight saving may begin or end meanwhile, and so move its end either way. */
	int64_t end = local + step - offset_at(zone, now);
	int64_t moved = local + step - offset_at(zone, end);
	if (beginning(zone, end, step) == local ||
	    (moved > now && moved < end && beginning(zone, moved, step) != local))
		end = moved;
	return (struct moment){local, end * SECOND, beginning(zone, end, step)};
}
