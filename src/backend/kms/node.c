#include "backend/kms/node.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <grp.h>
#include <string.h>
#include <sys/stat.h>

#include "base/log.h"

struct node_watch {
	void (*changed)(void *data, struct udev_device *device);
	void *data;
	struct udev_monitor *monitor;
	sd_event_source *readable;
};

static int by_number(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *node_list(const char *pattern)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
	glob_t found;
	if (glob(pattern, GLOB_NOSORT, NULL, &found) == 0) {
		for (size_t i = 0; i < found.gl_pathc; i++)
			g_ptr_array_add(paths, g_strdup(found.gl_pathv[i]));
		globfree(&found);
	}
	g_ptr_array_sort(paths, by_number);
	return paths;
}

static char *group_with_access(const char *path)
{
	struct stat status;
	if (stat(path, &status) < 0 || !(status.st_mode & S_IWGRP) || status.st_gid == 0)
		return NULL;
	struct group entry, *group = NULL;
	char texts[16384];
	getgrgid_r(status.st_gid, &entry, texts, sizeof texts, &group);
	return group ? g_strdup(group->gr_name) : NULL;
}

int node_open(const char *path, int flags, struct error *error)
{
	int fd = open(path, flags | O_CLOEXEC);
	if (fd >= 0)
		return fd;
	int cause = errno;
	g_autofree char *group = cause == EACCES ? group_with_access(path) : NULL;
	if (group)
		error_set(
			error,
			"no permission to open %s: join the group \"%s\" (sudo adduser %s %s) and log in again",
			path, group, g_get_user_name(), group);
	else
		error_set(error, "cannot open %s: %s", path, strerror(cause));
	errno = cause;
	return -1;
}

static int on_uevent(sd_event_source *source G_GNUC_UNUSED, int fd G_GNUC_UNUSED,
		     uint32_t events G_GNUC_UNUSED, void *data)
{
	struct node_watch *watch = data;
	struct udev_device *device = udev_monitor_receive_device(watch->monitor);
	if (device)
		watch->changed(watch->data, device);
	udev_device_unref(device);
	return 0;
}

struct node_watch *node_watch_create(sd_event *loop, struct udev *udev, const char *subsystem,
				     void (*changed)(void *data, struct udev_device *device),
				     void *data)
{
	struct node_watch *watch = g_new(struct node_watch, 1);
	*watch = (struct node_watch){changed, data, udev_monitor_new_from_netlink(udev, "udev")};
	if (!watch->monitor ||
	    udev_monitor_filter_add_match_subsystem_devtype(watch->monitor, subsystem, NULL) < 0 ||
	    udev_monitor_enable_receiving(watch->monitor) < 0 ||
	    sd_event_add_io(loop, &watch->readable, udev_monitor_get_fd(watch->monitor), EPOLLIN,
			    on_uevent, watch) < 0)
		log_problem("cannot watch for %s devices; is udev running?", subsystem);
	return watch;
}

void node_watch_destroy(struct node_watch *watch)
{
	sd_event_source_disable_unref(watch->readable);
	udev_monitor_unref(watch->monitor);
	g_free(watch);
}
