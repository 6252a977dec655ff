#include "control/download.h"

#include <fcntl.h>
#include <glib.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/folder.h"
#include "control/verbs.h"
#include "control/zipper.h"
#include "wire/blob.h"

static char unfinished[PATH_MAX];

static void on_interrupt(int number)
{
	unlink(unfinished);
	signal(number, SIG_DFL);
	raise(number);
}

static bool copy(struct zipper *zipper, int file, const char *path, struct error *error)
{
	char bytes[1 << 16];
	for (ssize_t size; (size = zipper_read(zipper, bytes, sizeof bytes));) {
		if (size < 0)
			return error_set(error, "%s: the zip was cut short; try again", path);
		if (!blob_write(file, bytes, size))
			return error_set(error, "%s: %m", path);
	}
	return true;
}

static bool write_zip(struct zipper *zipper, const char *path, struct error *error)
{
	/* Renaming over a device or a pipe, such as /dev/stdout, would destroy it. */
	struct stat old = {.st_mode = S_IFREG | 0666};
	if (stat(path, &old) == 0 && !S_ISREG(old.st_mode)) {
		auto_close int stream = open(path, O_WRONLY | O_CLOEXEC);
		return stream < 0 ? error_set(error, "%s: %m", path)
				  : copy(zipper, stream, path, error);
	}
	g_autofree char *real = realpath(path, NULL), *folder = g_path_get_dirname(real ?: path);
	g_snprintf(unfinished, sizeof unfinished, "%s/.vitrine-XXXXXX", folder);
	auto_close int file = g_mkstemp_full(unfinished, O_WRONLY | O_CLOEXEC, old.st_mode & 0777);
	if (file < 0)
		return error_set(error, "%s: %m", path);
	for (const int *number = (const int[]){SIGINT, SIGTERM, SIGHUP, 0}; *number; number++)
		if (signal(*number, on_interrupt) == SIG_IGN)
			signal(*number, SIG_IGN);
	bool written = copy(zipper, file, path, error) &&
		       ((!fsync(file) && !rename(unfinished, real ?: path)) ||
			error_set(error, "%s: %m", path));
	if (!written)
		unlink(unfinished);
	folder_flush(folder, &(struct error){0});
	return written;
}

json_t *download_zip(const char *socket, bool saved, const char *path)
{
	struct zipper *zipper;
	json_auto_t *reply = zipper_ask(socket, saved, &zipper);
	if (!zipper)
		return json_incref(reply);
	struct error error;
	bool written = write_zip(zipper, path, &error);
	zipper_destroy(zipper);
	return written ? json_incref(reply) : reply_failure(error.text);
}
