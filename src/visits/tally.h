/* A player's counts: taken in memory, and handed to the ledger on a thread, now and then. */
#pragma once

#include <glib.h>
#include <jansson.h>
#include <stdbool.h>
#include <systemd/sd-event.h>

#include "base/clock.h"
#include "visits/counts.h"

struct tally;

struct tally_setup {
	sd_event *loop; /* NULL if the counts are not to be kept, and the disk is let be */
	const struct timebase *time;
	/* The day on which a moment of that clock falls, or NO_DAY. It must not allocate. */
	int (*day_at)(void *data, int64_t when);
	void *data;
	/* A count is saved after `delay`, but no sooner than `pause` after the last save. */
	int64_t delay, pause;
};

struct tally *tally_create(struct tally_setup setup);
/* Takes NULL. It saves what is left, and answers nobody. */
void tally_destroy(struct tally *tally);

/* Never allocates, and never waits. */
void tally_count(struct tally *tally, const char *scene, struct usage counts);
/* The clock has been set, or its zone has changed. */
void tally_check_day(struct tally *tally);

struct tally_asker {
	void (*answer)(void *data, GString *line); /* which it takes */
	void *data;
};

/* The reply of report_visits(), as a line (control/lines.h): it may be megabytes, which the loop
 * must not write out. False, with no answer, if the counts are not kept. */
bool tally_report(struct tally *tally, const char *month, struct tally_asker asker);
/* Since the start: {visits, touches, seconds, scenes: {NAME: {visits, touches, seconds}}}. */
json_t *tally_running_totals(const struct tally *tally);
/* Adds visits_today and touches_today. */
void tally_describe(struct tally *tally, json_t *status, GPtrArray *problems);
