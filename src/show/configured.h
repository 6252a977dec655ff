/* What `configure` has changed for good. It is a record, and is laid over unit.ini:
 *
 *     {"format": 1, "keys": KEYS, "trial": {"id": ..., "keys": KEYS}, "wifi_change": {...}}
 *     KEYS = {"hours.open": {"value": [LINE, ...], "over": [LINE, ...]}, ...}
 *
 * `over` is what unit.ini said at the time. Once it says something else, that is the later change
 * and wins; so no clock is needed. Wi-Fi keys wait in `trial`, which no start takes up, until they
 * have proved themselves. `wifi_change` is as in the status. */
#pragma once

#include "show/configurable.h"

#define CONFIGURED_RECORD "settings.json"
#define CONFIGURED_LOCKED "unit.ini has configure = no, so settings are changed only there"

/* Writes nothing. `problem` says why the keys are not in force, or is empty. Gives NULL for a file
 * that must be left alone; for none, or one beyond mending, a record with no keys. */
json_t *configured_read(const char *folder, struct error *problem);
/* Whether unit.ini lets them be in force. */
bool configured_is_allowed(const struct unit *unit);

/* Makes the Wi-Fi keys of `to` those of `from`. */
void configured_copy_wifi(json_t *to, const json_t *from);

/* `file` is the unit as unit.ini alone has it. */

/* Drops the keys that unit.ini has changed since. */
void configured_prune(json_t *keys, const struct unit *file);
/* `changes` is from configurable_parse(). */
void configured_change(json_t *keys, const struct unit *file, const json_t *changes);
/* Prunes, and lays the rest over `file`. A value that is not valid is dropped, and named in
 * `problem`; keys that are not configurable are passed over. */
void configured_lay(json_t *keys, struct unit *file, struct error *problem);
