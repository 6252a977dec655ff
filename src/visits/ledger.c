#include "visits/ledger.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/disk.h"
#include "base/log.h"
#include "base/member.h"
#include "base/path.h"
#include "base/record.h"

#define FOLDER "visits"
enum {
	FORMAT = 1,
	/* Counted, not dated, so that a clock which leaps ahead deletes nothing. */
	MOST_DAYS = 1100,
	MOST_BYTES = 96 << 20,
	MOST_UNSAVED_DAYS = 31,
};
#define MOST_COUNT (INT64_C(1) << 40)

struct ledger {
	json_t *unsaved; /* records by date, of what is to be added */
};

void ledger_name_day(int day, char date[DATE_SIZE])
{
	struct tm parts;
	if (day == NO_DAY ||
	    !strftime(date, DATE_SIZE, "%F", gmtime_r(&(time_t){(time_t)day * 24 * 3600}, &parts)))
		g_strlcpy(date, UNDATED, DATE_SIZE);
}

struct ledger *ledger_create(void)
{
	return g_memdup2(&(struct ledger){json_object()}, sizeof(struct ledger));
}

void ledger_destroy(struct ledger *ledger)
{
	json_decref(ledger->unsaved);
	g_free(ledger);
}

/* Records. */

static json_t *empty_record(void)
{
	return json_pack("{si si s{}}", "format", FORMAT, "visits", 0, "scenes");
}

static json_int_t number_of(const json_t *value)
{
	return CLAMP(json_integer_value(value), 0, MOST_COUNT);
}

/* Its time is in milliseconds. */
static struct usage stored_counts(const json_t *scene)
{
	return (struct usage){number_of(json_array_get(scene, 0)),
			      number_of(json_array_get(scene, 1)),
			      number_of(json_array_get(scene, 2))};
}

struct usage ledger_scene_counts(const json_t *record, const char *name)
{
	struct usage counts =
		stored_counts(json_object_get(json_object_get(record, "scenes"), name));
	counts.time = (counts.time + 500) / 1000;
	return counts;
}

struct usage ledger_screen_counts(const json_t *record)
{
	struct usage sum = {0};
	const char *name;
	json_t *scene;
	json_object_foreach (json_object_get(record, "scenes"), name, scene)
		usage_add(&sum, ledger_scene_counts(record, name));
	sum.visits = number_of(json_object_get(record, "visits"));
	return sum;
}

static int compare_texts(const void *first, const void *second)
{
	return strcmp(*(char *const *)first, *(char *const *)second);
}

static GPtrArray *sorted_keys(json_t *object)
{
	GPtrArray *keys = g_ptr_array_new_with_free_func(g_free);
	for (void *at = json_object_iter(object); at; at = json_object_iter_next(object, at))
		g_ptr_array_add(keys, g_strdup(json_object_iter_key(at)));
	g_ptr_array_sort(keys, compare_texts);
	return keys;
}

GPtrArray *ledger_scenes(const json_t *record)
{
	return sorted_keys(json_object_get(record, "scenes"));
}

static void add_visits(json_t *record, json_int_t visits)
{
	json_object_set_new(record, "visits",
			    json_integer(number_of(json_object_get(record, "visits")) + visits));
}

static void add_scene(json_t *record, const char *name, struct usage counts)
{
	json_t *scenes = json_object_get(record, "scenes");
	if (!json_object_get(scenes, name) && json_object_size(scenes) >= MOST_SCENES_A_DAY)
		name = OTHER_SCENES;
	usage_add(&counts, stored_counts(json_object_get(scenes, name)));
	json_object_set_new(scenes, name,
			    json_pack("[III]", (json_int_t)counts.visits,
				      (json_int_t)counts.touches, (json_int_t)counts.time));
}

/* `more` may be NULL. */
static void add_record(json_t *record, const json_t *more)
{
	const char *name;
	json_t *scene;
	add_visits(record, number_of(json_object_get(more, "visits")));
	json_object_foreach (json_object_get(more, "scenes"), name, scene)
		add_scene(record, name, stored_counts(scene));
}

void ledger_add(struct ledger *ledger, const struct count_table *table)
{
	for (const struct count_row *row = table->rows; row < table->rows + table->length; row++) {
		char date[DATE_SIZE];
		ledger_name_day(row->day, date);
		if (!json_object_get(ledger->unsaved, date))
			json_object_set_new(ledger->unsaved, date, empty_record());
		json_t *record = json_object_get(ledger->unsaved, date);
		g_autofree char *name = g_utf8_make_valid(row->scene, -1);
		struct usage counts = row->counts;
		counts.time = (counts.time + MILLISECOND / 2) / MILLISECOND;
		if (*name)
			add_scene(record, name, counts);
		else
			add_visits(record, counts.visits);
	}
}

/* The disk. */

/* Two players of one user share the folder. */
static int lock_folder(void)
{
	g_autofree char *path = path_in_state(FOLDER);
	int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (folder >= 0)
		flock(folder, LOCK_EX);
	return folder;
}

