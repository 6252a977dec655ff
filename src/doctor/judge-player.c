/* The player, and all that it drives. Its own word counts where it runs. */
#include <stdio.h>

#include "base/member.h"
#include "doctor/judges.h"
#include "doctor/survey.h"

enum { SMOOTH_HZ = 50, FULL_HD = 1920 * 1200 };

void judge_player(struct check *check, const json_t *facts)
{
	const json_t *status = survey_status(facts), *problem;
	const char *absent = member_text(json_object_get(facts, "player"), "absent");
	size_t i;
	if (!status) {
		check_find(check, "%s", absent);
		if (member_number(json_object_get(facts, "unit"), "mistakes"))
			check_rule(check, VERDICT_WARNING,
				   "unit.ini has mistakes, which vitrine check lists.");
		if (strstr(absent, "is open only to"))
			check_rule(check, VERDICT_UNKNOWN, "Ask as root: sudo vitrine doctor");
		else if (g_str_has_prefix(absent, "no player"))
			check_rule(check, VERDICT_UNKNOWN, "A running player would tell more.");
		else
			check_rule(check, VERDICT_FAULT,
				   "Restart it: sudo systemctl restart vitrine");
		return;
	}
	check_find(check, "%s", member_text(status, "state"));
	check_find(check, "%s quality", member_text(status, "quality"));
	check_find(check, "up for %.0f min", member_number(status, "uptime_seconds") / 60);
	json_array_foreach (json_object_get(status, "problems"), i, problem)
		g_string_append_printf(check->finding, "; %s", json_string_value(problem) ?: "");
	if (g_str_equal(member_text(status, "state"), "empty"))
		check_rule(check, VERDICT_FAULT,
			   "Nothing can play. Run vitrine check on the show.");
	else if (i > 0)
		check_rule(check, VERDICT_WARNING,
			   "vitrine ctl status gives each problem in full.");
}

static bool is_off_kms(const json_t *facts)
{
	const char *output = member_text(survey_status(facts), "output");
	return g_str_equal(output, "headless") || g_str_equal(output, "window");
}

/* The first that kept `vitrine devices` from a file under that folder, or NULL. */
static const char *refusal_under(const json_t *facts, const char *folder)
{
	size_t i;
	const json_t *problem;
	json_array_foreach (json_object_get(json_object_get(facts, "devices"), "problems"), i,
			    problem)
		if (strstr(json_string_value(problem) ?: "", folder))
			return json_string_value(problem);
	return NULL;
}

static void rule_unasked(struct check *check)
{
	check_find(check, "no device was asked");
	check->verdict = VERDICT_UNKNOWN;
}

static bool cannot_see(struct check *check, const json_t *facts, const char *folder)
{
	const char *refusal = refusal_under(facts, folder);
	if (!json_object_get(facts, "devices")) {
		rule_unasked(check);
	} else if (refusal) {
		check_find(check, "%s", refusal);
		check_rule(check, VERDICT_UNKNOWN, "Or ask as root.");
	}
	return refusal || !json_object_get(facts, "devices");
}

static void rule_no_screen(struct check *check, const json_t *facts)
{
	const char *wanted = member_text(json_object_get(facts, "unit"), "output");
	if (cannot_see(check, facts, "/dev/dri"))
		return;
	if (json_array_size(json_object_get(json_object_get(facts, "devices"), "cards")) == 0) {
		check_find(check, "no graphics card with KMS");
		check_rule(check, VERDICT_FAULT, "%s",
			   *judge_family(facts)
				   ? "The vc4 driver is not loaded. Raspberry Pi OS needs"
				     " dtoverlay=vc4-kms-v3d in config.txt."
				   : "Nothing can be shown here, except in a window or by vitrine"
				     " render.");
	} else {
		check_find(check, "no screen%s%s", *wanted ? " on " : "", wanted);
		check_rule(
			check, VERDICT_FAULT,
			"Plug the screen in and switch it on. vitrine devices lists the outputs.");
	}
}

static bool offers(const json_t *screen, const char *start)
{
	size_t i;
	const json_t *mode;
	json_array_foreach (json_object_get(screen, "modes"), i, mode)
		if (g_str_has_prefix(json_string_value(mode) ?: "", start))
			return true;
	return false;
}

