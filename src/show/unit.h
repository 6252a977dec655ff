/* unit.ini: what belongs to one screen, whatever it shows. */
#pragma once

#include <glib.h>

#include "base/param.h"

enum { UNIT_NAME, UNIT_PIN, UNIT_CONFIGURE };
enum {
	DISPLAY_OUTPUT,
	DISPLAY_MODE,
	DISPLAY_RANGE,
	DISPLAY_ROTATE,
	DISPLAY_QUALITY,
	DISPLAY_REDUCE_MOTION,
	DISPLAY_CEC
};
enum { TOUCH_ROTATE, TOUCH_EXPECTED };
enum { SOUND_OUTPUT };
enum { HOURS_TIMEZONE, HOURS_OPEN, HOURS_CLOSED, HOURS_WAKE };

enum { QUALITY_AUTO, QUALITY_FULL, QUALITY_LIGHT, QUALITY_PLAIN };

enum unit_section {
	SECTION_UNIT,
	SECTION_DISPLAY,
	SECTION_TOUCH,
	SECTION_SOUND,
	SECTION_HOURS,
	SECTION_REMOTE, /* show/unit-remote.h */
	SECTION_SYSTEM, /* show/unit-system.h */
	SECTION_COUNT,
};

struct unit {
	char *path;     /* NULL if no file was read */
	bool unread;    /* there is a path, but its file could not be read */
	char *hostname; /* NULL unless it has changed since the start */
	struct settings sections[SECTION_COUNT];
};

/* Reads `path`, if not NULL. Always returns a usable unit: a bad line keeps its key's default
 * and adds a message, to be freed with g_free(), to `problems`. A secret that was refused has its
 * `line` set, and no text. */
struct unit *unit_load(const char *path, GPtrArray *problems);
void unit_destroy(struct unit *unit);
/* The section's settings, or NULL. */
struct settings *unit_section(struct unit *unit, const char *name);
/* "1920x1080" or "1920x1080@60"; "auto" gives zeros. */
bool unit_parse_mode(const char *text, int *width, int *height, int *hz, struct error *error);
/* By a quarter, so that the panel's width is the picture's height. */
bool unit_is_turned(const struct unit *unit);
/* Whether to use HDMI-CEC. `*device` is the adapter that was named, or NULL. */
bool unit_uses_cec(const struct unit *unit, const char **device);
/* Free with g_time_zone_unref(). */
GTimeZone *unit_time_zone(const struct unit *unit);
const char *unit_hostname(const struct unit *unit);
/* The name given, else the host's. */
const char *unit_name(const struct unit *unit);

static inline const struct value *unit_value(const struct unit *unit, enum unit_section section,
					     int index)
{
	return &unit->sections[section].values[index];
}
