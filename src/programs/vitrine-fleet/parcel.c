#include "programs/vitrine-fleet/parcel.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/folder.h"
#include "base/member.h"
#include "base/spawn.h"
#include "control/verbs.h"
#include "control/zipper.h"
#include "store/space.h"
#include "store/store.h"
#include "web/access.h"
#include "wire/blob.h"

#define WORKROOM "checking"

void parcel_tidy(const struct cabinet *cabinet)
{
	g_autofree char *workroom = cabinet_path(cabinet, WORKROOM);
	folder_remove(workroom);
}

/* Into a store of its own. The installer's last line is its reply. */
static json_t *install(struct spool *upload, const char *workroom, const char *size)
{
	g_autofree char *path = spool_path(upload);
	auto_close int input = open(path, O_RDONLY | O_CLOEXEC);
	auto_close int output = memfd_create("report", MFD_CLOEXEC);
	struct error error = {"the check of the show did not run to its end"};
	pid_t installer =
		spawn_program((const char *[]){"vitrine-install", "--json", "--size", size,
					       "--state", workroom, "install", "-", NULL},
			      input, output, -1, &error);
	if (installer)
		waitpid(installer, NULL, 0);
	lseek(output, 0, SEEK_SET);
	for (json_t *line; (line = json_loadfd(output, JSON_DISABLE_EOF_CHECK, NULL));
	     json_decref(line))
		if (json_object_get(line, "ok"))
			return line;
	return reply_failure(error.text);
}

static bool write_zip(struct zipper *zipper, int file, GChecksum *checksum, struct error *error)
{
	guchar bytes[1 << 16];
	unsigned pieces = 0;
	for (ssize_t size; (size = zipper_read(zipper, bytes, sizeof bytes));) {
		if (size < 0)
			return error_set(error, "it was cut short");
		if (pieces++ % 64 == 0 && !space_allows(64 * sizeof bytes, error))
			return false;
		if (!blob_write(file, bytes, size))
			return error_set(error, "%m");
		g_checksum_update(checksum, bytes, size);
	}
	return !fsync(file) || error_set(error, "%m");
}

/* Units get the very files that passed, however the upload was packed. */
static json_t *pack(const struct cabinet *cabinet, const char *workroom, struct error *error)
{
	g_autofree char *own = store_line(NULL), *shows = g_path_get_basename(own);
	g_autofree char *line = g_build_filename(workroom, shows, NULL);
	g_autoptr(GPtrArray) list = store_list(line, error);
	if (!list || !list->len)
		return NULL;
	struct zipper *zipper;
	json_auto_t *reply = zipper_start(generation_at(list, 0)->folder, false, &zipper);
	if (!zipper) {
		error_set(error, "%s", reply_cause(reply));
		return NULL;
	}
	g_autofree char *token = access_make_secret(), *name = g_strconcat(token, ".zip", NULL);
	g_autofree char *draft = g_build_filename(workroom, name, NULL);
	g_autofree char *path = cabinet_path(cabinet, name);
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	auto_close int file = open(draft, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
	bool packed = (file >= 0 || error_set(error, "%m")) &&
		      write_zip(zipper, file, checksum, error) &&
		      (!rename(draft, path) || error_set(error, "%m"));
	zipper_destroy(zipper);
	return packed ? json_pack("{ss ss}", "zip", name, "sha256", g_checksum_get_string(checksum))
		      : NULL;
}

json_t *parcel_make(const struct cabinet *cabinet, struct spool *upload, const char *name,
		    const char *size)
{
	g_autofree char *workroom = cabinet_path(cabinet, WORKROOM);
	json_t *reply = install(upload, workroom, size);
	struct error error = {0};
	json_t *parcel = reply_is_ok(reply) ? pack(cabinet, workroom, &error) : NULL;
	parcel_tidy(cabinet);
	if (parcel) {
		json_object_set_new(parcel, "name", message_string(name));
		json_object_set_new(reply, "result", parcel);
	} else if (reply_is_ok(reply)) {
		error_prefix(&error, "the zip could not be made: ");
		json_object_update_new(reply, reply_failure(error.text));
	}
	return reply;
}

int parcel_open(const struct cabinet *cabinet, const char *zip)
{
	if (!g_regex_match_simple("^[0-9a-f]{32}\\.zip\\z", zip, G_REGEX_RAW, 0))
		return -1;
	g_autofree char *path = cabinet_path(cabinet, zip);
	return open(path, O_RDONLY | O_CLOEXEC);
}
