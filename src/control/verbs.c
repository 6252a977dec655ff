#include "control/verbs.h"

#include <glib.h>

#include "base/member.h"
#include "base/text.h"

const struct verb_info verbs[VERB_COUNT] = {
	[VERB_STATUS] = {"status", NULL, "what is playing, and what is wrong"},
	[VERB_SCENES] = {"scenes", NULL, "the scenes, and the live keys of the one playing"},
	[VERB_GOTO] = {"goto", "SCENE", "go to a scene"},
	[VERB_NEXT] = {"next", NULL, "go to the next scene"},
	[VERB_PREVIOUS] = {"previous", NULL, "go to the scene before"},
	[VERB_SET] = {"set", "NAME.KEY=VALUE", "change one key, without saving it"},
	[VERB_SAVE] = {"save", "NAME.KEY=VALUE", "change one key, and write it to show.ini"},
	[VERB_CONFIGURE] = {"configure", "[SETTINGS]",
			    "change this unit's settings for good, or list them"},
	[VERB_SCREENSHOT] = {"screenshot", "FILE", "save the screen as a PNG", true},
	[VERB_RELOAD] = {"reload", NULL, "read the show again"},
	[VERB_SCREEN] = {"screen", "on|off", "switch the screen, until the opening hours next do"},
	[VERB_NOTIFY] = {"notify", "TEXT", "lay a banner over the show; \"\" takes it away"},
	[VERB_INSTALL] = {"install", "FOLDER_OR_ZIP", "copy a show, check it, and play it", true},
	[VERB_ROLLBACK] = {"rollback", NULL, "change places with the show that played before"},
	[VERB_DOWNLOAD] = {"download", "FILE.zip", "save the playing show as a zip", true},
	[VERB_VISITS] = {"visits", "[YYYY-MM]", "print the visits by day and scene, as CSV"},
	[VERB_WATCH] = {"watch", .carries_file = true},
	[VERB_INPUT] = {"input"},
	[VERB_TALLY] = {"tally"},
	[VERB_PREVIEW] = {"preview"},
	[VERB_HOLD] = {"hold"},
	[VERB_JOB] = {"job"},
};

bool verb_of_request(const json_t *request, enum verb *verb, struct error *error)
{
	const char *name = member_text_or_null(request, "verb");
	if (!name)
		return error_set(error, "expected a JSON object with a \"verb\"");
	struct suggestion suggestion = {.word = name};
	for (*verb = 0; *verb < VERB_COUNT; ++*verb) {
		const struct verb_info *info = &verbs[*verb];
		if (info->help)
			suggestion_offer(&suggestion, info->name);
		if (!g_str_equal(name, info->name))
			continue;
		const json_t *argument = json_object_get(request, "argument");
		bool left_out = info->argument && *info->argument == '[' &&
				(!argument || json_is_null(argument));
		if (info->argument && !left_out && !json_is_string(argument))
			return error_set(error, "%s needs %s", name, info->argument);
		if (!info->argument && argument)
			return error_set(error, "%s takes no argument", name);
		return true;
	}
	error_set(error, "no verb \"%.64s\"", name);
	return suggestion_append(&suggestion, error);
}

json_t *message_string(const char *text)
{
	g_autofree char *valid = g_utf8_make_valid(text, -1);
	return json_string(valid);
}

json_t *message_within(const char *text, const char *folder, const char *name)
{
	g_autoptr(GString) told = g_string_new(text);
	g_autofree char *inside = g_strconcat(folder, "/", NULL);
	g_string_replace(told, inside, "", 0);
	g_string_replace(told, folder, name, 0);
	return message_string(told->str);
}

json_t *reply_success(json_t *result)
{
	return json_pack("{sb so*}", "ok", true, "result", result);
}

json_t *reply_failure(const char *cause)
{
	return json_pack("{sb s[o]}", "ok", false, "errors", message_string(cause));
}

bool reply_is_ok(const json_t *reply)
{
	return member_is_true(reply, "ok");
}

const char *reply_cause(const json_t *reply)
{
	return json_string_value(json_array_get(json_object_get(reply, "errors"), 0));
}

json_t *reply_flag(json_t *reply, const char *flag)
{
	json_object_set_new(reply, flag, json_true());
	return reply;
}
