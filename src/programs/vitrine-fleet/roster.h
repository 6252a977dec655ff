/* The units, and how each is. A status counts as current only if it came live on this connection,
 * and lately: one that the broker has retained may be of any age. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

enum { MOST_UNITS = 5000 };

/* The worst first. */
enum health { OFFLINE, FROZEN, SILENT, NO_TOUCH, TROUBLED, UNKNOWN, WELL };

struct roster;

/* `saved` is from roster_to_save(), or NULL. */
struct roster *roster_create(json_t *saved);
/* A new reference. */
json_t *roster_to_save(struct roster *roster);
/* Whether a unit has come, gone or changed its groups since then. */
bool roster_is_unsaved(const struct roster *roster);

/* Statuses may come from now on; or no more will. */
void roster_set_linked(struct roster *roster, bool linked);
/* `status` is NULL if it was not JSON. False if there is no room for another unit. */
bool roster_hear(struct roster *roster, const char *name, const json_t *status, bool live);
void roster_remove(struct roster *roster, const char *name);

bool roster_has(const struct roster *roster, const char *name);
enum health roster_health(const struct roster *roster, const char *name);
/* Whether it is offline or silent. */
bool roster_is_away(const struct roster *roster, const char *name);
/* How many units do not say which groups they are in. */
int roster_count_ungrouped(const struct roster *roster);
/* Whether it is heard from, plays, and has a picture to give. */
bool roster_is_lit(const struct roster *roster, const char *name);

/* These give new references. */
/* The names of the units in an audience. */
json_t *roster_reach(const struct roster *roster, const char *audience);
/* Every network address that a unit has reported. */
json_t *roster_addresses(const struct roster *roster);
/* {revision, units: [a short row for each that has changed since `after`], whole}; if `whole`,
 * there are no others. */
json_t *roster_changes(struct roster *roster, json_int_t after);
/* All that is current of one unit, or NULL. */
json_t *roster_details(const struct roster *roster, const char *name);
