/* The machine itself: what it is, how fast and hot it runs, its time and its network. */
#include "base/member.h"
#include "doctor/judges.h"
#include "doctor/sensors.h"
#include "doctor/survey.h"

/* The model may be out by this factor without anything being wrong with the board. */
#define MODEL_TOLERANCE 2.0
#define CLOCK_TOLERANCE 0.95

const char *judge_family(const json_t *facts)
{
	return member_text(json_object_get(facts, "board"), "family");
}

void judge_board(struct check *check, const json_t *facts)
{
	const json_t *board = json_object_get(facts, "board");
	const char *model = member_text(board, "model"), *family = judge_family(facts);
	check_find(check, "%s", *model ? model : "a machine that gives no name");
	if (member_number(board, "memory_mb"))
		check_find(check, "%.0f MB", member_number(board, "memory_mb"));
	if (member_number(board, "cma_mb") && *family)
		check_find(check, "CMA %.0f MB", member_number(board, "cma_mb"));
	check_find(check, "%s", member_text(board, "system"));
	if (*member_text(board, "kernel"))
		check_find(check, "Linux %s", member_text(board, "kernel"));
	check_find(check, "%s", member_text(board, "architecture"));
	if (g_str_equal(family, "pi1") || g_str_equal(family, "pi2"))
		check_rule(
			check, VERDICT_WARNING,
			"Vitrine is made for a Pi 3 or Zero 2 and later. Keep to still pictures.");
	/* Later boards give the GPU ordinary memory. */
	if (g_str_equal(family, "pi3") && json_object_get(board, "cma_mb") &&
	    member_number(board, "cma_mb") < 128)
		check_rule(check, VERDICT_WARNING,
			   "The GPU has only the CMA, and a show needs about 100 MB of it."
			   " Add cma=192M to cmdline.txt.");
}

static const json_t *readings_under_load(const json_t *facts)
{
	return json_object_get(json_object_get(facts, "bench"), "sensors");
}

static const json_t *best_readings(const json_t *facts)
{
	return readings_under_load(facts) ?: json_object_get(facts, "sensors");
}

static void rule_unreadable(struct check *check, const json_t *facts, const char *otherwise)
{
	bool root_may_know = member_is_true(best_readings(facts), "refused");
	check_rule(check, VERDICT_UNKNOWN, "%s",
		   root_may_know ? "Only root may ask the firmware: sudo vitrine doctor"
				 : otherwise);
}

static void judge_gpu_clock(struct check *check, const json_t *facts)
{
	/* Raspberry Pi's defaults, which the model of speed assumes. */
	static const struct {
		const char *family;
		int mhz;
	} full_speeds[] = {{"pi3", 300}, {"pi4", 500}, {"pi5", 910}};
	int full = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(full_speeds); i++)
		if (g_str_equal(judge_family(facts), full_speeds[i].family))
			full = full_speeds[i].mhz;
	const json_t *readings = best_readings(facts);
	if (!full)
		return;
	if (!json_object_get(readings, "gpu_mhz")) {
		check_find(check, "the GPU's clock cannot be read");
		rule_unreadable(check, facts,
				member_is_true(json_object_get(facts, "board"), "as_root")
					? "This kernel does not give it."
					: "Root may be able to: sudo vitrine doctor");
	} else if (member_number(readings, "gpu_mhz") >= full * CLOCK_TOLERANCE) {
		return;
	} else if (!readings_under_load(facts)) {
		check_rule(check, VERDICT_UNKNOWN,
			   "The GPU should reach %d MHz, and may only be resting."
			   " vitrine doctor --bench reads it under load.",
			   full);
	} else if ((int)member_number(readings, "throttled") & THROTTLED_SLOWED) {
		check_rule(check, VERDICT_WARNING,
			   "The firmware holds the GPU below its %d MHz: see throttling.", full);
	} else {
		check_rule(
			check, VERDICT_WARNING,
			"Nothing raises the GPU to its %d MHz. Add v3d_freq_min=%d to config.txt.",
			full, full);
	}
}

