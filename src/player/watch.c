#include "player/watch.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdlib.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alarm.h"
#include "base/error.h"
#include "base/path.h"
#include "media/shader/lone.h"

#define QUIET (250 * MILLISECOND)
enum { DEEPEST = 32, MOST_FOLDERS = 100000 };

#define NAMES \
	(IN_CREATE | IN_DELETE | IN_MOVED_FROM | IN_MOVED_TO | IN_DELETE_SELF | IN_MOVE_SELF | \
	 IN_ONLYDIR)
#define CONTENTS (IN_MODIFY | IN_CLOSE_WRITE | IN_ATTRIB)

/* The descriptor is our own, not sd-event's. That never narrows the kernel's mask for a folder, and
 * Debian 12's loops for ever on an event which none of its present sources asked for. */
struct watch {
	char *path;
	void (*changed)(void *);
	bool (*is_used)(void *, const char *folder, const char *name);
	void *data;
	int inotify;
	GHashTable *folders; /* by watch descriptor */
	sd_event_source *events, *quiet, *mounts;
	json_t *parts; /* a set, or NULL */
	struct stat watched;
	struct error problem;
};

struct folder {
	char *path;
	uint32_t changes;
	bool whole;
	GPtrArray *names; /* those that matter, unless the whole does */
};

static void folder_destroy(void *data)
{
	g_ptr_array_unref(((struct folder *)data)->names);
	g_free(((struct folder *)data)->path);
	g_free(data);
}

static void watch_trigger(struct watch *watch)
{
	alarm_set(watch->quiet, clock_now() + QUIET);
}

/* Logs, notes and recordings kept beside a show must not restart it, unless it shows them. */
static bool matters(const struct watch *watch, const struct folder *folder, const char *name)
{
	bool triggered = sd_event_source_get_enabled(watch->quiet, NULL) > 0;
	return !path_is_litter(name) &&
	       (path_is_ini(name) || !path_has_extension(name, "log txt out sock swp") ||
		watch->is_used(watch->data, triggered ? NULL : folder->path, name));
}

static bool concerns_show(const struct watch *watch, const struct inotify_event *event)
{
	const struct folder *folder =
		g_hash_table_lookup(watch->folders, GINT_TO_POINTER(event->wd));
	if (!folder)
		return event->mask & IN_Q_OVERFLOW;
	return !event->len || (folder->whole && matters(watch, folder, event->name)) ||
	       g_ptr_array_find_with_equal_func(folder->names, event->name, g_str_equal, NULL);
}

static void read_events(struct watch *watch)
{
	_Alignas(struct inotify_event) char bytes[16384];
	ssize_t size = read(watch->inotify, bytes, sizeof bytes);
	for (ssize_t at = 0; at < size;) {
		const struct inotify_event *event = (void *)(bytes + at);
		if (concerns_show(watch, event))
			watch_trigger(watch);
		at += (ssize_t)sizeof *event + event->len;
	}
}

static int on_events(sd_event_source *source G_GNUC_UNUSED, int fd G_GNUC_UNUSED,
		     uint32_t events G_GNUC_UNUSED, void *watch)
{
	read_events(watch);
	return 0;
}

/* `only` is the one name in it that matters, or NULL for all. */
static bool add_folder(struct watch *watch, const char *path, const char *only, uint32_t changes)
{
	int number = inotify_add_watch(watch->inotify, path, changes | IN_MASK_ADD);
	if (number < 0) {
		if (errno != ENOENT && errno != ENOTDIR && !only)
			error_set(&watch->problem, "changes to %s will go unnoticed: %s", path,
				  errno == ENOSPC ? "the system can watch no more folders"
						  : g_strerror(errno));
		return false;
	}
	struct folder *folder = g_hash_table_lookup(watch->folders, GINT_TO_POINTER(number));
	if (!folder) {
		folder = g_new0(struct folder, 1);
		folder->path = g_strdup(path);
		folder->names = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_insert(watch->folders, GINT_TO_POINTER(number), folder);
	}
	folder->whole |= !only;
	if (only)
		g_ptr_array_add(folder->names, g_strdup(only));
	/* Less whatever was wanted of it before this round. */
	inotify_add_watch(watch->inotify, path, folder->changes |= changes);
	return true;
}

static void add_tree(struct watch *watch, const char *path, int depth)
{
	if (depth > DEEPEST || g_hash_table_size(watch->folders) >= MOST_FOLDERS) {
		error_set(&watch->problem,
			  "changes to %.300s will go unnoticed: the limits are %d folders, %d deep",
			  path, MOST_FOLDERS, DEEPEST);
		return;
	}
	if (!add_folder(watch, path, NULL, NAMES | CONTENTS))
		return;
	DIR *entries = opendir(path);
	if (!entries)
		return;
	for (const struct dirent *entry; (entry = readdir(entries));) {
		if ((entry->d_type != DT_DIR && entry->d_type != DT_UNKNOWN) ||
		    path_is_litter(entry->d_name))
			continue;
		g_autofree char *child = g_build_filename(path, entry->d_name, NULL);
		add_tree(watch, child, depth + 1);
	}
	closedir(entries);
}

/* The nearest folder above it that exists, for the name that leads to it. */
static void add_parent(struct watch *watch, const char *path)
{
	g_autofree char *parent = g_path_get_dirname(path), *name = g_path_get_basename(path);
	uint32_t changes = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? NAMES | CONTENTS : NAMES;
	if (!add_folder(watch, parent, name, changes) && !g_str_equal(parent, path))
		add_parent(watch, parent);
}

