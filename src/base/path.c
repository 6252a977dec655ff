#include "base/path.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"

enum { KEPT_LISTINGS = 16 };

bool path_inside(const char *folder, const char *path)
{
	size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
	return strncmp(folder, path, length) == 0 && (path[length] == '/' || !path[length]);
}

bool path_is_shared(const char *name, const char *folder, const char *copy)
{
	g_autofree char *copys_folder =
		path_is_ini(copy) ? g_path_get_dirname(copy) : g_strdup(copy);
	g_autofree char *path = g_build_filename(folder, name, NULL);
	g_autofree char *other = g_build_filename(copys_folder, name, NULL);
	struct stat a, b;
	return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_ino == b.st_ino &&
	       a.st_dev == b.st_dev;
}

bool path_is_litter(const char *name)
{
	static const char *const names[] = {
		"Thumbs.db",         "ehthumbs.db",  "desktop.ini",
		"__MACOSX",          "$RECYCLE.BIN", "System Volume Information",
		"lost+found",        "Icon\r",       "@eaDir",
		"#recycle",          "#snapshot",    "@Recycle",
		"@Recently-Snapshot"};
	for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
		if (g_ascii_strcasecmp(name, names[i]) == 0)
			return true;
	return name[0] == '.' || g_str_has_prefix(name, "~$") || g_str_has_suffix(name, "~");
}

bool path_may_hold_passwords(const char *path)
{
	const char *slash = strrchr(path, '/');
	return !g_ascii_strncasecmp(slash ? slash + 1 : path, "unit.ini", strlen("unit.ini"));
}

bool path_has_extension(const char *path, const char *extensions)
{
	const char *dot = strrchr(path, '.');
	size_t wanted = dot ? strlen(dot + 1) : 0;
	for (const char *word = extensions; wanted && *word; word += strspn(word, " ")) {
		size_t length = strcspn(word, " ");
		if (length == wanted && g_ascii_strncasecmp(word, dot + 1, length) == 0)
			return true;
		word += length;
	}
	return false;
}

char *path_stem(const char *path)
{
	const char *dot = strrchr(path, '.');
	return g_strndup(path, dot && !strchr(dot, '/') ? (size_t)(dot - path) : strlen(path));
}

bool path_is_ini(const char *path)
{
	const char *slash = strrchr(path, '/');
	return path_has_extension(path, "ini") ||
	       g_ascii_strcasecmp(slash ? slash + 1 : path, "show.ini.txt") == 0;
}

/* Notepad adds ".txt", and a user who cannot see extensions types ".ini" again. */
int path_ini_rank(const char *name)
{
	static const char *const names[] = {"show.ini.ini", "show.ini.txt", "show.ini"};
	int rank = G_N_ELEMENTS(names);
	while (rank > 0 && g_ascii_strcasecmp(name, names[rank - 1]) != 0)
		rank--;
	return rank;
}

char *path_find_ini(const char *folder)
{
	g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
	char *best = NULL;
	for (const char *name; listing && (name = g_dir_read_name(listing));) {
		if (path_ini_rank(name) > path_ini_rank(best ?: "")) {
			g_free(best);
			best = g_strdup(name);
		}
	}
	return best;
}

/* A directory's names by their folded form; an empty name where two share it. */
static GHashTable *list_folded(const char *directory)
{
	GHashTable *names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_autoptr(GDir) entries = g_dir_open(directory, 0, NULL);
	for (const char *entry; entries && (entry = g_dir_read_name(entries));) {
		char *folded = text_fold(entry);
		g_hash_table_insert(names, folded,
				    g_strdup(g_hash_table_contains(names, folded) ? "" : entry));
	}
	return names;
}

static char *path_if_there(const char *directory, const char *name)
{
	g_autofree char *path = name && *name ? g_build_filename(directory, name, NULL) : NULL;
	return path && access(path, F_OK) == 0 ? g_steal_pointer(&path) : NULL;
}

static void explain_miss(GHashTable *names, const char *name, const char *folded,
			 const char *written, struct error *error)
{
	if (g_strcmp0(g_hash_table_lookup(names, folded), "") == 0) {
		error_set(error,
			  "\"%s\" could be two files, whose names differ only in letter case",
			  written);
		return;
	}
	if (g_hash_table_contains(names, folded)) {
		error_set(error, "\"%s\" is a link that leads nowhere, or cannot be reached",
			  written);
		return;
	}
	struct suggestion suggestion = {.word = name};
	GHashTableIter each;
	g_hash_table_iter_init(&each, names);
	for (void *entry; g_hash_table_iter_next(&each, NULL, &entry);)
		if (*(char *)entry && !path_is_litter(entry))
			suggestion_offer(&suggestion, entry);
	error_set(error, "no file \"%s\"", written);
	suggestion_append(&suggestion, error);
}

/* The entry of `directory` that `name` means. Listings are kept, so that thousands of names in the
 * wrong case do not each read the directory; one that has no true answer is read again. */
