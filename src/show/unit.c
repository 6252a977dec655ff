#include "show/unit.h"

#include <math.h>
#include <string.h>

#include "base/period.h"
#include "base/spelling.h"
#include "base/text.h"
#include "show/ini-file.h"
#include "show/unit-remote.h"
#include "show/unit-system.h"

#define TURNS PARAM_CHOICES("0", "90", "180", "270")

static bool check_pin(const char *text, struct error *error)
{
	size_t length = strlen(text);
	return !length || (length >= 4 && length <= 12 && strspn(text, "0123456789") == length) ||
	       error_set(error, "pin must be 4 to 12 digits");
}

bool unit_parse_mode(const char *text, int *width, int *height, int *hz, struct error *error)
{
	*width = *height = *hz = 0;
	if (spelling_same(text, "auto"))
		return true;
	g_auto(GStrv) parts = g_regex_split_simple(
		"^(\\d{1,5})\\s*[x×]\\s*(\\d{1,5})(?:\\s*@\\s*(\\d{2,3}(?:\\.\\d+)?)\\s*(?:hz)?)?$",
		text, G_REGEX_CASELESS, 0);
	if (g_strv_length(parts) >= 4) {
		*width = atoi(parts[1]);
		*height = atoi(parts[2]);
		*hz = (int)lround(g_ascii_strtod(parts[3], NULL));
	}
	return (*width > 0 && *height > 0) ||
	       error_set(error, "mode must be auto, or such as 1920x1080@60, not \"%.80s\"", text);
}

static bool check_mode(const char *text, struct error *error)
{
	int width, height, hz;
	return unit_parse_mode(text, &width, &height, &hz, error);
}

static bool check_cec(const char *text, struct error *error)
{
	bool flag;
	/* To cec-ctl, 0 and 1 are devices. */
	return spelling_same(text, "auto") ||
	       (!g_ascii_isdigit(*text) && spelling_flag(text, &flag)) ||
	       g_regex_match_simple("^/dev/[!-~]{1,50}$", text, 0, 0) ||
	       error_set(error,
			 "cec must be auto, no, or a device such as /dev/cec1, not \"%.80s\"",
			 text);
}

bool unit_is_turned(const struct unit *unit)
{
	return (int)unit_value(unit, SECTION_DISPLAY, DISPLAY_ROTATE)->number % 2;
}

bool unit_uses_cec(const struct unit *unit, const char **device)
{
	const char *text = unit_value(unit, SECTION_DISPLAY, DISPLAY_CEC)->text;
	bool flag;
	*device = *text == '/' ? text : NULL;
	return !spelling_flag(text, &flag) || flag;
}

static bool check_zone(const char *text, struct error *error)
{
	/* GLib would take a path too, and "GMT+1" with POSIX's reversed sign. */
	g_autofree char *file = g_build_filename("/usr/share/zoneinfo", text, NULL);
	g_autoptr(GTimeZone) zone = g_ascii_isupper(*text) && !strchr(text, '.') &&
						    g_file_test(file, G_FILE_TEST_IS_REGULAR)
					    ? g_time_zone_new_identifier(text)
					    : NULL;
	if (zone)
		return true;
	struct suggestion suggestion = {.word = text};
	g_autofree char *table =
		text_read("/usr/share/zoneinfo/zone.tab", "zone.tab", 1 << 20, error);
	g_auto(GStrv) words = g_strsplit_set(table ? table : "", "\t\n", -1);
	for (char **word = words; *word; word++)
		if (strchr(*word, '/') && !strchr(*word, ' '))
			suggestion_offer(&suggestion, *word);
	error_set(error, "no time zone \"%.80s\" (they look like Europe/London)", text);
	return suggestion_append(&suggestion, error);
}

/* "open = 10-12" is 12 October by the rules, but hardly by intent. */
static bool check_opening(const char *text, struct error *error)
{
	struct period period;
	if (!period_parse(text, &period, error))
		return false;
	for (int i = 0; !period.time_count && i < period.date_count; i++)
		if (period.dates[i].first == period.dates[i].last && period.dates[i].first < 10000)
			return error_set(
				error,
				"\"%.80s\" could be hours or a date: give times with their minutes, as in 10:00-17:00",
				text);
	return true;
}

static const struct param unit_params[] = {
	[UNIT_NAME] = {"name", PARAM_TEXT, NULL,
		       "This screen's name in status and messages; left out, the host's name."},
	[UNIT_PIN] = {"pin", PARAM_TEXT, NULL,
		      "4 to 12 digits that open the service menu; with none there is no menu.",
		      PARAM_SECRET | PARAM_LIVE, .check = check_pin, .label = "Service menu PIN"},
	[UNIT_CONFIGURE] =
		{"configure", PARAM_FLAG, "yes",
		 "Lets the admin page, ctl and MQTT change settings; with no, only this file counts.",
		 .label = "Allow changes from outside"},
	{0},
};

