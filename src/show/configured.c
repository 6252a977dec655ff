#include "show/configured.h"

#include <errno.h>
#include <unistd.h>

#include "base/member.h"
#include "base/record.h"

enum { FORMAT = 1 };

json_t *configured_read(const char *folder, struct error *problem)
{
	g_autofree char *path = g_build_filename(folder, CONFIGURED_RECORD, NULL);
	bool is_private = access(path, R_OK) != 0 && errno == EACCES;
	json_auto_t *record = record_peek(path, problem);
	json_int_t format = member_whole(record, "format");
	if (format == FORMAT && json_is_object(json_object_get(record, "keys")))
		return json_incref(record);
	if (is_private)
		error_set(problem, "only root and the player's user can read %s", path);
	else if (record)
		error_set(problem, "%s is %s", path,
			  format > FORMAT ? "from a later release" : "damaged");
	if (*problem->text)
		error_prefix(problem, "what `configure` has changed is left out: ");
	return is_private || format > FORMAT ? NULL
					     : json_pack("{si s{}}", "format", FORMAT, "keys");
}

bool configured_is_allowed(const struct unit *unit)
{
	return unit_value(unit, SECTION_UNIT, UNIT_CONFIGURE)->number != 0;
}

void configured_copy_wifi(json_t *to, const json_t *from)
{
	for (const struct configurable *key = configurables; key->name; key++) {
		json_t *entry = json_object_get(from, key->name);
		if (configurable_is_wifi(key) && entry)
			json_object_set(to, key->name, entry);
		else if (configurable_is_wifi(key))
			json_object_del(to, key->name);
	}
}

void configured_prune(json_t *keys, const struct unit *file)
{
	/* A file that cannot be read today has not changed its mind. */
	for (const struct configurable *key = configurables; key->name && !file->unread; key++) {
		const json_t *entry = json_object_get(keys, key->name);
		json_auto_t *written = configurable_get(key, file);
		if (!entry || json_equal(written, json_object_get(entry, "over")))
			continue;
		json_object_del(keys, key->name);
		if (key->partner)
			json_object_del(keys, key->partner);
	}
}

static void put(json_t *keys, const struct configurable *key, const struct unit *file,
		const json_t *value)
{
	json_object_set_new(keys, key->name,
			    json_pack("{so so}", "value", json_deep_copy(value), "over",
				      configurable_get(key, file)));
}

void configured_change(json_t *keys, const struct unit *file, const json_t *changes)
{
	for (const struct configurable *key = configurables; key->name; key++) {
		const json_t *value = json_object_get(changes, key->name);
		json_auto_t *written = configurable_get(key, file);
		if (json_is_null(value))
			json_object_del(keys, key->name);
		else if (value)
			put(keys, key, file, value);
		/* So that a network's name never meets a password that was written for another. */
		else if (key->partner && json_object_get(changes, key->partner) &&
			 !json_object_get(keys, key->name))
			put(keys, key, file, written);
	}
}

void configured_lay(json_t *keys, struct unit *file, struct error *problem)
{
	configured_prune(keys, file);
	struct unit *scratch = unit_load(NULL, NULL);
	/* All are checked first: without its password, any open network of that name would do. */
	for (const struct configurable *key = configurables; key->name; key++) {
		const json_t *entry = json_object_get(keys, key->name);
		if (!entry ||
		    configurable_set(key, scratch, json_object_get(entry, "value"), problem))
			continue;
		error_prefix(problem, "a value in " CONFIGURED_RECORD " is left out: ");
		json_object_del(keys, key->name);
		if (key->partner)
			json_object_del(keys, key->partner);
	}
	unit_destroy(scratch);
	for (const struct configurable *key = configurables; key->name; key++) {
		const json_t *entry = json_object_get(keys, key->name);
		if (entry && configured_is_allowed(file))
			configurable_set(key, file, json_object_get(entry, "value"), problem);
	}
}
