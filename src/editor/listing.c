#include "editor/listing.h"

#include <stdlib.h>
#include <sys/stat.h>

#include "base/folder.h"
#include "base/member.h"
#include "base/path.h"
#include "store/manifest.h"

struct walk {
	char *root, *state;
	json_t *listing;
	struct error *error;
};

static bool add(const struct walk *walk, const char *name, int depth);

static bool add_contents(const struct walk *walk, const char *name, const char *path, int depth)
{
	g_autoptr(GPtrArray) children = folder_list(path, versionsort, walk->error);
	bool listed = children;
	for (unsigned i = 0; listed && i < children->len; i++) {
		g_autofree char *child = g_build_filename(name, children->pdata[i], NULL);
		listed = add(walk, child, depth + 1);
	}
	return listed;
}

/* What the player would not read either, such as a link that leads outside, is passed over. */
static bool add(const struct walk *walk, const char *name, int depth)
{
	g_autofree char *path = g_build_filename(walk->root, name, NULL), *real = NULL;
	struct stat file;
	if (lstat(path, &file) ||
	    (!S_ISREG(file.st_mode) &&
	     (!(real = realpath(path, NULL)) || !path_inside(walk->root, real) ||
	      !g_strcmp0(real, walk->state) || stat(real, &file))))
		return true;
	if (!g_utf8_validate(name, -1, NULL))
		return error_set(walk->error, "%s: its name is not UTF-8; rename it", name);
	if (depth > MOST_DEPTH || json_object_size(walk->listing) == MOST_ENTRIES)
		return error_set(walk->error,
				 "%.200s: a show holds %d files at most, %d folders deep", name,
				 MOST_ENTRIES, MOST_DEPTH);
	if (S_ISDIR(file.st_mode))
		return add_contents(walk, name, path, depth);
	/* A log that grows beside the show would be a conflict that nobody could settle. */
	if (S_ISREG(file.st_mode) && path_has_extension(name, "log out"))
		return !json_object_set_new(walk->listing, name, json_string("log"));
	/* No inode, which a FAT stick forgets, and no ctime, which a new link changes. */
	if (S_ISREG(file.st_mode))
		json_object_set_new(walk->listing, name,
				    json_sprintf("%jd %jd.%09ld", (intmax_t)file.st_size,
						 (intmax_t)file.st_mtim.tv_sec,
						 file.st_mtim.tv_nsec));
	return true;
}

json_t *listing_read(const char *folder, const json_t *only, struct error *error)
{
	g_autofree char *root = realpath(folder, NULL);
	if (!root) {
		error_set(error, "%s: %m", folder);
		return NULL;
	}
	g_autofree char *state = path_in_state("."), *real_state = realpath(state, NULL);
	json_auto_t *listing = json_object();
	const struct walk walk = {root, real_state, listing, error};
	bool listed = only || add_contents(&walk, "", root, -1);
	for (size_t i = 0; listed && i < json_array_size(only); i++)
		listed = add(&walk, json_string_value(json_array_get(only, i)), 0);
	return listed ? json_incref(listing) : NULL;
}

json_t *listing_of_installed(const char *folder)
{
	g_autoptr(GHashTable) manifest = manifest_read(folder);
	if (!manifest)
		return NULL;
	json_auto_t *listing = json_object();
	GHashTableIter each;
	g_hash_table_iter_init(&each, manifest);
	for (void *name, *entry; g_hash_table_iter_next(&each, &name, &entry);)
		if (json_object_set_new(listing, name,
					json_string(((struct manifest_entry *)entry)->sum)))
			return NULL;
	return json_incref(listing);
}

json_int_t listing_size(const json_t *listing, const char *folder, const char *name)
{
	const char *stamp = member_text_or_null(listing, name);
	if (g_ascii_isdigit(*stamp))
		return g_ascii_strtoll(stamp, NULL, 10);
	g_autofree char *path = g_build_filename(folder, name, NULL);
	struct stat file;
	return stat(path, &file) ? 0 : file.st_size;
}

json_t *listing_compare(json_t *a, json_t *b)
{
	json_t *differing = json_object(), *stamp;
	const char *path;
	json_object_foreach (a, path, stamp)
		if (!json_equal(stamp, json_object_get(b, path)))
			json_object_set_new(differing, path, json_true());
	json_object_foreach (b, path, stamp)
		if (!json_object_get(a, path))
			json_object_set_new(differing, path, json_true());
	return differing;
}
