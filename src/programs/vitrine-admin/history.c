#include "programs/vitrine-admin/history.h"

#include <stdatomic.h>

#include "base/path.h"
#include "base/record.h"
#include "web/host.h"

#define FILE_NAME "orders.json"
enum { MOST_RECENT = 500 };

struct history {
	GMutex mutex;
	json_t *record, *recent, *retained, *imported;
	atomic_bool unsaved;
};

static void collect_ids(const json_t *record, json_t *ids)
{
	size_t i;
	const char *topic;
	json_t *id;
	json_array_foreach (json_object_get(record, "recent"), i, id)
		json_object_set(ids, json_string_value(id), json_true());
	json_object_foreach (json_object_get(record, "retained"), topic, id)
		json_object_set(ids, json_string_value(id), json_true());
}

/* Format 1 kept a file for each name that the unit had. */
static void import(json_t *ids, struct error *problem)
{
	g_autofree char *folder = path_in_state(".");
	g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
	for (const char *name; files && (name = g_dir_read_name(files));) {
		if (!g_pattern_match_simple("commands-*.json", name))
			continue;
		g_autofree char *path = path_in_state(name);
		json_auto_t *record = json_load_file(path, 0, NULL);
		if (!record)
			error_set(problem, "%s is damaged", path);
		collect_ids(record, ids);
	}
}

struct history *history_open(void)
{
	struct history *history = g_new0(struct history, 1);
	struct error problem;
	json_auto_t *stored = record_load(FILE_NAME, &problem);
	bool whole = !json_unpack(stored, "{s[] s{} s{}}", "recent", "retained", "imported");
	history->record = whole ? json_incref(stored)
				: json_pack("{s[] s{} s{}}", "recent", "retained", "imported");
	json_unpack(history->record, "{so so so}", "recent", &history->recent, "retained",
		    &history->retained, "imported", &history->imported);
	if (!whole)
		import(history->imported, &problem);
	if (*problem.text) {
		error_set(&problem, "%s, so retained commands may run again", problem.text);
		host_report("MQTT history", problem.text);
	}
	history_note(history, NULL, NULL, NULL);
	return history;
}

static bool has(const struct history *history, const char *id)
{
	json_auto_t *ids = json_object();
	collect_ids(history->record, ids);
	return json_object_get(ids, id) || json_object_get(history->imported, id);
}

bool history_has(struct history *history, const char *id)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&history->mutex);
	return has(history, id);
}

bool history_imported(struct history *history, const char *id)
{
	return json_object_get(history->imported, id);
}

json_t *history_install(struct history *history)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&history->mutex);
	return json_deep_copy(json_object_get(history->record, "install"));
}

void history_note(struct history *history, const char *id, const char *retained_at, json_t *install)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&history->mutex);
	if (id && !has(history, id))
		json_array_append_new(history->recent, json_string(id));
	if (json_array_size(history->recent) > MOST_RECENT)
		json_array_remove(history->recent, 0);
	if (retained_at)
		json_object_set_new(history->retained, retained_at, json_string(id));
	if (install)
		json_object_set_new(history->record, "install", install);
	struct error error;
	history->unsaved = !record_save(FILE_NAME, history->record, &error);
	host_report("MQTT commands", history->unsaved ? error.text : NULL);
}

void history_catch_up(struct history *history)
{
	if (history->unsaved)
		history_note(history, NULL, NULL, NULL);
}
