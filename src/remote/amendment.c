#include "remote/amendment.h"

#include "base/password.h"
#include "base/problems.h"
#include "base/record.h"
#include "control/verbs.h"
#include "show/unit-remote.h"

/* The Wi-Fi keys' values, with `keys` laid over unit.ini. */
static json_t *wifi_of(const json_t *keys, const struct unit *file)
{
	json_t *values = json_object();
	for (const struct configurable *key = configurables; key->name; key++) {
		json_t *value = json_object_get(json_object_get(keys, key->name), "value");
		if (configurable_is_wifi(key))
			json_object_set_new(values, key->name,
					    json_incref(value) ?: configurable_get(key, file));
	}
	return values;
}

static void begin_trial(json_t *record, const json_t *keys, const json_t *wifi)
{
	g_autofree char *id = g_uuid_string_random();
	json_t *tried = json_object();
	configured_copy_wifi(tried, keys);
	json_object_set_new(record, "trial", json_pack("{ss so}", "id", id, "keys", tried));
	json_object_set_new(
		record, "wifi_change",
		json_pack("{ss ss sO?}", "id", id, "state", "trying", "network",
			  json_array_get(json_object_get(wifi, "system.wifi-name"), 0)));
}

static void end_trial(json_t *record, const char *cause)
{
	const json_t *trial = json_object_get(record, "trial");
	if (!trial)
		return;
	if (!cause)
		configured_copy_wifi(json_object_get(record, "keys"),
				     json_object_get(trial, "keys"));
	json_object_update_new(json_object_get(record, "wifi_change"),
			       json_pack("{ss so*}", "state", cause ? "undone" : "kept", "cause",
					 cause ? message_string(cause) : NULL));
	json_object_del(record, "trial");
}

/* The page would not open at the next start. */
static bool check_name(const json_t *changes, const struct unit *file, struct error *error)
{
	const char *name =
		json_string_value(json_array_get(json_object_get(changes, "unit.name"), 0));
	const char *listen = unit_value(file, SECTION_REMOTE, REMOTE_LISTEN)->text;
	const char *password = unit_value(file, SECTION_REMOTE, REMOTE_PASSWORD)->text;
	struct endpoint page;
	return !name || !listen || !password ||
	       !remote_parse_listen(listen, &page, &(struct error){0}) || !page.secure ||
	       password_weakness(password, "") || !password_weakness(password, name) ||
	       error_set(
		       error,
		       "unit.name: with that name the admin page would stay shut; choose another");
}

static bool change_keys(struct amendment *amendment, json_t *keys, const GPtrArray *problems)
{
	const struct unit *file = amendment->unit;
	if (file->unread || !configured_is_allowed(file))
		return error_set(&amendment->failure, "%s",
				 file->unread ? (char *)problems->pdata[0] : CONFIGURED_LOCKED);
	if (!check_name(amendment->changes, file, &amendment->failure))
		return false;
	json_auto_t *wanted = json_deep_copy(keys);
	configured_change(wanted, file, amendment->changes);
	json_auto_t *wifi = wifi_of(wanted, file), *present = wifi_of(keys, file);
	amendment->begins_trial = !json_equal(wifi, present);
	if (amendment->begins_trial) {
		begin_trial(amendment->record, wanted, wifi);
		configured_copy_wifi(wanted, keys);
	}
	json_object_clear(keys);
	json_object_update(keys, wanted);
	return true;
}

void amendment_run(struct amendment *amendment)
{
	g_autoptr(GPtrArray) problems = problems_create();
	json_t *record = amendment->record, *keys = json_object_get(record, "keys");
	amendment->unit = unit_load(amendment->unit_path, problems);
	configured_prune(keys, amendment->unit);
	if (amendment->kind == AMEND_KEYS && !change_keys(amendment, keys, problems))
		return;
	if (amendment->kind != AMEND_KEYS)
		end_trial(record, amendment->kind == AMEND_KEEP ? NULL : amendment->cause.text);
	configured_lay(keys, amendment->unit, &amendment->left_out);
	if (!record_save(CONFIGURED_RECORD, record, &amendment->failure))
		error_prefix(&amendment->failure, "the settings could not be saved: ");
}

void amendment_finish(struct amendment *amendment)
{
	json_decref(amendment->changes);
	json_decref(amendment->record);
	unit_destroy(amendment->unit);
}
