#include "doctor/survey.h"

#include <sys/timex.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "backend/cec/report.h"
#include "backend/kms/devices.h"
#include "base/clock.h"
#include "base/member.h"
#include "base/spelling.h"
#include "control/verbs.h"
#include "doctor/sensors.h"
#include "doctor/tree.h"
#include "gfx/context.h"
#include "show/unit-remote.h"
#include "show/unit-system.h"
#include "sound/choice.h"

/* A mistyped line of the unit's file may be a password, and its message would quote it. */
static json_t *discreet_problems(const json_t *status)
{
	g_autofree char *file = g_path_get_basename(member_text(status, "unit"));
	g_autofree char *start = g_strconcat(file, ":", NULL);
	json_t *problems = json_array();
	size_t i;
	json_t *problem;
	json_array_foreach (json_object_get(status, "problems"), i, problem) {
		const char *text = json_string_value(problem) ?: "";
		int line = g_str_has_prefix(text, start) ? atoi(text + strlen(start)) : 0;
		json_array_append_new(problems,
				      line ? json_sprintf("%s:%d has a mistake", file, line)
					   : json_incref(problem));
	}
	return problems;
}

json_t *survey_player(const json_t *status, const char *cause)
{
	static const char *const harmless[] = {
		"version", "state",  "uptime_seconds", "type",          "output",
		"mode",    "rotate", "quality",        "gpu",           "software",
		"planes",  "video",  "touch_devices",  "touch_missing", "tv",
		"sound"};
	if (!status)
		return json_pack("{so}", "absent", message_string(cause));
	json_t *kept = json_pack("{so}", "problems", discreet_problems(status));
	for (size_t i = 0; i < G_N_ELEMENTS(harmless); i++)
		if (json_object_get(status, harmless[i]))
			json_object_set(kept, harmless[i], json_object_get(status, harmless[i]));
	return json_pack("{so}", "status", kept);
}

const json_t *survey_status(const json_t *facts)
{
	return json_object_get(json_object_get(facts, "player"), "status");
}

const json_t *survey_screen(const json_t *facts)
{
	const char *name = member_text(survey_status(facts), "output");
	if (!*name)
		name = member_text(json_object_get(facts, "unit"), "output");
	size_t i, j;
	const json_t *card, *output, *best = NULL;
	json_array_foreach (json_object_get(json_object_get(facts, "devices"), "cards"), i, card)
		json_array_foreach (json_object_get(card, "outputs"), j, output)
			if (member_is_true(output, "connected") &&
			    (*name ? g_ascii_strcasecmp(name, member_text(output, "name")) == 0
				   : member_number(output, "rank") > member_number(best, "rank")))
				best = output;
	return best;
}

static bool is_set(const struct unit *unit, enum unit_section section, int key)
{
	const char *text = unit_value(unit, section, key)->text;
	return text && *text;
}

static json_t *unless_auto(const struct unit *unit, enum unit_section section, int key)
{
	const char *text = unit_value(unit, section, key)->text;
	return text && !spelling_same(text, "auto") ? message_string(text) : NULL;
}

json_t *survey_unit(const struct unit *unit)
{
	const char *adapter = NULL;
	bool uses_cec = unit_uses_cec(unit, &adapter);
	return json_pack("{sb so* so* so* so* so* sb sb sb sb}", "cec_off", !uses_cec, "cec_device",
			 adapter ? message_string(adapter) : NULL, "sound_output",
			 unless_auto(unit, SECTION_SOUND, SOUND_OUTPUT), "output",
			 unless_auto(unit, SECTION_DISPLAY, DISPLAY_OUTPUT), "mode",
			 unless_auto(unit, SECTION_DISPLAY, DISPLAY_MODE), "timezone",
			 unless_auto(unit, SECTION_HOURS, HOURS_TIMEZONE), "touch_expected",
			 unit_value(unit, SECTION_TOUCH, TOUCH_EXPECTED)->number != 0, "has_hours",
			 unit_value(unit, SECTION_HOURS, HOURS_OPEN)->given ||
				 unit_value(unit, SECTION_HOURS, HOURS_CLOSED)->given,
			 "has_remote",
			 is_set(unit, SECTION_REMOTE, REMOTE_LISTEN) ||
				 is_set(unit, SECTION_REMOTE, REMOTE_MQTT),
			 "has_wifi", is_set(unit, SECTION_SYSTEM, SYSTEM_WIFI_NAME));
}