void judge_mode(struct check *check, const json_t *facts)
{
	const json_t *status = survey_status(facts), *screen = survey_screen(facts);
	const char *wanted = member_text(json_object_get(facts, "unit"), "mode");
	const char *state = member_text(status, "state");
	bool in_use = *member_text(status, "output") && !g_str_equal(state, "waiting");
	if (is_off_kms(facts)) {
		check_find(check, "%s, %s", member_text(status, "mode"),
			   member_text(status, "output"));
		return;
	}
	if (!in_use && !screen) {
		rule_no_screen(check, facts);
		return;
	}
	const char *mode = in_use ? member_text(status, "mode") : member_text(screen, "choice");
	const char *name = in_use ? member_text(status, "output") : member_text(screen, "name");
	check_find(check, "%s%s on %s", in_use ? "" : "would be ", mode, name);
	if (member_number(status, "rotate"))
		check_find(check, "turned by %.0f°", member_number(status, "rotate"));
	const char *preferred =
		json_string_value(json_array_get(json_object_get(screen, "modes"), 0));
	if (preferred && !g_str_equal(preferred, mode))
		check_find(check, "the screen prefers %s", preferred);
	if (g_str_equal(state, "waiting"))
		check_rule(check, VERDICT_FAULT,
			   "The player has not got this screen. Its problems say why.");

	if (member_is_true(screen, "phantom"))
		check_rule(
			check, VERDICT_WARNING,
			"No screen has described itself, so this mode is a guess. Check the cable, and switch the screen on.");

	char *rest;
	double width = g_ascii_strtod(mode, &rest);
	double height = *rest ? g_ascii_strtod(rest + 1, &rest) : 0;
	double hertz = *rest ? g_ascii_strtod(rest + 1, NULL) : 0;
	if (screen && *wanted && !offers(screen, wanted))
		check_rule(check, VERDICT_WARNING,
			   "The screen lacks display.mode's %s. vitrine devices lists its modes.",
			   wanted);
	else if (hertz && hertz < SMOOTH_HZ)
		check_rule(check, VERDICT_WARNING, "Below %d Hz motion is jerky. %s", SMOOTH_HZ,
			   *wanted ? "Set mode = auto under [display] in unit.ini."
				   : "Try another cable, or another input of the screen.");
	else if (*judge_family(facts) && width * height > FULL_HD)
		check_rule(check, VERDICT_WARNING,
			   "A Pi's GPU is too slow to animate that many pixels."
			   " Set mode = 1920x1080 under [display] in unit.ini.");
}

void judge_renderer(struct check *check, const json_t *facts)
{
	const json_t *renderer = json_object_get(facts, "renderer");
	bool has_card =
		json_array_size(json_object_get(json_object_get(facts, "devices"), "cards"));
	if (!renderer) {
		check_find(check, "the player has none until it has a screen");
		check->verdict = VERDICT_UNKNOWN;
	} else if (*member_text(renderer, "problem")) {
		check_find(check, "%s", member_text(renderer, "problem"));
		check_rule(check, VERDICT_FAULT, "Install libegl-mesa0 and libgl1-mesa-dri.");
	} else {
		check_find(check, "%s", member_text(renderer, "gpu"));
	}
	if (!member_is_true(renderer, "software"))
		return;
	check_find(check, "which draws on the CPU");
	check_rule(check, *judge_family(facts) ? VERDICT_FAULT : VERDICT_WARNING, "%s",
		   *judge_family(facts) || has_card
			   ? "Motion will be slow. See that /dev/dri/renderD128 is there, and that"
			     " the user is in the render group."
			   : "Motion will be slow without a GPU.");
}

void judge_planes(struct check *check, const json_t *facts)
{
	const json_t *status = survey_status(facts), *screen = survey_screen(facts);
	const json_t *video = json_object_get(status, "video");
	bool on_plane = g_str_equal(member_text(video, "path"), "plane");
	if (screen) {
		check_find(check, "%.0f usable", member_number(screen, "planes"));
		check_find(check, member_is_true(screen, "plane_takes_video") ? "one takes video"
									      : "none takes video");
	}
	if (json_array_size(json_object_get(status, "planes")))
		check_find(check, "%zu in use", json_array_size(json_object_get(status, "planes")));
	if (video)
		check_find(check, on_plane ? "the clip is on a plane" : "GL draws the clip");
	if (!check->finding->len) {
		check_find(check, "no screen to ask");
		check->verdict = VERDICT_UNKNOWN;
	} else if (screen && *judge_family(facts) && !member_is_true(screen, "plane_takes_video")) {
		check_rule(check, VERDICT_WARNING,
			   "A Pi's planes do take video, so this is not the vc4 driver."
			   " Clips will stutter.");
	}
}

void judge_decoder(struct check *check, const json_t *facts)
{
	const json_t *decoders = json_object_get(facts, "decoders"), *name;
	const json_t *video = json_object_get(survey_status(facts), "video");
	size_t i;
	json_array_foreach (decoders, i, name)
		check_find(check, "%s", json_string_value(name) ?: "");
	if (!json_array_size(decoders))
		check_find(check, "no V4L2 decoder, so the CPU decodes");
	if (!json_array_size(decoders) && g_str_equal(judge_family(facts), "pi3"))
		check_rule(check, VERDICT_OK,
			   "Try each clip with vitrine check --like pi3. Raspberry Pi OS has a"
			   " hardware decoder.");
	if (!video)
		return;
	double shown = member_number(video, "frames_shown");
	double dropped = member_number(video, "frames_dropped");
	check_find(check, "playing %.0fx%.0f by %s in %s", member_number(video, "width"),
		   member_number(video, "height"), member_text(video, "decoder"),
		   member_is_true(video, "hardware") ? "hardware" : "software");
	check_find(check, "%.0f of %.0f frames dropped", dropped, shown + dropped);
	/* A few go at any start. */
	if (dropped > 10 && dropped > shown / 10)
		check_rule(check, VERDICT_WARNING,
			   "Save the clip as H.264, no larger or faster than the screen.");
}

