#include "editor/patch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/folder.h"
#include "base/path.h"
#include "editor/listing.h"
#include "editor/versions.h"

json_t *patch_side(const json_t *patch, const char *path, enum side side)
{
	return json_array_get(json_object_get(patch, path), side);
}

void patch_note(json_t *patch, const char *path, json_t *before, json_t *after)
{
	before = patch_side(patch, path, BEFORE) ?: before;
	if (json_equal(before, after))
		json_object_del(patch, path);
	else
		json_object_set_new(patch, path, json_pack("[OO]", before, after));
}

void patch_fold(json_t *patch, json_t *later)
{
	const char *path;
	json_t *sides;
	json_object_foreach (later, path, sides)
		patch_note(patch, path, json_array_get(sides, BEFORE),
			   json_array_get(sides, AFTER));
}

json_t *patch_reverse(json_t *patch)
{
	json_t *reverse = json_object(), *sides;
	const char *path;
	json_object_foreach (patch, path, sides)
		patch_note(reverse, path, json_array_get(sides, AFTER),
			   json_array_get(sides, BEFORE));
	return reverse;
}

void patch_list_versions(json_t *patch, json_t *names)
{
	const char *path;
	json_t *sides;
	json_object_foreach (patch, path, sides)
		for (enum side side = BEFORE; side <= AFTER; side++)
			if (json_is_string(json_array_get(sides, side)))
				json_object_set_new(names,
						    json_string_value(json_array_get(sides, side)),
						    json_true());
}

struct application {
	json_t *patch;
	enum side side;
	const char *versions;
	char *root, *ready;    /* the second is hidden, so no player or install takes it in */
	const json_t *listing; /* of a user's folder; NULL for our own */
	struct error *error;
};

static char *ready_path(const struct application *work, const char *name)
{
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, name, -1);
	return g_build_filename(work->ready, sum, NULL);
}

/* The real path of the nearest folder above it that exists. */
static char *find_holder(const char *path)
{
	g_autofree char *parent = g_path_get_dirname(path);
	return g_file_test(parent, G_FILE_TEST_IS_DIR) ? realpath(parent, NULL)
						       : find_holder(parent);
}

/* Whatever would stop the renaming must be found before half of it is done. */
static bool can_replace(const struct application *work, const char *name, const char *path)
{
	g_autofree char *holder = find_holder(path);
	struct stat top, inner;
	if (!holder || stat(work->root, &top) || stat(holder, &inner) || access(holder, W_OK))
		return error_set(work->error, "cannot write %s: %m", name);
	if (!path_inside(work->root, holder))
		return error_set(work->error,
				 "%s: lies behind a link to something outside the show", name);
	return top.st_dev == inner.st_dev ||
	       error_set(work->error, "%s: lies on another disk than the rest of the show", name);
}

static bool make_ready(const struct application *work, const char *name, const json_t *version)
{
	g_autofree char *path = g_build_filename(work->root, name, NULL);
	if (work->listing && !can_replace(work, name, path))
		return false;
	if (json_is_null(version))
		return true;
	g_autofree char *from = versions_path(work->versions, version);
	g_autofree char *ready = ready_path(work, name);
	if (!file_duplicate(from, ready, !work->listing, work->error))
		return false;
	/* As the file that it replaces, or else as the folder: our own umask is for secrets. */
	struct stat old;
	if (work->listing && (!stat(path, &old) || !stat(work->root, &old)))
		chmod(ready, old.st_mode & (S_ISDIR(old.st_mode) ? 0666 : 0777));
	return true;
}

static bool take_away(const struct application *work, const char *name, const json_t *version)
{
	g_autofree char *path = g_build_filename(work->root, name, NULL);
	if (!json_is_null(version))
		return true;
	if (unlink(path) && errno != ENOENT && errno != ENOTDIR && errno != EISDIR)
		return error_set(work->error, "cannot remove %s: %m", name);
	/* And the folders that it leaves empty. */
	for (char *slash; (slash = strrchr(path, '/')) > path + strlen(work->root);) {
		*slash = '\0';
		if (rmdir(path))
			break;
	}
	return true;
}

/* Each as open as the one that holds it. */
static bool make_folders(const char *path)
{
	g_autofree char *parent = g_path_get_dirname(path);
	struct stat above;
	if (!access(path, F_OK))
		return true;
	if (!make_folders(parent) || stat(parent, &above) || mkdir(path, 0700))
		return false;
	chmod(path, above.st_mode);
	return true;
}

static bool put_in_place(const struct application *work, const char *name, const json_t *version)
{
	g_autofree char *path = g_build_filename(work->root, name, NULL);
	g_autofree char *parent = g_path_get_dirname(path), *ready = ready_path(work, name);
	return json_is_null(version) || (make_folders(parent) && !rename(ready, path)) ||
	       error_set(work->error, "cannot write %s: %m", name);
}

static bool for_each_file(const struct application *work,
			  bool (*act)(const struct application *, const char *, const json_t *))
{
	const char *name;
	json_t *sides;
	json_object_foreach (work->patch, name, sides)
		if (!act(work, name, json_array_get(sides, work->side)))
			return false;
	return true;
}

static bool flush(const struct application *work)
{
	if (!work->listing)
		return true;
	auto_close int folder = open(work->root, O_RDONLY | O_CLOEXEC);
	return !syncfs(folder) || error_set(work->error, "cannot write in %s: %m", work->root);
}

/* Copying a clip may have taken minutes. */
static bool is_untouched(const struct application *work)
{
	if (!work->listing)
		return true;
	json_auto_t *now = listing_read(work->root, NULL, work->error);
	return now && (json_equal(now, work->listing) ||
		       error_set(work->error, "the folder has just been changed from elsewhere"));
}

static bool apply(struct application work, const char *folder)
{
	g_autofree char *root = work.root = realpath(folder, NULL);
	g_autofree char *ready = work.ready =
		root ? g_build_filename(root, ".vitrine-arriving", NULL) : NULL;
	if (!ready || g_mkdir_with_parents(ready, 0700))
		return error_set(work.error, "cannot write in %s: %m", folder);
	bool applied = for_each_file(&work, make_ready) && flush(&work) && is_untouched(&work) &&
		       for_each_file(&work, take_away) && for_each_file(&work, put_in_place) &&
		       flush(&work);
	folder_remove(ready);
	return applied;
}

bool patch_apply(json_t *patch, enum side side, const char *versions, const char *folder,
		 struct error *error)
{
	return apply((struct application){patch, side, versions, .error = error}, folder);
}

bool patch_publish(json_t *patch, const char *versions, const char *folder, const json_t *listing,
		   struct error *error)
{
	return apply((struct application){patch, AFTER, versions, .listing = listing, error},
		     folder);
}