void judge_clocks(struct check *check, const json_t *facts)
{
	static const char *const names[][2] = {
		{"cpu_mhz", "CPU"}, {"gpu_mhz", "GPU"}, {"core_mhz", "core"}};
	const json_t *readings = best_readings(facts);
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (json_object_get(readings, names[i][0]))
			check_find(check, "%s %.0f MHz", names[i][1],
				   member_number(readings, names[i][0]));
	if (check->finding->len) {
		check_find(check, "%s%s",
			   member_is_true(readings, "measured") ? "as measured" : "as requested",
			   readings_under_load(facts) ? " under load" : "");
	} else if (!*judge_family(facts)) {
		check_find(check, "this machine reports none");
		check->verdict = VERDICT_UNKNOWN;
	}
	judge_gpu_clock(check, facts);
	double limit = member_number(readings, "cpu_limit_mhz");
	double top = member_number(readings, "cpu_top_mhz");
	if (!*judge_family(facts))
		return; /* a PC's "powersave" does speed up, and its top is a burst */
	if (limit && limit < top)
		check_rule(check, VERDICT_WARNING,
			   "The kernel keeps the CPU to %.0f of its %.0f MHz (scaling_max_freq).",
			   limit, top);
	if (g_str_equal(member_text(readings, "governor"), "powersave"))
		check_rule(
			check, VERDICT_WARNING,
			"The powersave governor keeps the CPU slow. Choose ondemand or schedutil.");
}

void judge_throttling(struct check *check, const json_t *facts)
{
	const json_t *readings = best_readings(facts);
	int now = (int)member_number(readings, "throttled"), earlier = now >> THROTTLED_SINCE_BOOT;
	bool weak = member_is_true(readings, "undervoltage");
	bool was_weak = member_is_true(readings, "undervoltage_since_boot");
	bool knows_power = json_object_get(readings, "undervoltage");
	if (json_object_get(readings, "temperature"))
		check_find(check, "%.0f °C", member_number(readings, "temperature"));
	else
		check_find(check, "no thermometer");
	if (knows_power)
		check_find(check, weak       ? "undervoltage now"
				  : was_weak ? "undervoltage since the boot"
					     : "the power supply is good");
	if ((now | earlier) & THROTTLED_SLOWED)
		check_find(check, now & THROTTLED_SLOWED ? "slowed down now"
							 : "slowed down since the boot");
	if (now & THROTTLED_SOFT_LIMIT)
		check_find(check, "at the soft limit of temperature");
	if (json_object_get(readings, "throttled"))
		check_find(check, "flags 0x%x", now);

	if (weak || was_weak)
		check_rule(check, weak ? VERDICT_FAULT : VERDICT_WARNING,
			   "Use the board's official power supply and a short cable, not a TV's USB"
			   " socket.");
	if (member_number(readings, "temperature") >= SENSORS_HOT ||
	    (!weak && now & THROTTLED_SLOWED))
		check_rule(check, VERDICT_FAULT, "It is too hot. Give it a heatsink and some air.");
	else if (!weak && !was_weak && earlier & THROTTLED_SLOWED)
		check_rule(check, VERDICT_WARNING, "It has been too hot. Give it more air.");
	if (!knows_power && *judge_family(facts)) {
		check_find(check, "undervoltage cannot be seen");
		rule_unreadable(
			check, facts,
			"This kernel does not report it, so use the official power supply.");
	} else if (!knows_power && !json_object_get(readings, "temperature")) {
		check->verdict = VERDICT_UNKNOWN;
	}
}

