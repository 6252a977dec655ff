/* The orders that were sent, and how each went on each unit. An order is a record:
 *
 *     {"format": 1, "id", "to": AUDIENCE, "verb", "what": its words for people, with no secret,
 *      "issued": MILLISECONDS, "until": SECONDS, "accepted": by the broker, "failure": TEXT,
 *      "results": {NAME: {"state", "cause"}}}
 *
 * It can reach no unit after `until`. An install also has "zip", "sha256" and, while it is the one
 * retained at its topic, "standing" in place of `until`; or "recalled", once its user has
 * stopped offering it. */
#pragma once

#include "programs/vitrine-fleet/cabinet.h"
#include "programs/vitrine-fleet/roster.h"

enum { HELD_SECONDS = 24 * 3600 }; /* how long the broker holds anything for an absent unit */

struct ledger;

struct ledger *ledger_open(struct cabinet *cabinet, const struct roster *roster,
			   struct error *error);
/* Every order, the oldest first. Whoever changes one calls ledger_touch(). */
json_t *ledger_orders(struct ledger *ledger);
json_t *ledger_find(const struct ledger *ledger, const char *id);
void ledger_touch(struct ledger *ledger, const json_t *order);
/* Gives it a result for each of `names`, and stores it. */
bool ledger_add(struct ledger *ledger, json_t *order, const json_t *names, struct error *error);
/* Stores what has changed, and drops the oldest orders that are over. */
void ledger_save(struct ledger *ledger);

void ledger_hear_reply(struct ledger *ledger, const char *name, const json_t *reply);
/* A status repeats the last reply and the last install's, and tells how what is pending goes on. */
void ledger_hear_status(struct ledger *ledger, const char *name, const json_t *status, bool live);
/* Why the unit with this status is still trying that install, or NULL. */
const char *ledger_pending_cause(const json_t *order, const json_t *status);
/* The earlier installs need no longer be waited for, on the units that this one reaches. */
void ledger_supersede(struct ledger *ledger, const json_t *install);
/* A unit's results go with it, but for orders that another answered under the new name. */
void ledger_rename(struct ledger *ledger, const char *name, const char *new_name);
/* Stops waiting for a unit. */
void ledger_forget(struct ledger *ledger, const char *name);

/* Whether some unit may still carry it out. */
bool ledger_is_open(const struct ledger *ledger, const json_t *order);
/* Whether the unit has yet to carry out the latest install that was sent to it. */
bool ledger_is_behind(const struct ledger *ledger, const char *name);
/* How many units may still have to fetch a show. */
int ledger_count_awaited(const struct ledger *ledger);

/* New references, for pages. The first has the newest order first, with its `counts` by state; the
 * second is [{name, state, cause}]. */
json_t *ledger_summary(const struct ledger *ledger);
json_t *ledger_results(const struct ledger *ledger, const json_t *order);
