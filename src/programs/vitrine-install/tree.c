#include "programs/vitrine-install/tree.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/folder.h"
#include "base/path.h"
#include "store/manifest.h"

struct walk {
	struct tree *tree;
	unsigned flags;
	char *state; /* a show such as the home folder holds the copies themselves */
	struct error *error;
};

static bool add_folder_contents(struct walk *walk, const char *name, int depth);

/* Only a link or a folder needs its real path, which costs a call for each of its parts. */
static bool examine(const struct walk *walk, const char *name, char **real, struct stat *status)
{
	g_autofree char *path = g_build_filename(walk->tree->root, name, NULL);
	if (lstat(path, status) || access(path, R_OK) ||
	    (!S_ISREG(status->st_mode) && (!(*real = realpath(path, NULL)) || stat(*real, status))))
		return error_set(walk->error, "%s: %m", name);
	if (*real && !path_inside(walk->tree->root, *real))
		return error_set(walk->error, "%s: is a link to something outside the show", name);
	if (!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode))
		return error_set(walk->error, "%s: is neither a file nor a folder", name);
	return true;
}

static bool add_entry(struct walk *walk, const char *name, int depth)
{
	g_autofree char *real = NULL;
	struct stat status = {0};
	if (!examine(walk, name, &real, &status)) {
		bool gone = walk->flags & TREE_MAY_SHRINK && !status.st_mode && errno == ENOENT;
		if (!gone && !(walk->flags & TREE_SKIP_STRANGERS))
			return false;
		*walk->error->text = 0;
		return true;
	}
	if (real && !g_strcmp0(real, walk->state))
		return true;
	if (walk->tree->entries->len == MOST_ENTRIES)
		return error_set(walk->error, "a show holds %d files at most", MOST_ENTRIES);
	if (depth > MOST_DEPTH)
		return error_set(walk->error, "%.200s: lies more than %d folders deep", name,
				 MOST_DEPTH);
	bool is_folder = S_ISDIR(status.st_mode);
	g_autofree char *path = g_build_filename(walk->tree->root, name, NULL);
	struct entry entry = {g_strdup(name), is_folder, is_folder ? 0 : status.st_size,
			      identity_from(real ?: path, &status)};
	g_array_append_val(walk->tree->entries, entry);
	walk->tree->bytes += entry.size;
	return !is_folder || add_folder_contents(walk, name, depth + 1);
}

static bool add_folder_contents(struct walk *walk, const char *name, int depth)
{
	g_autofree char *path = g_build_filename(walk->tree->root, name, NULL);
	g_autoptr(GPtrArray) children = folder_list(path, alphasort, walk->error);
	bool listed = children;
	for (unsigned i = 0; listed && i < children->len; i++) {
		g_autofree char *child = g_build_filename(name, children->pdata[i], NULL);
		listed = add_entry(walk, child, depth);
	}
	return listed;
}

/* A file, after each folder on its way, without their other contents. */
static bool add_part(struct walk *walk, const char *name, GHashTable *listed)
{
	for (const char *slash = name; (slash = strchr(slash + 1, '/'));)
		if (g_hash_table_add(listed, g_strndup(name, slash - name)))
			g_array_append_val(walk->tree->entries,
					   ((struct entry){g_strndup(name, slash - name), true}));
	unsigned first = walk->tree->entries->len;
	bool added = g_hash_table_contains(listed, name) || add_entry(walk, name, 0);
	for (unsigned i = first; i < walk->tree->entries->len; i++)
		g_hash_table_add(listed, g_strdup(tree_entry(walk->tree, i)->name));
	return added;
}

static int by_path(const void *first, const void *second)
{
	return strcmp(*(char *const *)first, *(char *const *)second);
}

