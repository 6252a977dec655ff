#include "layer/common.h"

#include <glib.h>
#include <libevdev/libevdev.h>
#include <string.h>
#include <xkbcommon/xkbcommon.h>

#include "base/period.h"
#include "base/text.h"

bool button_parse(const char *text, char **label, char **scene, struct error *error)
{
	const char *arrow = g_strrstr(text, "->");
	size_t length = 2;
	if (!arrow && (arrow = g_strrstr(text, "→")))
		length = strlen("→");
	*label = g_strstrip(g_strndup(text, arrow ? arrow - text : 0));
	*scene = g_strstrip(text_plain_spaces(arrow ? arrow + length : ""));
	if (**label && **scene)
		return true;
	g_clear_pointer(label, g_free);
	g_clear_pointer(scene, g_free);
	return error_set(error, "a button reads \"Label -> scene\", not \"%.80s\"", text);
}

bool binding_parse(const char *text, struct binding *binding, struct error *error)
{
	*binding = (struct binding){.shift = g_ascii_strncasecmp(text, "shift+", 6) == 0};
	const char *name = text + (binding->shift ? 6 : 0);
	binding->code = MAX(libevdev_event_code_from_name(EV_KEY, name), 0);
	binding->key = xkb_keysym_from_name(name, XKB_KEYSYM_NO_FLAGS);
	if (!binding->key)
		binding->key =
			xkb_keysym_from_name(g_ascii_strcasecmp(name, "enter") ? name : "Return",
					     XKB_KEYSYM_CASE_INSENSITIVE);
	return binding->key || binding->code ||
	       error_set(error,
			 "no key \"%.80s\"; names look like a, F1, Return, Page_Down or BTN_0",
			 text);
}

bool button_check(const char *text, struct error *error)
{
	g_autofree char *label = NULL, *scene = NULL;
	return button_parse(text, &label, &scene, error);
}

static bool check_binding(const char *text, struct error *error)
{
	struct binding binding;
	return binding_parse(text, &binding, error);
}

const struct param common_params[] = {
	[COMMON_BACKGROUND] =
		{"background", PARAM_COLOR, "#000000",
		 "The colour behind everything; some types have a default of their own.",
		 PARAM_PANEL},
	[COMMON_EFFECTS] = {"effects", PARAM_TEXT, NULL, "A list of effects, the lowest first."},
	[COMMON_CAPTION] = {"caption", PARAM_TEXT, NULL,
			    "A line of text over the scene; a tile's label; or what a pin says.",
			    PARAM_WORDS},
	[COMMON_BUTTON] =
		{"button", PARAM_TEXT, NULL,
		 "`Label -> target`: a scene, next, previous, back, home, reset, language or language:fr; up to six.",
		 PARAM_REPEATS | PARAM_WORDS, .check = button_check, .label = "Buttons"},
	[COMMON_PANEL] = {"panel", PARAM_FLAG, "no", "Shows the live controls.",
			  .label = "Control panel for visitors"},
	[COMMON_DURATION] = {"duration", PARAM_DURATION, "0",
			     "Moves on after this long; 0 stays. Left out, the show's.", PARAM_LIVE,
			     0, 86400, .label = "Move on after"},
	[COMMON_WHEN] = {"when", PARAM_TEXT, NULL,
			 "Plays only on these days, dates or times, such as `Sat-Sun 10:00-14:00`.",
			 PARAM_REPEATS, .check = period_check, .label = "Days and times"},
	[COMMON_KEY] = {"key", PARAM_TEXT, NULL,
			"A key or wired button that calls up the scene, such as F1 or BTN_0.",
			PARAM_REPEATS, .check = check_binding, .label = "Key or wired button"},
	[COMMON_SOUND] = {"sound", PARAM_FILE, NULL,
			  "A sound file, played once each time that the scene comes on."},
	[COMMON_GO] = {"go", PARAM_TEXT, NULL, "Where a tap leads: any target of a button.",
		       PARAM_TARGET, .label = "A tap leads to"},
	[COMMON_AT] = {"at", PARAM_BOX, NULL,
		       "Its place, in fractions of the screen. A zone needs this or `on`.",
		       .label = "Place on the screen"},
	[COMMON_ON] = {"on", PARAM_SPOT, NULL,
		       "Its place, in fractions of the scene's picture, which it follows.",
		       .label = "Place on the picture"},
	{0},
};