void judge_touch(struct check *check, const json_t *facts)
{
	const json_t *status = survey_status(facts), *each;
	size_t i;
	json_array_foreach (json_object_get(json_object_get(facts, "devices"), "inputs"), i, each)
		if (g_str_equal(member_text(each, "kind"), "touchscreen"))
			check_find(check, "%s, %.0f-finger", member_text(each, "name"),
				   member_number(each, "fingers"));
	bool plugged_in = check->finding->len;
	if (!plugged_in)
		json_array_foreach (json_object_get(status, "touch_devices"), i, each)
			check_find(check, "%s", json_string_value(each) ?: "");
	if (plugged_in && status && !is_off_kms(facts) &&
	    !json_array_size(json_object_get(status, "touch_devices")))
		check_rule(check, VERDICT_FAULT,
			   "The player has not got it. Its user needs the input group.");
	if (check->finding->len || (!status && cannot_see(check, facts, "/dev/input")))
		return;
	check_find(check, "no touchscreen");
	if (member_is_true(status, "touch_missing") ||
	    member_is_true(json_object_get(facts, "unit"), "touch_expected"))
		check_rule(check, VERDICT_FAULT,
			   "Plug in the screen's USB cable: HDMI carries no touch.");
}

void judge_sound(struct check *check, const json_t *facts)
{
	json_t *sound = json_object_get(facts, "sound"), *title;
	const char *chosen = member_text(sound, "card"), *card;
	if (!sound) {
		rule_unasked(check);
		return;
	}
	check_find(check, "%s", member_text(sound, "problem"));
	if (check->finding->len)
		check_rule(check, VERDICT_FAULT,
			   "Plug it in, or change output under [sound] in unit.ini.");
	else if (!*chosen)
		check_find(check, "no sound card, so clips are silent");
	check_find(check, "%s", chosen);
	check_find(check, "%s", member_text(sound, "reason"));
	if (strstr(member_text(sound, "reason"), "connector has no"))
		check_rule(check, VERDICT_WARNING,
			   "The screen will be silent. Its sound driver may be missing.");
	const char *lead = "; there is also";
	json_object_foreach (json_object_get(sound, "cards"), card, title) {
		if (g_str_equal(card, chosen))
			continue;
		g_string_append_printf(check->finding, "%s %s", lead, card);
		lead = ",";
	}
}

static void judge_tv(struct check *check, const json_t *facts, const json_t *tv)
{
	const char *power = member_text(tv, "power"),
		   *state = member_text(survey_status(facts), "state");
	bool answers = g_str_equal(power, "on") || g_str_equal(power, "standby");
	check_find(check, "%s", member_text(tv, "device"));
	check_find(check, "%s%s",
		   !answers                   ? ""
		   : g_str_equal(power, "on") ? "the TV is "
					      : "the TV is in ",
		   power);
	if (g_str_equal(power, "standby") &&
	    (g_str_equal(state, "playing") || g_str_equal(state, "attract")))
		check_rule(check, VERDICT_WARNING,
			   "Nobody sees the show. Wake it: vitrine ctl screen on");
	else if (g_str_equal(power, "no answer"))
		check_rule(
			check,
			member_is_true(json_object_get(facts, "unit"), "has_hours")
				? VERDICT_WARNING
				: VERDICT_OK,
			"A TV needs CEC enabled in its menu to follow the hours. For a monitor, set cec = no under [display].");
	else if (!answers)
		check->verdict = VERDICT_UNKNOWN;
}

void judge_cec(struct check *check, const json_t *facts)
{
	const json_t *tv = json_object_get(facts, "tv"), *unit = json_object_get(facts, "unit");
	if (member_is_true(unit, "cec_off")) {
		check_find(check, "turned off by display.cec");
	} else if (!tv) {
		rule_unasked(check);
	} else if (*member_text(tv, "device")) {
		judge_tv(check, facts, tv);
	} else if (*member_text(tv, "problem")) {
		check_find(check, "%s", member_text(tv, "problem"));
		if (*member_text(unit, "cec_device") &&
		    !strstr(member_text(tv, "problem"), "permission"))
			check_rule(check, VERDICT_FAULT,
				   "Plug it in, or set cec = auto under [display].");
		else
			check->verdict = VERDICT_UNKNOWN;
	} else {
		check_find(check, "no adapter, so a TV is not switched");
	}
}