static char *find_entry(const char *directory, const char *name, const char *written,
			struct error *error)
{
	static GHashTable *listings;
	static GMutex lock;
	char *path = path_if_there(directory, name);
	if (path)
		return path;

	g_autoptr(GMutexLocker) held = g_mutex_locker_new(&lock);
	g_autofree char *folded = text_fold(name);
	if (!listings)
		listings = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
						 (GDestroyNotify)g_hash_table_unref);
	GHashTable *names = g_hash_table_lookup(listings, directory);
	if (names && (path = path_if_there(directory, g_hash_table_lookup(names, folded))))
		return path;
	if (g_hash_table_size(listings) == KEPT_LISTINGS)
		g_hash_table_remove_all(listings);
	names = list_folded(directory);
	g_hash_table_insert(listings, g_strdup(directory), names);
	if (!(path = path_if_there(directory, g_hash_table_lookup(names, folded))))
		explain_miss(names, name, folded, written, error);
	return path;
}

static char *refuse_outside(const char *written, struct error *error)
{
	error_set(error, "\"%s\" is outside the show's folder; copy it in and give its name there",
		  written);
	return NULL;
}

static struct {
	GMutex lock;
	GHashTable *_Atomic sought;
} trace;

void path_trace(GHashTable *sought)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&trace.lock);
	trace.sought = sought;
}

static void note_sought(const GString *way)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&trace.lock);
	if (trace.sought)
		g_hash_table_add(trace.sought, g_canonicalize_filename(way->str, "/"));
}

static char *resolve(const char *folder, const char *directory, const char *written,
		     bool may_be_folder, struct error *error)
{
	/* A backslash parts folders, unless it is in a file's very name. */
	g_autofree char *literal = strchr(written, '\\') ? path_if_there(directory, written) : NULL;
	if (!literal && g_ascii_isalpha(written[0]) && written[1] == ':' &&
	    strspn(written + 2, "/\\"))
		return refuse_outside(written, error);
	bool rooted = written[0] == '/' || (written[0] == '\\' && !literal);
	g_autofree char *path = g_strdup(rooted ? folder : directory);
	g_autoptr(GString) way = trace.sought ? g_string_new(path) : NULL;
	g_auto(GStrv) parts = g_strsplit_set(written, literal ? "/" : "/\\", -1);
	for (char **part = parts; *part; part++) {
		if (!**part)
			continue;
		g_autofree char *entry = find_entry(path, *part, written, error);
		if (way)
			g_string_append_printf(way, "/%s", entry ? strrchr(entry, '/') + 1 : *part);
		if (way && !entry)
			note_sought(way);
		if (!entry)
			return rooted && access(written, F_OK) == 0 ? refuse_outside(written, error)
								    : NULL;
		g_free(path);
		if (!(path = realpath(entry, NULL))) {
			error_set(error, "\"%s\": %m", written);
			return NULL;
		}
		if (!path_inside(folder, path))
			return refuse_outside(written, error);
	}
	if (!may_be_folder && !g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
		error_set(error, "\"%s\" is not a file", written);
		return NULL;
	}
	if (way)
		note_sought(way);
	return g_steal_pointer(&path);
}

char *path_resolve_either(const char *folder, const char *directory, const char *written,
			  struct error *error)
{
	return resolve(folder, directory, written, true, error);
}

char *path_resolve(const char *folder, const char *directory, const char *written,
		   struct error *error)
{
	return resolve(folder, directory, written, false, error);
}

char *path_installed(const char *name)
{
	g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
	g_autofree char *directory = g_path_get_dirname(program ? program : ".");
	return g_build_filename(directory, name, NULL);
}

static char *top_of(const char *service_variable, const char *user_directory)
{
	const char *service = g_getenv(service_variable);
	return service && *service ? g_strndup(service, strcspn(service, ":"))
				   : g_build_filename(user_directory, "vitrine", NULL);
}

static char *path_in(const char *service_variable, const char *user_directory, const char *name)
{
	g_autofree char *top = top_of(service_variable, user_directory);
	g_mkdir_with_parents(top, 0700);
	return g_build_filename(top, name, NULL);
}

char *path_in_cache(const char *name)
{
	return path_in("CACHE_DIRECTORY", g_get_user_cache_dir(), name);
}

char *path_in_state(const char *name)
{
	return path_in("STATE_DIRECTORY", g_get_user_state_dir(), name);
}

bool path_is_in_state(const char *path)
{
	static char *state; /* sought until it is there */
	if (!g_atomic_pointer_get(&state)) {
		g_autofree char *top = top_of("STATE_DIRECTORY", g_get_user_state_dir());
		char *real = realpath(top, NULL);
		if (!real)
			return false;
		if (!g_atomic_pointer_compare_and_exchange(&state, NULL, real))
			free(real);
	}
	return path_inside(g_atomic_pointer_get(&state), path);
}