static bool is_this_machine(const struct survey *survey)
{
	return g_str_equal(survey->root, "/");
}

/* The first group of the first line that matches. */
static char *find_in(const char *root, const char *name, const char *pattern)
{
	g_autofree char *text = tree_text(root, name);
	g_auto(GStrv) parts = g_regex_split_simple(pattern, text ?: "", G_REGEX_MULTILINE, 0);
	return g_strv_length(parts) > 1 ? g_strdup(parts[1]) : NULL;
}

static void copy_megabytes(json_t *board, const char *key, const char *root, const char *name)
{
	g_autofree char *pattern = g_strdup_printf("^%s: *(\\d+) kB", name);
	g_autofree char *kilobytes = find_in(root, "proc/meminfo", pattern);
	if (kilobytes)
		json_object_set_new(board, key, json_integer(atoll(kilobytes) / 1024));
}

static const char *family_of(const char *root)
{
	static const char *const chips[][2] = {{"bcm2835", "pi1"},
					       {"bcm2836", "pi2"},
					       {"bcm2837", "pi3"},
					       {"bcm2711", "pi4"},
					       {"bcm2712", "pi5"}};
	g_autofree char *chip = find_in(root, "proc/device-tree/compatible", "^brcm,(\\w+)$");
	for (size_t i = 0; chip && i < G_N_ELEMENTS(chips); i++)
		if (g_str_equal(chip, chips[i][0]))
			return chips[i][1];
	return NULL;
}

static json_t *gather_board(const json_t *facts G_GNUC_UNUSED, const struct survey *survey)
{
	const char *root = survey->root;
	struct utsname names;
	g_autofree char *system = find_in(root, "etc/os-release", "^PRETTY_NAME=\"?([^\"\\n]*)");
	json_t *board = json_pack(
		"{ss* ss* ss* sb}", "family", family_of(root), "system", system, "architecture",
		is_this_machine(survey) && uname(&names) == 0 ? names.machine : NULL, "as_root",
		geteuid() == 0);
	tree_copy_text(board, "model", root, "sys/class/dmi/id/product_name");
	tree_copy_text(board, "model", root, "proc/device-tree/model");
	tree_copy_text(board, "kernel", root, "proc/sys/kernel/osrelease");
	copy_megabytes(board, "memory_mb", root, "MemTotal");
	copy_megabytes(board, "cma_mb", root, "CmaTotal");
	return board;
}

static json_t *gather_sensors(const json_t *facts G_GNUC_UNUSED, const struct survey *survey)
{
	return sensors_read(survey->root);
}

static json_t *gather_devices(const json_t *facts, const struct survey *survey)
{
	return is_this_machine(survey)
		       ? devices_describe(survey->screen, survey_status(facts) != NULL)
		       : NULL;
}

/* By name, since opening a V4L2 device may power up a camera. */
static json_t *gather_decoders(const json_t *facts G_GNUC_UNUSED, const struct survey *survey)
{
	json_t *names = json_array();
	g_autoptr(GPtrArray) nodes = tree_list(survey->root, "sys/class/video4linux/video*");
	for (unsigned i = 0; i < nodes->len; i++) {
		g_autofree char *name = tree_text(nodes->pdata[i], "name");
		if (name && g_regex_match_simple("[-_v]dec(oder?)?$|^rpivid|^cedrus", name, 0, 0))
			json_array_append_new(names, json_string(name));
	}
	return names;
}

static json_t *gather_sound(const json_t *facts, const struct survey *survey)
{
	if (!is_this_machine(survey))
		return NULL;
	const char *connector = member_text_or_null(survey_screen(facts), "name");
	const char *wanted = member_text(json_object_get(facts, "unit"), "sound_output");
	const struct sound_choice choice = sound_choose(*wanted ? wanted : "auto", connector);
	struct outlets outlets;
	outlets_find(&outlets);
	json_t *cards = json_object();
	for (int i = 0; i < outlets.count; i++)
		json_object_set_new(cards, outlets.all[i].card,
				    message_string(outlets.all[i].name));
	json_t *sound = json_pack("{so ss? so so}", "card", message_string(choice.card), "reason",
				  choice.reason, "problem", message_string(choice.problem.text),
				  "cards", cards);
	/* Its user may have other settings for ALSA. */
	json_object_update_existing(sound, json_object_get(survey_status(facts), "sound"));
	return sound;
}