/* The way to the show: a folder on it may be renamed, and a link may be pointed elsewhere. */
static void add_way(struct watch *watch, const char *path)
{
	g_autofree char *parent = g_path_get_dirname(path), *link = g_file_read_link(path, NULL);
	if (g_str_equal(parent, path))
		return;
	if (link) {
		g_autofree char *target = g_canonicalize_filename(link, parent);
		add_parent(watch, path);
		add_parent(watch, target);
	}
	add_folder(watch, parent, "", IN_MOVE_SELF);
	add_way(watch, parent);
}

static struct stat identify(const char *path)
{
	struct stat status;
	return stat(path, &status) == 0 ? status : (struct stat){0};
}

/* A drive that is mounted over the show's place raises no inotify event. */
static int on_mounts(sd_event_source *source G_GNUC_UNUSED, int fd G_GNUC_UNUSED,
		     uint32_t events G_GNUC_UNUSED, void *data)
{
	struct watch *watch = data;
	struct stat now = identify(watch->path);
	if (now.st_dev != watch->watched.st_dev || now.st_ino != watch->watched.st_ino)
		watch_trigger(watch);
	return 0;
}

static void add_show(struct watch *watch)
{
	add_way(watch, watch->path);
	g_autofree char *real = realpath(watch->path, NULL);
	/* A folder reports its own going, and its neighbours' comings and goings need wake nobody.
	 */
	if (!real) {
		add_parent(watch, watch->path);
		return;
	}
	if (!g_file_test(real, G_FILE_TEST_IS_DIR)) {
		g_autoptr(GPtrArray) parts = lone_list_parts(real);
		add_parent(watch, real);
		for (unsigned i = 0; i < parts->len; i++)
			add_parent(watch, parts->pdata[i]);
		const char *escaped;
		json_t *unused;
		json_object_foreach (watch->parts, escaped, unused) {
			g_autofree char *part = g_strcompress(escaped);
			add_parent(watch, part);
			add_tree(watch, part, 0);
		}
	}
	g_autofree char *folder = g_path_get_dirname(real);
	add_tree(watch, path_is_ini(real) ? folder : real, 0);
}

static void watch_afresh(struct watch *watch)
{
	g_autoptr(GHashTable) old = watch->folders;
	watch->folders = g_hash_table_new_full(NULL, NULL, NULL, folder_destroy);
	watch->watched = identify(watch->path);
	watch->problem.text[0] = '\0';
	add_show(watch);
	GHashTableIter each;
	g_hash_table_iter_init(&each, old);
	for (void *number; g_hash_table_iter_next(&each, &number, NULL);)
		if (!g_hash_table_contains(watch->folders, number))
			inotify_rm_watch(watch->inotify, GPOINTER_TO_INT(number));
}

static int on_quiet(sd_event_source *source G_GNUC_UNUSED, uint64_t usec G_GNUC_UNUSED, void *data)
{
	struct watch *watch = data;
	watch_afresh(watch);
	watch->changed(watch->data);
	return 0;
}

struct watch *watch_create(sd_event *loop, void (*changed)(void *),
			   bool (*is_used)(void *, const char *folder, const char *name),
			   void *data)
{
	struct watch *watch = g_new(struct watch, 1);
	*watch = (struct watch){NULL,
				changed,
				is_used,
				data,
				inotify_init1(IN_CLOEXEC | IN_NONBLOCK),
				g_hash_table_new(NULL, NULL)};
	if (sd_event_add_io(loop, &watch->events, watch->inotify, EPOLLIN, on_events, watch) >= 0)
		sd_event_source_set_io_fd_own(watch->events, true);
	watch->quiet = alarm_create(loop, on_quiet, watch);
	int mounts = open("/proc/self/mountinfo", O_RDONLY | O_CLOEXEC);
	if (sd_event_add_io(loop, &watch->mounts, mounts, EPOLLPRI, on_mounts, watch) >= 0)
		sd_event_source_set_io_fd_own(watch->mounts, true);
	else if (mounts >= 0)
		close(mounts);
	return watch;
}

void watch_follow(struct watch *watch, const char *path)
{
	if (g_strcmp0(path, watch->path) == 0)
		return;
	g_free(watch->path);
	watch->path = g_strdup(path);
	json_decref(g_steal_pointer(&watch->parts));
	alarm_set(watch->quiet, NEVER);
	watch_afresh(watch);
}

void watch_parts(struct watch *watch, json_t *parts, int64_t since)
{
	json_auto_t *old = watch->parts;
	watch->parts = json_object();
	for (size_t i = 0; i < json_array_size(parts); i++)
		json_object_set(watch->parts, json_string_value(json_array_get(parts, i)),
				json_true());
	if (json_equal(old, watch->parts))
		return;
	watch_afresh(watch);
	const char *escaped;
	json_t *unused;
	json_object_foreach (watch->parts, escaped, unused) {
		g_autofree char *part = g_strcompress(escaped);
		if (!json_object_get(old, escaped) &&
		    clock_from_timespec(identify(part).st_ctim) >= since)
			watch_trigger(watch);
	}
}

void watch_catch_up(struct watch *watch)
{
	read_events(watch);
	if (sd_event_source_get_enabled(watch->quiet, NULL) <= 0)
		return;
	alarm_set(watch->quiet, NEVER);
	watch_afresh(watch);
}

const char *watch_problem(const struct watch *watch)
{
	return watch->problem.text[0] ? watch->problem.text : NULL;
}

void watch_destroy(struct watch *watch)
{
	if (!watch)
		return;
	sd_event_source_disable_unref(watch->quiet);
	sd_event_source_disable_unref(watch->mounts);
	sd_event_source_disable_unref(watch->events);
	g_hash_table_unref(watch->folders);
	json_decref(watch->parts);
	g_free(watch->path);
	g_free(watch);
}
