/* Local time, with no allocation. */
#pragma once

#include <glib.h>
#include <stdint.h>

/* The seconds by which that zone is ahead of UTC, at `time` seconds since 1970. */
static inline int time_zone_offset(GTimeZone *zone, int64_t time)
{
	return g_time_zone_get_offset(zone,
				      g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, time));
}