/* Sorted, so that a folder comes before what it holds. */
static GPtrArray *present_parts(const char *root, const json_t *parts)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	for (size_t i = 0; i < json_array_size(parts); i++) {
		g_autofree char *path =
			g_strcompress(json_string_value(json_array_get(parts, i)) ?: "");
		if (path_inside(root, path) && !g_str_equal(root, path) && !access(path, F_OK))
			g_ptr_array_add(paths, g_steal_pointer(&path));
	}
	g_ptr_array_sort(paths, by_path);
	return paths;
}

bool tree_list(struct tree *tree, const char *path, unsigned flags, struct error *error)
{
	return tree_list_with(tree, path, NULL, flags, error);
}

bool tree_list_with(struct tree *tree, const char *path, const json_t *parts, unsigned flags,
		    struct error *error)
{
	*tree = (struct tree){.entries = g_array_new(false, false, sizeof(struct entry))};
	g_autofree char *state = path_in_state("."), *real_state = realpath(state, NULL);
	struct walk walk = {tree, flags, real_state, error};
	g_autofree char *real = realpath(path, NULL);
	if (!real)
		return error_set(error, "%s: %m", path);
	if (g_file_test(real, G_FILE_TEST_IS_DIR)) {
		tree->root = g_steal_pointer(&real);
		return add_folder_contents(&walk, "", 0);
	}
	tree->root = g_path_get_dirname(real);
	size_t top = strrchr(real, '/') + 1 - real;
	g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	g_autoptr(GPtrArray) paths = present_parts(tree->root, parts);
	bool whole = add_part(&walk, real + top, listed);
	for (unsigned i = 0; whole && i < paths->len; i++)
		whole = add_part(&walk, (char *)paths->pdata[i] + top, listed);
	return whole;
}

void tree_finish(struct tree *tree)
{
	if (!tree->entries)
		return;
	for (unsigned i = 0; i < tree->entries->len; i++)
		g_free(tree_entry(tree, i)->name);
	g_array_unref(tree->entries);
	g_free(tree->root);
}

static int open_in(const char *folder, const char *name, int flags)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	return open(path, flags | O_CLOEXEC | O_NONBLOCK, 0644);
}

int tree_open(const struct tree *tree, const struct entry *entry, struct error *error)
{
	int file = open_in(tree->root, entry->name, O_RDONLY);
	if (file < 0)
		error_set(error, "%s: %m", entry->name);
	return file;
}

GHashTable *tree_manifest(const struct tree *tree, struct error *error)
{
	g_autoptr(GHashTable) manifest = manifest_create();
	for (unsigned i = 0; i < tree->entries->len; i++)
		if (!tree_entry(tree, i)->is_folder &&
		    !manifest_add(manifest, tree->root, tree_entry(tree, i)->name, error))
			return NULL;
	return g_steal_pointer(&manifest);
}

bool tree_copy_entry(struct job *job, const struct tree *tree, const struct entry *entry,
		     const char *folder)
{
	if (entry->is_folder)
		return folder_add_folder(folder, entry->name, &job->error);
	auto_close int from = tree_open(tree, entry, &job->error);
	auto_close int to = from < 0 ? -1 : folder_add_file(folder, entry->name, &job->error);
	if (to < 0)
		return false;
	static char bytes[COPY_BYTES];
	for (ssize_t size; (size = read(from, bytes, sizeof bytes));) {
		if (size < 0)
			return error_set(&job->error, "%s: %m", entry->name);
		if (!job_write(job, to, entry->name, bytes, size))
			return false;
	}
	return true;
}

bool folder_add_folder(const char *folder, const char *name, struct error *error)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	return !g_mkdir_with_parents(path, 0755) || error_set(error, "cannot store %s: %m", name);
}

int folder_add_file(const char *folder, const char *name, struct error *error)
{
	g_autofree char *parent = g_path_get_dirname(name);
	if (!folder_add_folder(folder, parent, error))
		return -1;
	int file = open_in(folder, name, O_WRONLY | O_CREAT | O_EXCL);
	if (file < 0 && errno == EEXIST)
		error_set(error, "%s: is there twice", name);
	else if (file < 0)
		error_set(error, "cannot store %s: %m", name);
	return file;
}
