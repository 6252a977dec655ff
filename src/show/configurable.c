#include "show/configurable.h"

#include "base/param-json.h"
#include "base/spelling.h"
#include "base/text.h"
#include "show/ini-file.h"
#include "show/unit-remote.h"
#include "show/unit-system.h"

enum { MOST_NAME_BYTES = 64 }; /* all that a certificate holds */

/* Left out are the keys that give access to the unit, and those that can take the picture away. */
const struct configurable configurables[] = {
	{"unit.name", SECTION_UNIT, UNIT_NAME, "Name"},
	{"unit.pin", SECTION_UNIT, UNIT_PIN, "Service PIN"},
	{"remote.groups", SECTION_REMOTE, REMOTE_GROUPS, "Groups"},
	{"hours.timezone", SECTION_HOURS, HOURS_TIMEZONE, "Time zone"},
	{"hours.open", SECTION_HOURS, HOURS_OPEN, "Open"},
	{"hours.closed", SECTION_HOURS, HOURS_CLOSED, "Closed on"},
	{"hours.wake", SECTION_HOURS, HOURS_WAKE, "A touch wakes it for"},
	{"display.rotate", SECTION_DISPLAY, DISPLAY_ROTATE, "Rotation"},
	{"display.quality", SECTION_DISPLAY, DISPLAY_QUALITY, "Quality"},
	{"display.reduce-motion", SECTION_DISPLAY, DISPLAY_REDUCE_MOTION, "Reduce motion"},
	{"touch.rotate", SECTION_TOUCH, TOUCH_ROTATE, "Touch rotation"},
	{"touch.expected", SECTION_TOUCH, TOUCH_EXPECTED, "Expect a touchscreen"},
	{"sound.output", SECTION_SOUND, SOUND_OUTPUT, "Sound output"},
	{"system.wifi-name", SECTION_SYSTEM, SYSTEM_WIFI_NAME, "Network", "system.wifi-password"},
	{"system.wifi-password", SECTION_SYSTEM, SYSTEM_WIFI_PASSWORD, "Password",
	 "system.wifi-name"},
	{"system.wifi-country", SECTION_SYSTEM, SYSTEM_WIFI_COUNTRY, "Country"},
	{0},
};

static const struct param *param_of(const struct configurable *key, const struct unit *unit)
{
	return &unit->sections[key->section].params[key->index];
}

json_t *configurable_get(const struct configurable *key, const struct unit *unit)
{
	json_t *lines = json_array();
	for (const struct value *value = unit_value(unit, key->section, key->index);
	     value && value->given; value = value->next) {
		char written[64];
		settings_format(&unit->sections[key->section], key->index, written, sizeof written);
		json_array_append_new(lines, json_string(value->text ?: written));
	}
	return lines;
}

/* Also Unicode's noncharacters, which MQTT does not take in a topic. */
static bool is_unfit(gunichar letter)
{
	return g_unichar_iscntrl(letter) || (letter & 0xfffe) == 0xfffe ||
	       (letter >= 0xfdd0 && letter <= 0xfdef);
}

static bool check_line(const struct configurable *key, const char *text, struct error *error)
{
	if (!text)
		return error_set(error, "expected text");
	for (const char *at = text; *at; at = g_utf8_next_char(at))
		if (is_unfit(g_utf8_get_char(at)))
			return error_set(error, "a value may hold no control characters");
	size_t most = key == configurables ? MOST_NAME_BYTES : LONGEST_INI_LINE;
	return strlen(text) <= most || error_set(error, "longer than %zu bytes", most);
}

bool configurable_set(const struct configurable *key, struct unit *unit, const json_t *lines,
		      struct error *error)
{
	struct settings *section = &unit->sections[key->section], scratch;
	settings_init(&scratch, section->name, section->params);
	bool fine = json_is_array(lines) || error_set(error, "expected a list of lines");
	for (size_t i = 0; fine && i < json_array_size(lines); i++) {
		const char *text = json_string_value(json_array_get(lines, i));
		fine = check_line(key, text, error) &&
		       settings_parse(&scratch, key->index, text, NULL, (int)i + 1, error);
	}
	if (fine) {
		struct value old = section->values[key->index];
		section->values[key->index] = scratch.values[key->index];
		scratch.values[key->index] = old;
	}
	settings_finish(&scratch);
	return fine || error_prefix(error, "%s: ", key->name);
}

