#include "store/store.h"

#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/member.h"
#include "base/path.h"
#include "base/text.h"
#include "store/manifest.h"

enum { FORMAT = 2 };
/* It holds only the format now, which keeps earlier releases from sweeping the line. */
#define STAMP "slots.json"
#define ORIGIN ".origin"
#define LAYOUT "generations-2"

char *store_line(const char *named)
{
	if (!named)
		return path_in_state("shows");
	/* Not the real path, which a missing show does not have. */
	g_autofree char *absolute = g_canonicalize_filename(named, NULL);
	g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, absolute, -1);
	g_autofree char *name = g_strdup_printf("copies/%.16s", hash);
	return path_in_state(name);
}

static bool holds_installs(const char *line)
{
	return g_str_has_suffix(line, "/shows");
}

static char *format_1_copy(const char *line)
{
	g_autofree char *name = g_strdup_printf("kept-1%s/show", strrchr(line, '/'));
	return path_in_state(name);
}

static json_t *read_stamp(const char *line)
{
	g_autofree char *path = g_build_filename(line, STAMP, NULL);
	return g_file_test(path, G_FILE_TEST_IS_REGULAR) ? json_load_file(path, 0, NULL) : NULL;
}

/* The generation that an entry of the line belongs to, or -1. `rest` is what follows its number. */
static int number_in(const char *name, const char **rest)
{
	size_t digits = strspn(name, G_CSET_DIGITS);
	*rest = name + digits;
	return digits >= 1 && digits <= 9 ? (int)strtol(name, NULL, 10) : -1;
}

static int64_t turn_in(const char *rest)
{
	return g_str_has_prefix(rest, ".turn-") ? g_ascii_strtoll(rest + 6, NULL, 10) : 0;
}

static void generation_destroy(void *data)
{
	g_free(((struct generation *)data)->folder);
	g_free(data);
}

static void add_generation(GPtrArray *list, const char *line, int number, int64_t turn)
{
	struct generation generation = {number, turn,
					number == DEMO_GENERATION
						? path_installed("assets/demo")
						: g_strdup_printf("%s/%d", line, number)};
	g_ptr_array_add(list, g_memdup2(&generation, sizeof generation));
}

static int by_turn(const void *first, const void *second)
{
	const struct generation *a = *(struct generation *const *)first,
				*b = *(struct generation *const *)second;
	return a->turn != b->turn ? (a->turn < b->turn) - (a->turn > b->turn)
				  : b->number - a->number;
}

/* Returns whether each has its turn. Without one, a generation goes by its number. */
static bool list_folders(GPtrArray *list, const char *line)
{
	g_autoptr(GHashTable) turns = g_hash_table_new(NULL, NULL);
	g_autoptr(GDir) entries = g_dir_open(line, 0, NULL);
	for (const char *name, *rest; entries && (name = g_dir_read_name(entries));) {
		int number = number_in(name, &rest);
		if (number >= 0 && turn_in(rest) > 0)
			g_hash_table_insert(turns, GINT_TO_POINTER(number),
					    GINT_TO_POINTER(MIN(turn_in(rest), G_MAXINT)));
		if (number == DEMO_GENERATION ? turn_in(rest) > 0 : number > 0 && !*rest)
			add_generation(list, line, number, number);
	}
	bool in_order = true;
	for (unsigned i = 0; i < list->len; i++) {
		struct generation *generation = list->pdata[i];
		void *turn = g_hash_table_lookup(turns, GINT_TO_POINTER(generation->number));
		generation->turn = turn ? GPOINTER_TO_INT(turn) : generation->turn;
		in_order &= turn != NULL;
	}
	g_ptr_array_sort(list, by_turn);
	return in_order;
}

static bool is_there(const char *line, int number)
{
	g_autofree char *folder = g_strdup_printf("%s/%d", line, number);
	return number == DEMO_GENERATION || g_file_test(folder, G_FILE_TEST_IS_DIR);
}

GPtrArray *store_list(const char *line, struct error *remark)
{
	remark->text[0] = '\0';
	json_auto_t *stamp = read_stamp(line);
	json_int_t format = member_whole(stamp, "format");
	/* One damaged digit must not lock the store. */
	if (format > FORMAT && !json_object_get(stamp, LAYOUT)) {
		error_set(remark, "%s was written by a newer Vitrine", line);
		return NULL;
	}
	GPtrArray *list = g_ptr_array_new_with_free_func(generation_destroy);
	int current, previous;
	if (format == 1 &&
	    json_unpack(stamp, "{si si}", "current", &current, "previous", &previous) == 0 &&
	    current != previous && is_there(line, current) && is_there(line, previous)) {
		add_generation(list, line, current, (int64_t)MAX(current, previous) + 2);
		add_generation(list, line, previous, (int64_t)MAX(current, previous) + 1);
	} else if (!list_folders(list, line) && holds_installs(line)) {
		error_set(remark,
			  "%s/%s was lost, so the wrong one of the installed shows may be playing",
			  line, format == FORMAT ? "N.turn-N" : STAMP);
	}
	g_autofree char *kept = list->len || holds_installs(line) ? NULL : format_1_copy(line);
	if (kept && g_file_test(kept, G_FILE_TEST_IS_DIR))
		g_ptr_array_add(list, g_memdup2(&(struct generation){1, 1, g_steal_pointer(&kept)},
						sizeof(struct generation)));
	return list;
}