void judge_clock(struct check *check, const json_t *facts)
{
	const json_t *clock = json_object_get(facts, "clock"),
		     *unit = json_object_get(facts, "unit");
	bool has_hours = member_is_true(unit, "has_hours");
	check_find(check, "%s", member_text(clock, "time"));
	if (member_is_true(clock, "synchronised")) {
		check_find(check, "set from the network");
	} else if (member_is_true(clock, "kept")) {
		check_find(check, "by the machine's own clock");
		if (has_hours)
			check_rule(check, VERDICT_WARNING,
				   "No time server has confirmed it. See that it is right.");
	} else {
		check_find(check, "not set since the boot");
		check_rule(check, has_hours ? VERDICT_FAULT : VERDICT_WARNING,
			   "%s a network with a time server, or a clock module.",
			   has_hours ? "The screen stays on until it has"
				     : "Opening hours and dates would need");
	}
	if (has_hours && !*member_text(unit, "timezone") &&
	    g_str_has_suffix(member_text(clock, "time"), "UTC"))
		check_rule(check, VERDICT_WARNING,
			   "The hours are taken as UTC. Set timezone under [hours] in unit.ini.");
}

void judge_network(struct check *check, const json_t *facts)
{
	const json_t *network = json_object_get(facts, "network"), *each;
	const json_t *unit = json_object_get(facts, "unit");
	const json_t *addresses = json_object_get(network, "addresses");
	bool has_radio = false, joined = false, linked = false;
	size_t i;
	json_array_foreach (json_object_get(network, "links"), i, each) {
		bool wireless = member_is_true(each, "wireless"), up = member_is_true(each, "up");
		check_find(check, "%s %s", member_text(each, "name"),
			   up         ? "is up"
			   : wireless ? "has joined nothing"
				      : "has no cable");
		has_radio |= wireless;
		joined |= wireless && up;
		linked |= up;
	}
	json_array_foreach (addresses, i, each)
		check_find(check, "%s", json_string_value(each) ?: "");
	bool offline = addresses ? json_array_size(addresses) == 0 : !linked;
	if (offline)
		check_find(check, "no address");
	if (member_is_true(unit, "has_wifi") && !joined)
		check_rule(check, offline ? VERDICT_FAULT : VERDICT_WARNING, "%s",
			   has_radio
				   ? "Check wifi-name, wifi-password and wifi-country in unit.ini,"
				     " and that the network is in reach."
				   : "Wi-Fi is set, but there is no adapter, or its firmware is"
				     " missing. Use a cable or a USB adapter.");
	else if (offline && linked)
		check_rule(check,
			   member_is_true(unit, "has_remote") ? VERDICT_FAULT : VERDICT_WARNING,
			   "The network has given it no address. Look at its DHCP server.");
	else if (offline && member_is_true(unit, "has_remote"))
		check_rule(check, VERDICT_FAULT,
			   "The admin page and MQTT cannot be reached. Plug in a cable.");
}

void judge_speed(struct check *check, const json_t *facts)
{
	const json_t *bench = json_object_get(facts, "bench"), *scene;
	int modelled = 0, short_of_it = 0;
	size_t i;
	json_array_foreach (json_object_get(bench, "scenes"), i, scene) {
		modelled += json_object_get(scene, "modelled_fps") != NULL;
		short_of_it += member_number(scene, "fps") * MODEL_TOLERANCE <
			       member_number(scene, "modelled_fps");
	}
	if (json_object_get(bench, "scenes"))
		check_find(check, "%zu of the demo's scenes at %.0fx%.0f, %s", i,
			   member_number(bench, "width"), member_number(bench, "height"),
			   member_is_true(bench, "paced") ? "on the screen"
							  : "off-screen and flat out");
	if (*member_text(bench, "problem")) {
		check_find(check, "%s", member_text(bench, "problem"));
		check_rule(check, VERDICT_FAULT, "Run vitrine bench to see why.");
		return;
	}
	if (modelled)
		check_find(check, "%d at under half the modelled rate", short_of_it);
	else
		check_find(check, "with no model of this machine to compare");
	if (short_of_it)
		check_rule(check, VERDICT_WARNING,
			   "If clocks and throttling are well, the model is wrong: please send us"
			   " this report.");
	if (member_is_true(bench, "paced"))
		return;
	if (survey_status(facts))
		check_rule(
			check, VERDICT_UNKNOWN,
			"The player shared the GPU. For true rates, stop it first: sudo systemctl"
			" stop vitrine");
	else if (survey_screen(facts))
		check_rule(check, VERDICT_UNKNOWN,
			   "Another program holds the screen. For true rates, stop it first.");
}
