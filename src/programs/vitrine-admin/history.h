/* What MQTT has asked of this state folder, kept across restarts as a record:
 *
 *     {"recent": [ID, ...], "retained": {TOPIC: ID, ...}, "imported": {ID: true, ...},
 *      "install": {...}}
 *
 * A retained command comes again at every connection, so its id outlasts the recent ones. Any
 * thread may call these. What cannot be saved is told in the status, and kept in memory. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

struct history *history_open(void);
bool history_has(struct history *history, const char *id);
/* Whether the id came from a commands-HASH.json, which does not say when it was issued. */
bool history_imported(struct history *history, const char *id);
/* A copy of what was last noted as `install`, or NULL. */
json_t *history_install(struct history *history);
/* Saves all in one step. Each may be NULL: `retained_at` is the topic of a retained command, and
 * the reference to `install` is taken. */
void history_note(struct history *history, const char *id, const char *retained_at,
		  json_t *install);
/* Tries again to save what could not be. */
void history_catch_up(struct history *history);
