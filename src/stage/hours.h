/* The wall clock, and the screen's power by the opening hours. */
#pragma once

#include <systemd/sd-event.h>

#include "base/clock.h"
#include "show/show.h"
#include "show/unit.h"

struct hours;

struct hours_setup {
	bool remembers; /* a forced screen and the last known time, in the state folder */
	bool never_closes;
	int64_t virtual_start; /* on a virtual clock: the wall time at second 0, or 0 for unknown */
	/* At each change; also at the start and at each command, for a TV may be either way. */
	void (*power)(void *data, bool on);
	void (*clock_changed)(void *data);
	void *data;
};

/* An ISO 8601 time or date; with no offset it is in `zone`. */
bool hours_parse_time(const char *text, GTimeZone *zone, int64_t *time, struct error *error);
/* The unit's hours, or NULL. */
struct schedule *hours_of_unit(const struct unit *unit);

struct hours *hours_create(sd_event *loop, const struct timebase *time, struct hours_setup setup);
/* Takes NULL. */
void hours_destroy(struct hours *hours);
/* Before anything else, and when [hours] has changed. */
void hours_configure(struct hours *hours, const struct unit *unit);
/* Gives its next wake. */
int64_t hours_update(struct hours *hours);
/* Somebody is there. */
void hours_visit(struct hours *hours);
/* Overrules the hours until they next switch. Fails if that could not be stored. */
bool hours_force(struct hours *hours, bool on, struct error *error);

/* The frame's time in nanoseconds since 1970, or 0 while the clock is not known. */
int64_t hours_wall(const struct hours *hours);
GTimeZone *hours_zone(const struct hours *hours);
/* For the editor: from now on every scene may play. So may this zone, which may be NULL; if it has
 * a `when`, the other zones that have one make way. */
void hours_preview(struct hours *hours, const struct show_scene *zone);
/* Whether a scene's `when` lets it play now. */
bool hours_allow(const struct hours *hours, const struct show_scene *scene);
/* When that may next change, on the frame clock; `limit` if that is sooner. */
int64_t hours_next_change(struct hours *hours, const struct schedule *when, int64_t limit);
/* "off" by command, "closed" by the hours, or NULL. */
const char *hours_why_dark(const struct hours *hours);
/* The local day, from 1970, of a moment on the frame clock; 0 while the clock is not known. */
int hours_day_at(const struct hours *hours, int64_t when);
void hours_list_problems(const struct hours *hours, bool has_dates, GPtrArray *problems);
