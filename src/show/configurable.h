/* The keys of unit.ini that `configure` may change, and its argument. */
#pragma once

#include <jansson.h>

#include "show/unit.h"

/* The table ends with an entry that has no name. */
struct configurable {
	const char *name; /* "hours.open" */
	enum unit_section section;
	int index;
	const char *label;
	const char *partner; /* a key that goes back to unit.ini whenever this one does */
};

extern const struct configurable configurables[];

static inline bool configurable_is_wifi(const struct configurable *key)
{
	return key->section == SECTION_SYSTEM;
}

/* A key's value is an array of its lines, empty if it is left out. This is a new reference. */
json_t *configurable_get(const struct configurable *key, const struct unit *unit);
/* Changes nothing on failure. No message quotes a secret. */
bool configurable_set(const struct configurable *key, struct unit *unit, const json_t *lines,
		      struct error *error);

/* Reads lines of "SECTION.KEY=VALUE" and "reset SECTION.KEY". Gives an object with the checked
 * value of each key named, or null for a reset. */
json_t *configurable_parse(const char *text, struct error *error);
/* [{key, label, help, type, ...}], with no values. */
json_t *configurable_describe(void);