static char *read_origin(const char *folder)
{
	g_autofree char *path = g_strconcat(folder, ORIGIN, NULL);
	char *origin = NULL;
	if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
		g_file_get_contents(path, &origin, NULL, NULL);
	return origin;
}

char *store_origin(const struct generation *generation)
{
	return read_origin(generation->folder);
}

bool store_set_origin(const char *folder, const char *origin, struct error *error)
{
	g_autofree char *path = g_strconcat(folder, ORIGIN, NULL), *old = read_origin(folder);
	if (!g_strcmp0(origin, old))
		return true;
	return origin ? text_write(path, origin, strlen(origin), 0644, error)
		      : !unlink(path) || error_set(error, "%s: %m", path);
}

static bool set_turn(const char *line, int number, int64_t turn, struct error *error)
{
	g_autofree char *path = g_strdup_printf("%s/%d.turn-%" G_GINT64_FORMAT, line, number, turn);
	g_autofree char *old = NULL;
	g_autoptr(GDir) entries = g_dir_open(line, 0, NULL);
	for (const char *name, *rest; entries && !old && (name = g_dir_read_name(entries));)
		if (number_in(name, &rest) == number && turn_in(rest) > 0)
			old = g_build_filename(line, name, NULL);
	if (old ? rename(old, path) : mkdir(path, 0755))
		return error_set(error, "%s: %m", path);
	return folder_flush(line, error);
}

void store_sweep(const char *line, int kept, int also_kept)
{
	g_autofree char *leaving = g_build_filename(line, "leaving", NULL);
	folder_remove(leaving);
	/* Folders go first and out of sight, so that none is ever seen in part or without its turn.
	 */
	for (int sidecars = 0; sidecars < 2; sidecars++) {
		g_autoptr(GDir) entries = g_dir_open(line, 0, NULL);
		for (const char *name, *rest; entries && (name = g_dir_read_name(entries));) {
			int number = number_in(name, &rest);
			bool is_generation = number >= 0 && !*rest;
			bool belongs = is_generation || turn_in(rest) ||
				       g_str_equal(rest, ".files") ||
				       g_str_equal(rest, ".checked") || g_str_equal(rest, ORIGIN);
			g_autofree char *path = g_build_filename(line, name, NULL);
			if (is_generation == sidecars || g_str_equal(name, STAMP) ||
			    g_str_equal(name, "lock") ||
			    (number >= 0 && belongs && (number == kept || number == also_kept)))
				continue;
			if (is_generation &&
			    (rename(path, leaving) || !folder_flush(line, &(struct error){0})))
				return;
			folder_remove(is_generation ? leaving : path);
		}
	}
}

static bool move_in(const char *line, const char *from, const char *to, struct error *error)
{
	return (!rename(from, to) || error_set(error, "%s: %m", to)) && folder_flush(line, error);
}

static bool migrate_copy(const char *line, struct error *error)
{
	g_autofree char *old = format_1_copy(line), *new = g_build_filename(line, "1", NULL);
	g_autofree char *old_line = g_path_get_dirname(old), *shelf = g_path_get_dirname(old_line);
	g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func(generation_destroy);
	list_folders(list, line);
	if (list->len == 0 && access(old, F_OK) == 0 &&
	    !(set_turn(line, 1, 1, error) && move_in(line, old, new, error)))
		return false;
	folder_remove(old_line);
	rmdir(shelf);
	return true;
}

bool store_migrate(const char *line, struct error *error)
{
	if (!holds_installs(line))
		return migrate_copy(line, error);
	json_auto_t *stamp = read_stamp(line);
	json_int_t format = member_whole(stamp, "format");
	g_autoptr(GPtrArray) list = store_list(line, error);
	if (!list || (format == FORMAT && !error->text[0]))
		return list != NULL;
	/* What format 1 did not name was a leftover, and would now count. */
	if (format == 1 && list->len == 2 && !error->text[0])
		store_sweep(line, generation_at(list, 0)->number, generation_at(list, 1)->number);
	for (unsigned i = 0; i < list->len; i++) {
		const struct generation *generation = list->pdata[i];
		if (!set_turn(line, generation->number, generation->turn, error))
			return false;
	}
	/* On a full disk, no stamp does as well. */
	g_autofree char *path = g_build_filename(line, STAMP, NULL);
	const char text[] = "{\"format\": 2, \"" LAYOUT "\": true}\n";
	return text_write(path, text, strlen(text), 0644, error) ||
	       ((remove(path) == 0 || errno == ENOENT) && folder_flush(line, error));
}

bool store_promote(const char *line, int number, struct error *error)
{
	g_autoptr(GPtrArray) list = store_list(line, error);
	int64_t turn = list && list->len ? generation_at(list, 0)->turn : 0;
	return list && set_turn(line, number, MAX(turn + 1, number), error);
}

bool store_add(const char *line, const char *folder, GHashTable *manifest, const char *origin,
	       struct error *error)
{
	g_autoptr(GPtrArray) list = store_list(line, error);
	int number = 1;
	for (unsigned i = 0; list && i < list->len; i++)
		number = MAX(number, generation_at(list, i)->number + 1);
	g_autofree char *path = g_strdup_printf("%s/%d", line, number);
	if (!list ||
	    (list->len == 0 && holds_installs(line) &&
	     !store_promote(line, DEMO_GENERATION, error)) ||
	    !manifest_write(manifest, path, error) || !store_set_origin(path, origin, error) ||
	    !store_promote(line, number, error))
		return false;
	return move_in(line, folder, path, error);
}