static char *record_name(const char *date)
{
	return g_strdup_printf(FOLDER "/%s.json", date);
}

/* NULL, with the cause, for a later release's. */
static json_t *load(const char *date, struct error *error)
{
	g_autofree char *name = record_name(date);
	struct error damage = {""};
	json_auto_t *record = record_load(name, &damage);
	json_int_t format = member_whole(record, "format");
	if (format > FORMAT) {
		error_set(error, "%s is from a later release, and is left alone", name);
		return NULL;
	}
	if (format == FORMAT && json_is_object(json_object_get(record, "scenes")))
		return json_incref(record);
	json_t *fresh = empty_record();
	if (record || damage.text[0])
		json_object_set_new(fresh, "incomplete", json_true());
	return fresh;
}

json_t *ledger_read(const struct ledger *ledger, const char *date, struct error *warning)
{
	auto_close int lock G_GNUC_UNUSED = lock_folder();
	warning->text[0] = '\0';
	json_t *record = load(date, warning) ?: empty_record();
	if (member_is_true(record, "incomplete"))
		error_set(warning,
			  FOLDER "/%s.json was damaged, so some of that day's counts are lost",
			  date);
	add_record(record, json_object_get(ledger->unsaved, date));
	return record;
}

/* What a cut leaves of a write has its day's name in front, too. */
static bool date_of_file(const struct disk_file *file, char date[DATE_SIZE])
{
	const char *name = strrchr(file->path, '/') + 1;
	g_strlcpy(date, name, MIN(strcspn(name, ".") + 1, DATE_SIZE));
	int length = 0;
	sscanf(date, "%*4[0-9]-%*1[01]%*1[0-9]-%*1[0-3]%*1[0-9]%n", &length);
	return (length == DATE_SIZE - 1 || g_str_equal(date, UNDATED)) &&
	       g_str_has_prefix(name + strlen(date), ".json");
}

static GArray *list_files(void)
{
	g_autofree char *folder = path_in_state(FOLDER);
	return disk_list(folder, &(int64_t){0});
}

GPtrArray *ledger_dates(const struct ledger *ledger, int64_t *bytes)
{
	json_auto_t *found = json_copy(ledger->unsaved);
	g_autoptr(GArray) files = list_files();
	*bytes = 0;
	for (unsigned i = 0; i < files->len; i++) {
		const struct disk_file *file = &g_array_index(files, struct disk_file, i);
		char date[DATE_SIZE];
		if (!date_of_file(file, date))
			continue;
		json_object_set_new(found, date, json_null());
		*bytes += file->size;
	}
	return sorted_keys(found);
}

static void remove_day(const char *date)
{
	json_auto_t *record = load(date, &(struct error){0});
	g_autoptr(GArray) files = list_files();
	for (unsigned i = 0; record && i < files->len; i++) {
		const struct disk_file *file = &g_array_index(files, struct disk_file, i);
		char its_date[DATE_SIZE];
		if (date_of_file(file, its_date) && g_str_equal(its_date, date))
			unlink(file->path);
	}
}

static void remove_oldest(const struct ledger *ledger, const char *spared)
{
	int64_t bytes;
	g_autoptr(GPtrArray) dates = ledger_dates(ledger, &bytes);
	for (unsigned i = 0; i < dates->len && (dates->len - i > MOST_DAYS || bytes > MOST_BYTES);
	     i++) {
		if (!g_str_equal(dates->pdata[i], spared))
			remove_day(dates->pdata[i]);
		g_ptr_array_unref(ledger_dates(ledger, &bytes));
	}
}

static bool save_day(const struct ledger *ledger, const char *date, const json_t *more,
		     struct error *error)
{
	json_auto_t *record = load(date, error);
	if (!record)
		return false;
	bool is_new = json_object_size(json_object_get(record, "scenes")) == 0;
	g_autofree char *name = record_name(date);
	add_record(record, more);
	if (!record_save(name, record, error))
		return false;
	if (is_new)
		remove_oldest(ledger, date);
	return true;
}

bool ledger_save(struct ledger *ledger, struct error *error)
{
	if (json_object_size(ledger->unsaved) == 0)
		return true;
	g_autofree char *folder = path_in_state(FOLDER);
	g_mkdir_with_parents(folder, 0755);
	auto_close int lock G_GNUC_UNUSED = lock_folder();
	const char *date;
	json_t *more;
	void *next;
	json_object_foreach_safe (ledger->unsaved, next, date, more) {
		if (save_day(ledger, date, more, error)) {
			json_object_del(ledger->unsaved, date);
		} else if (json_object_size(ledger->unsaved) > MOST_UNSAVED_DAYS) {
			log_problem("the visits of %s could never be saved, and are lost", date);
			json_object_del(ledger->unsaved, date);
		}
	}
	return json_object_size(ledger->unsaved) == 0;
}
