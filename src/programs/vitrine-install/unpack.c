#include "programs/vitrine-install/unpack.h"

#include <archive_entry.h>
#include <errno.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/path.h"

#define MOST_BYTES (UINT64_C(1) << 50) /* keeps sums from wrapping */
enum { MOST_MEMORY = 128 << 20 };

struct totals {
	json_int_t bytes, entries;
};

static bool blame_archive(struct job *job, struct archive *archive, const char *name)
{
	const char *cause = archive_error_string(archive);
	return error_set(&job->error, "%s: damaged or cut short (%s)", name,
			 cause ? cause : "it ends too soon");
}

/* The entry's name, made safe and UTF-8: empty for litter, NULL if refused. */
static char *safe_name(struct archive_entry *entry, bool is_zip, struct error *error)
{
	const char *raw = archive_entry_pathname(entry);
	/* Explorer writes names in the DOS code page, and does not say which. */
	g_autofree char *name = !raw ? NULL
				: g_utf8_validate(raw, -1, NULL)
					? g_strdup(raw)
					: g_convert(raw, -1, "UTF-8", "CP850", NULL, NULL, NULL);
	if (!name) {
		error_set(error, "the archive holds a name that cannot be read");
		return NULL;
	}
	g_auto(GStrv) parts =
		g_strsplit(g_strdelimit(name, is_zip ? "\\" : "", '/'), "/", MOST_DEPTH + 3);
	const char *fault = NULL;
	if (*name == '/' || g_strv_contains((const char *const *)parts, ".."))
		fault = "would lie outside the show";
	else if (g_strv_length(parts) > MOST_DEPTH + 2)
		fault = "lies too many folders deep";
	else if (archive_entry_hardlink(entry) || (archive_entry_filetype(entry) != AE_IFREG &&
						   archive_entry_filetype(entry) != AE_IFDIR))
		fault = "is a link or a device, which an archive may not hold";
	else if (archive_entry_is_encrypted(entry))
		fault = "is locked with a password";
	if (fault) {
		error_set(error, "%.300s: %s", name, fault);
		return NULL;
	}
	for (char **part = parts; *part; part++)
		if (**part && !g_str_equal(*part, ".") && path_is_litter(*part))
			return g_strdup("");
	return g_steal_pointer(&name);
}

static bool store_entry(struct job *job, struct archive *archive, const char *name,
			const char *folder)
{
	auto_close int file = folder_add_file(folder, name, &job->error);
	job->disk_failed = file < 0 && (errno == ENOSPC || errno == EIO || errno == EROFS);
	if (file < 0)
		return false;
	static char bytes[COPY_BYTES];
	for (ssize_t size; (size = archive_read_data(archive, bytes, sizeof bytes));) {
		if (size < 0)
			return blame_archive(job, archive, name);
		if (!job_write(job, file, name, bytes, size))
			return false;
	}
	return true;
}

static int count_parts(const char *name)
{
	int parts = 1;
	for (; *name; name++)
		parts += *name == '/' && name[1];
	return parts;
}

/* With no folder it only looks. `places` bounds the files and the folders that they imply. */
static bool read_entries(struct job *job, struct archive *archive, const char *folder,
			 struct totals *totals, uint64_t *places)
{
	struct archive_entry *entry;
	for (int result; (result = archive_read_next_header(archive, &entry)) != ARCHIVE_EOF;) {
		if (result < ARCHIVE_WARN)
			return blame_archive(job, archive, "the archive");
		if (++totals->entries > MOST_ENTRIES)
			return error_set(&job->error, "a show holds %d files at most",
					 MOST_ENTRIES);
		g_autofree char *name = safe_name(
			entry,
			(archive_format(archive) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_ZIP,
			&job->error);
		if (!name)
			return false;
		if (!*name)
			continue;
		uint64_t size = MIN((uint64_t)archive_entry_size(entry), MOST_BYTES);
		totals->bytes = MIN(totals->bytes + size, MOST_BYTES);
		*places += count_parts(name);
		if (folder && !(archive_entry_filetype(entry) == AE_IFDIR
					? folder_add_folder(folder, name, &job->error)
					: store_entry(job, archive, name, folder)))
			return false;
	}
	return true;
}

static bool read_zip(struct job *job, int file, const char *folder)
{
	g_autoptr(Archive) archive = archive_read_new();
	/* Only the directory at a zip's end tells links from files. */
	archive_read_support_format_zip_seekable(archive);
	if (lseek(file, 0, SEEK_SET) || archive_read_open_fd(archive, file, COPY_BYTES))
		return error_set(&job->error, "this is not a zip, or not the whole of one");
	struct totals totals = {0};
	uint64_t places = 0;
	return read_entries(job, archive, folder, &totals, &places) &&
	       (folder || job_expect(job, totals.bytes, places));
}

/* A zip of nothing is only the record that ends its directory, and libarchive takes it for none. */
static bool is_empty_zip(int file)
{
	static const char end[22] = "PK\5\6";
	char bytes[sizeof end + 1];
	return pread(file, bytes, sizeof bytes, 0) == sizeof end && !memcmp(bytes, end, sizeof end);
}

bool unpack_zip(struct job *job, int file, const char *folder)
{
	if (is_empty_zip(file))
		return true;
	/* libarchive holds the whole directory in memory, and the zip says how long that is. */
	struct rlimit usual;
	getrlimit(RLIMIT_DATA, &usual);
#ifndef __SANITIZE_ADDRESS__
	setrlimit(RLIMIT_DATA, &(struct rlimit){MOST_MEMORY, usual.rlim_max});
#endif
	bool unpacked = read_zip(job, file, NULL) && read_zip(job, file, folder);
	if (!unpacked && !job->disk_failed)
		job_flag(job, "refused");
	setrlimit(RLIMIT_DATA, &usual);
	return unpacked;
}

bool unpack_stream(struct job *job, int pipe, const char *folder)
{
	json_auto_t *heading = json_loadfd(pipe, JSON_DISABLE_EOF_CHECK, NULL);
	const char *refusal;
	struct totals promised, found = {0};
	char newline;
	if (!json_unpack(heading, "{ss}", "error", &refusal))
		return error_set(&job->error, "%s", refusal);
	if (json_unpack(heading, "{sI sI}", "bytes", &promised.bytes, "entries",
			&promised.entries) ||
	    (uint64_t)promised.bytes > MOST_BYTES || (uint64_t)promised.entries > MOST_ENTRIES ||
	    read(pipe, &newline, 1) != 1)
		return error_set(&job->error, "no folder arrived");
	if (!job_expect(job, promised.bytes, promised.entries))
		return false;
	g_autoptr(Archive) archive = archive_read_new();
	archive_read_support_format_tar(archive);
	if (archive_read_open_fd(archive, pipe, COPY_BYTES))
		return blame_archive(job, archive, "the folder");
	if (!read_entries(job, archive, folder, &found, &(uint64_t){0}))
		return false;
	/* A tar that stops between two files looks whole. */
	return found.entries == promised.entries ||
	       error_set(&job->error, "the copy of the folder was cut short");
}