static const struct configurable *find(struct unit *unit, const char *name, struct error *error)
{
	struct suggestion suggestion = {.word = name};
	for (const struct configurable *key = configurables; key->name; key++) {
		if (spelling_same(name, key->name))
			return key;
		suggestion_offer(&suggestion, key->name);
	}
	g_auto(GStrv) parts = g_strsplit(name, ".", 2);
	const struct settings *section = unit_section(unit, parts[0]);
	if (section && settings_find(section, parts[1]) >= 0) {
		error_set(
			error,
			"%s can be changed only in unit.ini, as it could let someone in or cut the screen off",
			name);
	} else {
		error_set(error, "no setting \"%s\"", name);
		suggestion_append(&suggestion, error);
	}
	return NULL;
}

static bool add_value(json_t *changes, const struct configurable *key, const struct param *param,
		      const char *value, struct error *error)
{
	json_t *lines = json_object_get(changes, key->name);
	if (lines && (json_is_null(lines) || !(param->flags & PARAM_REPEATS)))
		return error_set(error, "%s is given twice", key->name);
	if (!lines)
		json_object_set_new(changes, key->name, lines = json_array());
	if (*value)
		json_array_append_new(lines, json_string(value));
	return true;
}

static bool add_reset(json_t *changes, const char *name, struct error *error)
{
	return !json_is_array(json_object_get(changes, name))
		       ? json_object_set_new(changes, name, json_null()) == 0
		       : error_set(error, "%s is both given and reset", name);
}

/* What does not look like a key is never quoted: it may be the rest of a password. */
static bool parse_line(json_t *changes, struct unit *unit, const char *line, struct error *error)
{
	g_auto(GStrv) parts =
		g_regex_split_simple("^\\h*(?|(reset)\\h+([a-z]{1,20}\\.[a-z_-]{1,30})\\h*$"
				     "|()([a-z]{1,20}\\.[a-z_-]{1,30})(\\h*)=)",
				     line, G_REGEX_CASELESS, 0);
	if (g_strv_length(parts) < 3)
		return error_set(error, "expected SECTION.KEY=VALUE, such as display.rotate=90");
	const struct configurable *key = find(unit, parts[2], error);
	if (!key)
		return false;
	if (*parts[1])
		return add_reset(changes, key->name, error) &&
		       (!key->partner || add_reset(changes, key->partner, error));
	const char *typed = strchr(line, '=') + 1;
	/* A network's name and its password may begin or end with a space. */
	bool is_exact = key->partner && !*parts[3];
	g_autofree char *value = is_exact ? g_strdup(typed) : g_strstrip(g_strdup(typed));
	return add_value(changes, key, param_of(key, unit), value, error);
}

json_t *configurable_parse(const char *text, struct error *error)
{
	g_autofree char *unified = g_strdup(text);
	text_unify(unified, strlen(unified));
	g_auto(GStrv) lines = g_strsplit(unified, "\n", -1);
	struct unit *unit = unit_load(NULL, NULL);
	json_auto_t *changes = json_object();
	bool fine = true;
	for (int i = 0; fine && lines[i]; i++)
		fine = !lines[i][strspn(lines[i], " \t")] ||
		       parse_line(changes, unit, lines[i], error) ||
		       (lines[1] && error_prefix(error, "line %d: ", i + 1));
	for (const struct configurable *key = configurables; fine && key->name; key++) {
		const json_t *value = json_object_get(changes, key->name);
		fine = !json_is_array(value) || configurable_set(key, unit, value, error);
	}
	unit_destroy(unit);
	if (fine && !json_object_size(changes))
		fine = error_set(error, "expected SECTION.KEY=VALUE, such as display.rotate=90");
	return fine ? json_incref(changes) : NULL;
}

json_t *configurable_describe(void)
{
	struct unit *unit = unit_load(NULL, NULL);
	json_t *list = json_array();
	for (const struct configurable *key = configurables; key->name; key++) {
		json_t *described = param_to_json(param_of(key, unit));
		json_object_update_new(described,
				       json_pack("{ss ss}", "key", key->name, "label", key->label));
		json_array_append_new(list, described);
	}
	unit_destroy(unit);
	return list;
}
