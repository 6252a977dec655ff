#include "scenes/site/wiki.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "base/path.h"
#include "base/text.h"

enum { MOST_FILES = 200000 };

/* Of one show, for all of its pages: from a folded name to the paths that end in it. */
static struct {
	GMutex lock;
	char *folder;
	GHashTable *paths;
} kept;

static void list_folders(const char *folder)
{
	g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
	g_clear_pointer(&kept.paths, g_hash_table_unref);
	g_free(kept.folder);
	kept.folder = g_strdup(folder);
	kept.paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					   (GDestroyNotify)g_ptr_array_unref);
	g_ptr_array_add(folders, g_strdup(folder));
	for (unsigned i = 0, count = 0; i < folders->len; i++) {
		g_autoptr(GDir) entries = g_dir_open(folders->pdata[i], 0, NULL);
		for (const char *name;
		     entries && count++ < MOST_FILES && (name = g_dir_read_name(entries));) {
			if (path_is_litter(name))
				continue;
			char *path = g_build_filename(folders->pdata[i], name, NULL);
			if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
			    !g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
				g_ptr_array_add(folders, path);
				continue;
			}
			g_autofree char *folded = text_fold(name);
			GPtrArray *paths = g_hash_table_lookup(kept.paths, folded);
			if (!paths)
				g_hash_table_insert(kept.paths, g_steal_pointer(&folded),
						    paths = g_ptr_array_new_with_free_func(g_free));
			g_ptr_array_add(paths, path);
		}
	}
}

static bool comes_before(const char *path, const char *other)
{
	return strlen(path) != strlen(other) ? strlen(path) < strlen(other)
					     : strcmp(path, other) < 0;
}

static const char *look_up(const char *directory, const char *name, const char *ending)
{
	g_autofree char *whole = g_strconcat(*name == '/' ? "" : "/", name, ending, NULL),
			*tail = text_fold(whole);
	const GPtrArray *paths = g_hash_table_lookup(kept.paths, strrchr(tail, '/') + 1);
	const char *best = NULL;
	for (unsigned i = 0; paths && i < paths->len; i++) {
		const char *path = paths->pdata[i];
		g_autofree char *folded = text_fold(path), *own = g_path_get_dirname(path);
		if (!g_str_has_suffix(folded, tail) || access(path, F_OK) < 0)
			continue;
		if (g_str_equal(own, directory))
			return path;
		if (!best || comes_before(path, best))
			best = path;
	}
	return best;
}

char *wiki_find(const char *folder, const char *directory, const char *name, bool *listed)
{
	g_autoptr(GMutexLocker) held = g_mutex_locker_new(&kept.lock);
	for (;; *listed = true) {
		bool known = g_strcmp0(kept.folder, folder) == 0;
		const char *path =
			known ? look_up(directory, name, ".md") ?: look_up(directory, name, "")
			      : NULL;
		if (path || (known && *listed))
			return path ? g_build_filename("/", path + strlen(folder), NULL) : NULL;
		list_folders(folder);
	}
}
