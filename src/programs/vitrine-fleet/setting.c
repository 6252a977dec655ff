#include "programs/vitrine-fleet/setting.h"

#include "base/member.h"
#include "programs/vitrine-fleet/audience.h"
#include "show/configurable.h"

enum { MOST_BYTES = 6000 }; /* so that a unit takes it, however it is escaped */

static void describe_change(GString *what, const json_t *key, const json_t *lines)
{
	const char *name = member_text(key, "key");
	if (json_is_null(lines))
		g_string_append_printf(what, "%s: back to unit.ini\n", name);
	else if (!json_array_size(lines))
		g_string_append_printf(what, "%s: none\n", name);
	for (size_t i = 0; i < json_array_size(lines); i++)
		g_string_append_printf(what, "%s: %s\n", name,
				       member_is_true(key, "secret")
					       ? "(not shown)"
					       : json_string_value(json_array_get(lines, i)));
}

json_t *setting_read(const json_t *request, struct error *error)
{
	const char *argument = member_text(request, "argument");
	if (strlen(argument) > MOST_BYTES) {
		error_set(error, "settings are sent %d bytes at a time, at most", MOST_BYTES);
		return NULL;
	}
	json_auto_t *changes = configurable_parse(argument, error);
	if (!changes)
		return NULL;
	if (json_array_size(json_object_get(changes, "unit.name")) &&
	    !audience_name(member_text(request, "to"), "unit/")) {
		error_set(error, "no two screens may share a name, so send a name to one screen");
		return NULL;
	}
	json_auto_t *keys = configurable_describe();
	g_autoptr(GString) what = g_string_new(NULL);
	bool secret = false, wifi = false;
	for (size_t i = 0; configurables[i].name; i++) {
		const json_t *key = json_array_get(keys, i);
		const json_t *lines = json_object_get(changes, configurables[i].name);
		if (!lines)
			continue;
		describe_change(what, key, lines);
		secret |= member_is_true(key, "secret") && json_array_size(lines);
		wifi |= configurable_is_wifi(&configurables[i]);
	}
	return json_pack("{ss% sb sb}", "what", what->str, what->len - 1, "secret", secret, "wifi",
			 wifi);
}
