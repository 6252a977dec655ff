#include "player/saved.h"

#include "base/log.h"
#include "base/member.h"
#include "base/record.h"

#define RECORD "saved.json"
enum { FORMAT = 1 };

struct saved {
	json_t *record;
	bool is_later; /* a later release's, which is left alone */
	struct error problem;
};

static void read_once(struct saved *saved)
{
	if (saved->record)
		return;
	json_auto_t *record = record_load(RECORD, &saved->problem);
	json_int_t format = member_whole(record, "format");
	saved->is_later = format > FORMAT;
	if (format == FORMAT && json_is_object(json_object_get(record, "scenes")))
		saved->record = json_incref(record);
	else if (record)
		error_set(&saved->problem, RECORD " is %s",
			  saved->is_later ? "from a later release" : "damaged");
	if (!saved->record)
		saved->record = json_pack("{si s{}}", "format", FORMAT, "scenes");
	if (saved_problem(saved)) {
		error_prefix(&saved->problem,
			     "the touch calibration and saved panel values are not in force: ");
		log_problem("%s", saved->problem.text);
	}
}

struct saved *saved_create(bool in_force)
{
	struct saved *saved = g_new0(struct saved, 1);
	if (in_force)
		read_once(saved);
	return saved;
}

void saved_destroy(struct saved *saved)
{
	if (saved)
		json_decref(saved->record);
	g_free(saved);
}

const char *saved_problem(const struct saved *saved)
{
	return saved->problem.text[0] ? saved->problem.text : NULL;
}

static bool store(struct saved *saved, json_t *record, struct error *error)
{
	if (saved->is_later)
		return error_set(error, RECORD " is from a later release, and is left alone");
	if (!record_save(RECORD, record, error))
		return false;
	json_decref(saved->record);
	*saved = (struct saved){json_incref(record)};
	return true;
}

static const char *written(const struct show *show, int scene, const char *key)
{
	const struct entry *entry = show_scene_entry(show_scene(show, scene), key, false);
	return entry ? entry->text : "";
}

void saved_apply(const struct saved *saved, const struct show **show)
{
	const char *name, *key, *text, *over;
	json_t *keys, *value;
	json_object_foreach (json_object_get(saved->record, "scenes"), name, keys) {
		int scene = show_find_section(*show, name, NULL);
		json_object_foreach (keys, key, value) {
			const struct show *next;
			if (scene >= 0 &&
			    json_unpack(value, "{ss ss}", "value", &text, "over", &over) == 0 &&
			    g_str_equal(over, written(*show, scene, key)) &&
			    (next = show_override(*show, scene, key, text, &(struct error){0})))
				show_replace(show, next);
		}
	}
}

static void add_key(void *scenes, const struct zone *zone, const char *key, const char *text)
{
	if (!json_is_object(json_object_get(scenes, zone->name)))
		json_object_set_new(scenes, zone->name, json_object());
	json_object_set_new(
		json_object_get(scenes, zone->name), key,
		json_pack("{ss ss}", "value", text, "over", written(zone->show, zone->index, key)));
}

bool saved_store_panel(struct saved *saved, const struct scene *scene, struct error *error)
{
	read_once(saved);
	json_auto_t *record = json_deep_copy(saved->record);
	for (int i = 0; i < scene->part_count; i++)
		zone_each_changed_key(scene->parts[i].zone, true, add_key,
				      json_object_get(record, "scenes"));
	return store(saved, record, error);
}

void saved_get_calibration(const struct saved *saved, float matrix[6])
{
	const json_t *stored = json_object_get(saved->record, "calibration");
	for (size_t i = 0; json_array_size(stored) == 6 && i < 6; i++)
		matrix[i] = json_number_value(json_array_get(stored, i));
}

bool saved_store_calibration(struct saved *saved, const float matrix[6], struct error *error)
{
	read_once(saved);
	json_auto_t *record = json_deep_copy(saved->record);
	json_object_set_new(record, "calibration",
			    json_pack("[ffffff]", matrix[0], matrix[1], matrix[2], matrix[3],
				      matrix[4], matrix[5]));
	return store(saved, record, error);
}