static const struct param display_params[] = {
	[DISPLAY_OUTPUT] = {"output", PARAM_TEXT, "auto",
			    "The connector, such as HDMI-A-1 or DSI-1."},
	[DISPLAY_MODE] = {"mode", PARAM_TEXT, "auto", "The mode, such as 1920x1080@60.",
			  .check = check_mode, .label = "Resolution"},
	[DISPLAY_RANGE] =
		{"range", PARAM_CHOICE, "auto",
		 "The signal's levels: try full if black looks grey, and limited if shadows are lost.",
		 .choices = PARAM_CHOICES("auto", "full", "limited"), .label = "Signal range"},
	[DISPLAY_ROTATE] = {"rotate", PARAM_CHOICE, "0",
			    "Turns the picture clockwise; touch and mouse follow.", PARAM_LIVE,
			    .choices = TURNS, .label = "Rotation"},
	[DISPLAY_QUALITY] = {"quality", PARAM_CHOICE, "auto",
			     "The tier; auto follows what the GPU manages.", PARAM_LIVE,
			     .choices = PARAM_CHOICES("auto", "full", "light", "plain")},
	[DISPLAY_REDUCE_MOTION] = {"reduce-motion", PARAM_FLAG, "no",
				   "Removes stretch, parallax, sheets and ambient motion.",
				   PARAM_LIVE},
	[DISPLAY_CEC] =
		{"cec", PARAM_TEXT, "auto",
		 "Switches the TV with the screen, and takes its remote's keys: auto, no, or an adapter such as /dev/cec1.",
		 .check = check_cec, .label = "TV control (CEC)"},
	{0},
};

static const struct param touch_params[] = {
	[TOUCH_ROTATE] =
		{"rotate", PARAM_CHOICE, "0",
		 "Turns touches clockwise, for a digitiser mounted differently from its panel.",
		 PARAM_LIVE, .choices = TURNS, .label = "Rotation"},
	[TOUCH_EXPECTED] = {"expected", PARAM_FLAG, "no",
			    "Reports a missing touchscreen even if none was seen since the start.",
			    PARAM_LIVE, .label = "A touchscreen is expected"},
	{0},
};

static const struct param sound_params[] = {
	[SOUND_OUTPUT] = {"output", PARAM_TEXT, "auto",
			  "`hdmi`, `jack`, `usb` or a card's name; auto follows the screen.",
			  PARAM_LIVE},
	{0},
};

static const struct param hours_params[] = {
	[HOURS_TIMEZONE] = {"timezone", PARAM_TEXT, NULL,
			    "Such as Europe/London; left out, the system's.", PARAM_LIVE,
			    .check = check_zone, .label = "Time zone"},
	[HOURS_OPEN] = {"open", PARAM_TEXT, NULL,
			"When the screen is on, such as `Tue-Sun 09:45-17:15`; left out, always.",
			PARAM_LIVE | PARAM_REPEATS, .check = check_opening,
			.label = "Opening hours"},
	[HOURS_CLOSED] = {"closed", PARAM_TEXT, NULL,
			  "Days on which it stays off, such as `12-25, 2027-03-26`.",
			  PARAM_LIVE | PARAM_REPEATS, .check = period_check,
			  .label = "Closed days"},
	[HOURS_WAKE] = {"wake", PARAM_DURATION, "2m",
			"How long a touch turns it on while closed; 0 for not at all.", PARAM_LIVE,
			0, 86400, .label = "A touch wakes it for"},
	{0},
};

static const struct {
	const char *name;
	const struct param *params;
} sections[SECTION_COUNT] = {
	[SECTION_UNIT] = {"unit", unit_params},
	[SECTION_DISPLAY] = {"display", display_params},
	[SECTION_TOUCH] = {"touch", touch_params},
	[SECTION_SOUND] = {"sound", sound_params},
	[SECTION_HOURS] = {"hours", hours_params},
	[SECTION_REMOTE] = {"remote", remote_params},
	[SECTION_SYSTEM] = {"system", system_params},
};

struct settings *unit_section(struct unit *unit, const char *name)
{
	for (int i = 0; i < SECTION_COUNT; i++)
		if (spelling_same(name, sections[i].name))
			return &unit->sections[i];
	return NULL;
}