/* Asked afresh, since the player's word may be old. It stands in where this user may not ask. */
static json_t *gather_tv(const json_t *facts, const struct survey *survey)
{
	const json_t *unit = json_object_get(facts, "unit");
	if (!is_this_machine(survey) || member_is_true(unit, "cec_off"))
		return NULL;
	const struct tv_report report = tv_probe(member_text_or_null(unit, "cec_device"),
						 member_text_or_null(survey_screen(facts), "name")
							 ?: member_text_or_null(unit, "output"));
	json_t *heard = json_object_get(survey_status(facts), "tv");
	if (*report.device)
		return tv_report_describe(&report);
	return json_is_object(heard)
		       ? json_incref(heard)
		       : json_pack("{so}", "problem", message_string(report.problem.text));
}

static json_t *gather_clock(const json_t *facts, const struct survey *survey G_GNUC_UNUSED)
{
	const char *name = member_text(json_object_get(facts, "unit"), "timezone");
	g_autoptr(GTimeZone) zone =
		(*name ? g_time_zone_new_identifier(name) : NULL) ?: g_time_zone_new_local();
	g_autoptr(GDateTime) now = g_date_time_new_now(zone);
	g_autofree char *time = g_date_time_format(now, "%F %R %Z");
	int state = adjtimex(&(struct timex){0});
	return json_pack("{ss sb sb}", "time", time, "synchronised",
			 state >= 0 && state != TIME_ERROR, "kept", clock_is_kept());
}

static json_t *gather_network(const json_t *facts G_GNUC_UNUSED, const struct survey *survey)
{
	json_t *links = json_array();
	g_autoptr(GPtrArray) folders = tree_list(survey->root, "sys/class/net/*");
	for (unsigned i = 0; i < folders->len; i++) {
		const char *folder = folders->pdata[i];
		if (!tree_has(folder, "device"))
			continue;
		g_autofree char *name = g_path_get_basename(folder);
		g_autofree char *carrier = tree_text(folder, "carrier");
		json_array_append_new(links, json_pack("{so sb sb}", "name", message_string(name),
						       "wireless", tree_has(folder, "phy80211"),
						       "up", g_strcmp0(carrier, "1") == 0));
	}
	return json_pack("{so so*}", "links", links, "addresses",
			 is_this_machine(survey) ? sensors_addresses() : NULL);
}

void survey_gather(json_t *facts, const struct survey *survey)
{
	static const struct {
		const char *name;
		json_t *(*gather)(const json_t *facts, const struct survey *survey);
	} sources[] = {
		{"board", gather_board},     {"sensors", gather_sensors},
		{"devices", gather_devices}, {"decoders", gather_decoders},
		{"clock", gather_clock},     {"network", gather_network},
		{"sound", gather_sound},     {"tv", gather_tv},
	};
	for (size_t i = 0; i < G_N_ELEMENTS(sources); i++)
		if (!json_object_get(facts, sources[i].name))
			json_object_set_new(facts, sources[i].name,
					    sources[i].gather(facts, survey));
}

static json_t *probe_renderer(void)
{
	sd_event *loop;
	if (sd_event_new(&loop) < 0)
		return NULL;
	struct error error;
	struct backend *backend =
		headless_backend.create(loop, &(struct backend_config){.width = 16, .height = 16},
					&(struct backend_listener){0}, &error);
	struct gfx *gfx = backend ? gfx_create(NULL) : NULL;
	json_t *renderer =
		gfx ? json_pack("{so sb}", "gpu", message_string(gfx_caps(gfx)->renderer),
				"software", gfx_caps(gfx)->software)
		    : json_pack("{so}", "problem", message_string(error.text));
	gfx_destroy(gfx);
	if (backend)
		headless_backend.destroy(backend);
	sd_event_unref(loop);
	return renderer;
}

void survey_renderer(json_t *facts)
{
	const json_t *status = survey_status(facts);
	if (json_object_get(facts, "renderer"))
		return;
	/* A player with no context is waiting for a card, which ours might keep from it. */
	if (!status)
		json_object_set_new(facts, "renderer", probe_renderer());
	else if (*member_text(status, "gpu"))
		json_object_set_new(facts, "renderer",
				    json_pack("{ss sb}", "gpu", member_text(status, "gpu"),
					      "software", member_is_true(status, "software")));
}
