#include "sound/choice.h"

#include <glib.h>
#include <string.h>

#include "base/spelling.h"

/* The best comes last. */
enum merit {
	UNWIRED,
	ANOTHER_SCREENS,
	SOME_SCREENS, /* there is a screen on it, but the lit one has no sound */
	JACK,
	USB,
	PERHAPS_THE_SCREENS,
	THE_SCREENS,
};

static const char *const kinds[] = {
	[OUTLET_HDMI] = "hdmi", [OUTLET_JACK] = "jack", [OUTLET_USB] = "usb", NULL};

static enum merit hdmi_merit(const struct outlet *outlet, const struct sink *sink)
{
	/* A Pi has a card for each port, and numbers them unless there is only one. */
	if (g_str_has_prefix(outlet->card, "vc4hdmi")) {
		g_autofree char *port = g_strdup_printf(
			"HDMI-A-%ld", strtol(outlet->card + strlen("vc4hdmi"), NULL, 10) + 1);
		return g_str_equal(port, sink->connector) ? THE_SCREENS : ANOTHER_SCREENS;
	}
	if (!outlet->screen)
		return PERHAPS_THE_SCREENS;
	return !sink->screen || outlet->screen == sink->screen ? THE_SCREENS : ANOTHER_SCREENS;
}

static enum merit merit_of(const struct outlet *outlet, const struct sink *sink)
{
	if (outlet->kind != OUTLET_HDMI)
		return outlet->kind == OUTLET_USB ? USB : outlet->unwired ? UNWIRED : JACK;
	enum merit merit = hdmi_merit(outlet, sink);
	if (sink->has_sound)
		return merit;
	return merit == THE_SCREENS || outlet->screen ? SOME_SCREENS : ANOTHER_SCREENS;
}

static bool is_auto(const char *wanted)
{
	return !*wanted || spelling_same(wanted, "auto");
}

static bool answers_to(const struct outlet *outlet, const char *wanted)
{
	int kind = spelling_find(wanted, kinds);
	if (kind >= 0)
		return outlet->kind == (enum outlet_kind)kind;
	return is_auto(wanted) || spelling_same(wanted, outlet->card) ||
	       spelling_same(wanted, outlet->name);
}

static struct sound_choice miss(const struct outlets *outlets, const char *wanted)
{
	g_autoptr(GString) cards = g_string_new(NULL);
	for (int i = 0; i < outlets->count; i++)
		if (i == 0 || !g_str_equal(outlets->all[i].card, outlets->all[i - 1].card))
			g_string_append_printf(cards, "%s%s", i ? ", " : "", outlets->all[i].card);
	struct sound_choice choice = {0};
	error_set(&choice.problem,
		  "sound.output is \"%.60s\", but there is no such sound card (%s%s)", wanted,
		  cards->len ? "found: " : "found none", cards->str);
	return choice;
}

static const char *why(const struct outlet *best, const struct sink *sink)
{
	if (!*sink->connector)
		return "there is no screen to follow";
	if (!sink->has_sound)
		return "the screen has no sound of its own";
	return merit_of(best, sink) >= PERHAPS_THE_SCREENS
		       ? "the screen's own"
		       : "the screen's connector has no sound card";
}

struct sound_choice sound_choose_among(const struct outlets *outlets, const char *wanted,
				       const struct sink *sink)
{
	const struct outlet *best = NULL;
	for (const struct outlet *each = outlets->all; each < outlets->all + outlets->count; each++)
		if (answers_to(each, wanted) &&
		    (!best || merit_of(each, sink) > merit_of(best, sink)))
			best = each;
	/* With no card at all, a plug-in of ALSA's may still lead somewhere. */
	if (!best)
		return is_auto(wanted) ? (struct sound_choice){.device = "default"}
				       : miss(outlets, wanted);
	struct sound_choice choice = {.reason = is_auto(wanted) ? why(best, sink)
								: "chosen by sound.output"};
	g_strlcpy(choice.card, best->card, sizeof choice.card);
	g_strlcpy(choice.device, best->device, sizeof choice.device);
	return choice;
}

static bool sets_a_default(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
	return g_file_get_contents(path, &text, NULL, NULL) &&
	       g_regex_match_simple("^[^#\\n]*default", text, G_REGEX_MULTILINE | G_REGEX_RAW, 0);
}

static bool is_served(const char *socket)
{
	const char *folder = g_getenv("XDG_RUNTIME_DIR");
	g_autofree char *path = folder ? g_build_filename(folder, socket, NULL) : NULL;
	return path && g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Why ALSA's "default" is somebody's choice, and not just the card that came first; or NULL. */
static const char *why_default(const char *connector)
{
	if (g_getenv("ALSA_CONFIG_PATH") || sets_a_default("/etc", "asound.conf") ||
	    sets_a_default(g_get_home_dir(), ".asoundrc") ||
	    sets_a_default(g_get_user_config_dir(), "alsa/asoundrc"))
		return "chosen by ALSA's configuration";
	if (!g_strcmp0(connector, "window") || is_served("pipewire-0") || is_served("pulse/native"))
		return "chosen by the desktop";
	return NULL;
}

struct sound_choice sound_choose_for(const char *wanted, const struct sink *sink)
{
	const char *named = g_getenv(g_getenv("ALSA_PCM_CARD") ? "ALSA_PCM_CARD" : "ALSA_CARD");
	struct sound_choice choice = {"default", "default"};
	if (is_auto(wanted) && named && *named) {
		g_strlcpy(choice.card, named, sizeof choice.card);
		choice.reason = "chosen by ALSA_CARD";
	} else if (is_auto(wanted)) {
		choice.reason = why_default(sink->connector);
	}
	if (choice.reason)
		return choice;
	struct outlets outlets;
	outlets_find(&outlets);
	return sound_choose_among(&outlets, wanted, sink);
}

struct sound_choice sound_choose(const char *wanted, const char *connector)
{
	const struct sink sink = sink_find(connector);
	return sound_choose_for(wanted, &sink);
}
