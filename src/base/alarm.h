/* A precise one-shot timer on the event loop. */
#pragma once

#include <systemd/sd-event.h>

#include "base/clock.h"

/* Starts unset. sd-event takes an accuracy of 0 to mean a quarter of a second. */
static inline sd_event_source *alarm_create(sd_event *loop, sd_event_time_handler_t ring,
					    void *data)
{
	sd_event_source *alarm = NULL;
	sd_event_add_time(loop, &alarm, CLOCK_MONOTONIC, UINT64_MAX, 1, ring, data);
	sd_event_source_set_enabled(alarm, SD_EVENT_OFF);
	return alarm;
}

/* `when` is on clock_now(); a time past rings at once, and NEVER unsets it. */
static inline void alarm_set(sd_event_source *alarm, int64_t when)
{
	sd_event_source_set_time(alarm, when / 1000);
	sd_event_source_set_enabled(alarm, when == NEVER ? SD_EVENT_OFF : SD_EVENT_ONESHOT);
}
