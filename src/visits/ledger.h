/* The counts on the disk: a record (base/record.h) for each day, visits/2027-03-26.json, and
 * visits/undated.json for what was counted while the clock was not set.
 *
 *     {"format": 1, "visits": TO THE SCREEN, "scenes": {NAME: [VISITS, TOUCHES, MILLISECONDS]}}
 *
 * A day that was begun again after damage also has "incomplete": true. Every call blocks, and one
 * thread at a time may make them. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "base/error.h"
#include "visits/counts.h"

#define UNDATED "undated"
enum { DATE_SIZE = sizeof "2027-03-26" };

struct ledger;

/* As "2027-03-26", or UNDATED. */
void ledger_name_day(int day, char date[DATE_SIZE]);

struct ledger *ledger_create(void);
void ledger_destroy(struct ledger *ledger);
/* In memory, until it is saved. */
void ledger_add(struct ledger *ledger, const struct count_table *table);
/* What cannot be saved waits for the next time. The oldest days make way for a new one. */
bool ledger_save(struct ledger *ledger, struct error *error);

/* The dates that have counts, saved or not, in order. `bytes` is what the disk holds of them. */
GPtrArray *ledger_dates(const struct ledger *ledger, int64_t *bytes);
/* A new reference to a day's record, with what is not yet saved. If some of the day is missing,
 * `warning` says why; else it is left empty. */
json_t *ledger_read(const struct ledger *ledger, const char *date, struct error *warning);
/* A record's names, in order. */
GPtrArray *ledger_scenes(const json_t *record);
/* Of a record: one of its scenes, or the whole screen. Time is rounded to whole seconds, scene by
 * scene, so that the figures which people see add up. */
struct usage ledger_scene_counts(const json_t *record, const char *name);
struct usage ledger_screen_counts(const json_t *record);
