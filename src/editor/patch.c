#include "editor/patch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "control/lines.h"
#include "editor/versions.h"
#include "store/store.h"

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
	char *root, *ready; /* the second is hidden, so no player or install takes it in */
	enum keeping keeping;
	struct error *error;
};

static char *ready_path(const struct application *work, const char *name)
{
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, name, -1);
	return g_build_filename(work->ready, sum, NULL);
}

/* A link on the way may lead out of the folder. */
static bool stays_inside(const char *root, const char *path)
{
	g_autofree char *parent = g_path_get_dirname(path), *real = realpath(parent, NULL);
	return real ? path_inside(root, real) : stays_inside(root, parent);
}

static bool make_ready(const struct application *work, const char *name, const json_t *version)
{
	g_autofree char *path = g_build_filename(work->root, name, NULL);
	if (!stays_inside(work->root, path))
		return error_set(work->error,
				 "%s: lies behind a link to something outside the show", name);
	if (json_is_null(version))
		return true;
	g_autofree char *from = versions_path(work->versions, version);
	g_autofree char *ready = ready_path(work, name);
	if (!file_duplicate(from, ready, work->keeping == OUR_FOLDER, work->error))
		return false;
	/* As the file that it replaces, or else as the folder: our own umask is for secrets. */
	struct stat old;
	if (work->keeping == USERS_FOLDER && (!stat(path, &old) || !stat(work->root, &old)))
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
	if (work->keeping == OUR_FOLDER)
		return true;
	auto_close int folder = open(work->root, O_RDONLY | O_CLOEXEC);
	return !syncfs(folder) || error_set(work->error, "cannot write in %s: %m", work->root);
}

bool patch_apply(json_t *patch, enum side side, const char *versions, const char *folder,
		 enum keeping keeping, struct error *error)
{
	g_autofree char *root = realpath(folder, NULL);
	g_autofree char *ready = root ? g_build_filename(root, ".vitrine-arriving", NULL) : NULL;
	if (!ready || g_mkdir_with_parents(ready, 0700))
		return error_set(error, "cannot write in %s: %m", folder);
	const struct application work = {patch, side, versions, root, ready, keeping, error};
	bool applied = for_each_file(&work, make_ready) && flush(&work) &&
		       for_each_file(&work, take_away) && for_each_file(&work, put_in_place) &&
		       flush(&work);
	folder_remove(ready);
	return applied;
}
