#include "editor/versions.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/disk.h"
#include "base/text.h"
#include "editor/document.h"

enum { LARGEST_TEXT = 4 << 20 };

bool file_duplicate(const char *from, const char *to, bool shared, struct error *error)
{
	unlink(to);
	if (shared && !linkat(AT_FDCWD, from, AT_FDCWD, to, AT_SYMLINK_FOLLOW))
		return true;
	auto_close int source = open(from, O_RDONLY | O_CLOEXEC);
	struct stat file;
	if (source < 0 || fstat(source, &file))
		return error_set(error, "%s: %m", from);
	g_autofree char *folder = g_path_get_dirname(to);
	if (!disk_make_room(folder, file.st_size, error))
		return false;
	auto_close int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	ssize_t size = copy < 0 ? -1 : 1;
	while (size > 0)
		size = sendfile(copy, source, NULL, INT32_MAX);
	if (size == 0)
		return true;
	error_set(error, "cannot write in %s: %m", folder);
	unlink(to);
	return false;
}

GString *file_read(const char *path, const char *name, struct error *error)
{
	struct stat file;
	g_autofree char *bytes = NULL;
	size_t size;
	if (!stat(path, &file) && file.st_size > LARGEST_TEXT)
		error_set(error, "%s: the editor opens text of up to %d MiB", name,
			  LARGEST_TEXT >> 20);
	else if (!g_file_get_contents(path, &bytes, &size, NULL))
		error_set(error, "%s: %m", name);
	return bytes ? g_string_new_len(bytes, (gssize)size) : NULL;
}

char *versions_path(const char *versions, const json_t *name)
{
	return g_build_filename(versions, json_string_value(name), NULL);
}

json_t *versions_keep_bytes(const char *versions, const GString *bytes, struct error *error)
{
	g_autofree char *sum = g_compute_checksum_for_data(G_CHECKSUM_SHA1,
							   (const guchar *)bytes->str, bytes->len);
	g_autofree char *path = g_build_filename(versions, sum, NULL);
	bool kept = !access(path, F_OK) || (disk_make_room(versions, bytes->len, error) &&
					    text_write(path, bytes->str, bytes->len, 0666, error));
	return kept ? json_string(sum) : NULL;
}

json_t *versions_keep_file(const char *versions, const char *path, struct error *error)
{
	struct stat file;
	if (stat(path, &file) || !S_ISREG(file.st_mode))
		return json_null();
	if (document_is_text(path) && file.st_size <= LARGEST_TEXT) {
		g_autoptr(GString) bytes = file_read(path, path, error);
		return bytes ? versions_keep_bytes(versions, bytes, error) : NULL;
	}
	json_auto_t *name =
		json_sprintf("%jx-%jx-%jx.%lx", (uintmax_t)file.st_ino, (uintmax_t)file.st_size,
			     (uintmax_t)file.st_mtim.tv_sec, (unsigned long)file.st_mtim.tv_nsec);
	g_autofree char *kept = versions_path(versions, name);
	g_autofree char *arriving = g_strconcat(kept, ".part", NULL);
	if (!access(kept, F_OK))
		return json_incref(name);
	if (!file_duplicate(path, arriving, true, error))
		return NULL;
	auto_close int copy = open(arriving, O_RDONLY | O_CLOEXEC);
	bool is_link = !fstat(copy, &file) && file.st_nlink > 1;
	if ((is_link || !fsync(copy)) && !rename(arriving, kept))
		return json_incref(name);
	error_set(error, "cannot write in %s: %m", versions);
	return NULL;
}

void versions_sweep(const char *versions, const json_t *wanted)
{
	g_autoptr(GDir) folder = g_dir_open(versions, 0, NULL);
	for (const char *name; folder && (name = g_dir_read_name(folder));) {
		g_autofree char *path = g_build_filename(versions, name, NULL);
		if (!json_object_get(wanted, name))
			unlink(path);
	}
}