/* The broker's address is kept out of messages, but is no secret that a comment could cut. */
static int find_secret(const struct settings *settings, const char *key)
{
	int index = settings_find(settings, key);
	return index >= 0 && settings->params[index].flags & PARAM_SECRET &&
			       &settings->params[index] != &remote_params[REMOTE_MQTT]
		       ? index
		       : -1;
}

/* Whether " ;tail" is a comment or the end of a password cannot be told, so a secret must either
 * read the same as it is written, or stand in quotes that leave no doubt. */
static bool set_secret(struct settings *settings, int index, const char *written, const char *value,
		       int line, struct error *error)
{
	const char *after = strpbrk(written, "=:") + 1;
	g_autofree char *whole = g_strdup(after + (g_str_has_prefix(after, "\u00a0") ? 2 : 0));
	g_auto(GStrv) quoted = g_regex_split_simple("^\\h*(?|\"([^\"]*)\"(?:\\h+[;#][^\"]*)?"
						    "|'([^']*)'(?:\\h+[;#][^']*)?"
						    "|“([^”]*)”(?:\\h+[;#][^”]*)?)\\h*$",
						    g_strstrip(whole), 0, 0);
	bool in_quotes = g_strv_length(quoted) > 1;
	/* So that a secret that was refused can be told from one that was left out. */
	if (*whole && !settings->values[index].line)
		settings->values[index].line = line;
	if (!in_quotes && !g_str_equal(whole, value))
		return error_set(
			error,
			"%s would be cut short at a comment, a quote or a no-break space: put the whole value in quotes, and any comment on a line of its own",
			settings->params[index].name);
	return settings_parse(settings, index, in_quotes ? quoted[1] : whole, NULL, line, error);
}

static bool set_key(struct settings *settings, const struct ini_entry *entry, struct error *error)
{
	const char *key = entry->key;
	g_autofree char *first_word = g_strndup(key, strcspn(key, " \t"));
	int secret = find_secret(settings, first_word);
	if (secret < 0)
		return ini_file_set(settings, key, entry->value, entry->line, error);
	/* With its "=" forgotten, the start of the secret would be quoted as a key. */
	if (!g_str_equal(first_word, key))
		return error_set(error, "expected \"=\" after %s", first_word);
	return set_secret(settings, secret, entry->written, entry->value, entry->line, error);
}

static bool on_entry(void *unit, const struct ini_entry *entry, struct error *error)
{
	const char *section = entry->section;
	struct settings *settings = unit_section(unit, section);
	if (settings && entry->key)
		return set_key(settings, entry, error);
	if (settings) {
		settings->line = entry->line;
		return true;
	}
	struct suggestion suggestion = {.word = section};
	for (int i = 0; i < SECTION_COUNT; i++)
		suggestion_offer(&suggestion, sections[i].name);
	error_set(error, "no section [%.80s]", section);
	return suggestion_append(&suggestion, error);
}

struct unit *unit_load(const char *path, GPtrArray *problems)
{
	struct unit *unit = g_new0(struct unit, 1);
	unit->path = path ? g_canonicalize_filename(path, NULL) : NULL;
	const char *name = path ? strrchr(unit->path, '/') + 1 : NULL;
	for (int i = 0; i < SECTION_COUNT; i++) {
		settings_init(&unit->sections[i], sections[i].name, sections[i].params);
		unit->sections[i].file = name;
	}
	if (!path || g_str_equal(path, "/dev/null"))
		return unit;
	struct error error;
	g_autofree char *text = text_read(path, name, LARGEST_INI, &error);
	unit->unread = !text;
	if (text)
		ini_file_parse(text, name, on_entry, unit, problems);
	else
		problems_add(problems, name, 0, error.text);
	return unit;
}

void unit_destroy(struct unit *unit)
{
	if (!unit)
		return;
	for (int i = 0; i < SECTION_COUNT; i++)
		settings_finish(&unit->sections[i]);
	g_free(unit->path);
	g_free(unit->hostname);
	g_free(unit);
}

GTimeZone *unit_time_zone(const struct unit *unit)
{
	const char *name = unit_value(unit, SECTION_HOURS, HOURS_TIMEZONE)->text;
	GTimeZone *zone = name ? g_time_zone_new_identifier(name) : NULL;
	return zone ? zone : g_time_zone_new_local();
}

const char *unit_hostname(const struct unit *unit)
{
	return unit->hostname ?: g_get_host_name();
}

const char *unit_name(const struct unit *unit)
{
	const char *name = unit_value(unit, SECTION_UNIT, UNIT_NAME)->text;
	return name && *name ? name : unit_hostname(unit);
}
