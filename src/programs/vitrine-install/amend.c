#include "programs/vitrine-install/amend.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/folder.h"
#include "base/path.h"
#include "base/problems.h"
#include "base/text.h"
#include "control/tool.h"
#include "programs/vitrine-install/tree.h"
#include "show/ini-edit.h"
#include "show/ini-file.h"
#include "wire/blob.h"

/* Hidden, so that it is no part of the show; and always the same, so that a power cut leaves one
 * at most. */
#define NEXT ".vitrine-save.ini"

enum { MOST_TRIES = 3, PAUSE_MICROSECONDS = 100000 };

/* Up to a byte more than a show.ini may have. NULL on failure. */
static GString *read_all(int file)
{
	GString *bytes = g_string_set_size(g_string_new(NULL), LARGEST_INI + 1);
	ssize_t size = pread(file, bytes->str, bytes->len, 0);
	return size < 0 ? (void *)g_string_free(bytes, true) : g_string_truncate(bytes, size);
}

/* What it says meanwhile is for whoever asked, and not for the log. */
static GString *ini_for_bare(struct job *job, const char *folder)
{
	g_autoptr(GString) text = NULL;
	g_autoptr(GPtrArray) lost = problems_create();
	if (tool_run((const char *[]){"vitrine-player", "ini", folder, NULL}, &text, lost,
		     &job->error)) {
		error_prefix(&job->error, "the show has no show.ini, and none could be made: ");
		return NULL;
	}
	job_warn_of_some(job, lost);
	return g_steal_pointer(&text);
}

/* `old` is NULL for a bare folder. */
static GString *edited(struct job *job, const GString *old, const char *folder)
{
	job->makes_ini = !old;
	g_autoptr(GString) text =
		old ? g_string_new_len(old->str, (gssize)old->len) : ini_for_bare(job, folder);
	if (text && text->len > LARGEST_INI)
		error_set(&job->error, "show.ini is larger than the limit of 1 MiB");
	else if (text && ini_edit(text, job->edit, &job->error))
		return g_steal_pointer(&text);
	return NULL;
}

static GString *read_ini(const char *path, int *file, struct error *error)
{
	*file = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	GString *bytes = *file < 0 ? NULL : read_all(*file);
	if (!bytes)
		error_set(error, "%s: %m", path);
	return bytes;
}

bool amend_arriving(struct job *job, const char *folder)
{
	g_autofree char *name = path_find_ini(folder);
	g_autofree char *path = g_build_filename(folder, name ?: "show.ini", NULL);
	auto_close int file = -1;
	g_autoptr(GString) old = name ? read_ini(path, &file, &job->error) : NULL;
	g_autoptr(GString) text = old || !name ? edited(job, old, folder) : NULL;
	return text && text_write(path, text->str, text->len, 0644, &job->error);
}

/* One try at it. */
struct attempt {
	const char *folder, *next;
	char *name, *path; /* the second is real; no name for a bare folder */
	int file;
	GString *old;
	bool overtaken;
};

static bool write_next(const struct attempt *attempt, const GString *text, struct error *error)
{
	struct stat old = {0};
	unlink(attempt->next);
	auto_close int file = open(attempt->next, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
				   attempt->old ? 0600 : 0666);
	/* Only root may keep the owner, and on FAT there is neither owner nor mode. */
	if (file >= 0 && attempt->old && !fstat(attempt->file, &old) &&
	    fchown(file, old.st_uid, old.st_gid) && fchown(file, -1, old.st_gid))
		old.st_mode &= ~S_ISGID;
	if (file >= 0 && attempt->old)
		fchmod(file, old.st_mode & 07777);
	return (file >= 0 && blob_write(file, text->str, text->len) && !fsync(file)) ||
	       error_set(error, "the player cannot write in %s: %m", attempt->folder);
}

/* Whether that file has the bytes that were read, and nobody is about to write others. */
static bool is_as_read(const struct attempt *attempt, const char *path)
{
	auto_close int file = -1;
	g_autoptr(GString) now = read_ini(path, &file, &(struct error){0});
	bool open_to_write = now && fcntl(file, F_SETLEASE, F_RDLCK) && errno == EAGAIN;
	return now && !open_to_write && g_string_equal(now, attempt->old);
}

static int rename_by(const struct attempt *attempt, unsigned flags)
{
	return renameat2(AT_FDCWD, attempt->next, AT_FDCWD, attempt->path, flags);
}

/* The two change places, so that an edit made at the last instant is seen, and put back. */
static bool swap_in(struct attempt *attempt, struct error *error)
{
	g_autofree char *name = path_find_ini(attempt->folder);
	attempt->overtaken = attempt->old ? !is_as_read(attempt, attempt->path) : name != NULL;
	if (attempt->overtaken)
		return false;
	if (rename_by(attempt, attempt->old ? RENAME_EXCHANGE : RENAME_NOREPLACE)) {
		attempt->overtaken = errno == EEXIST || errno == ENOENT;
		return (errno == EINVAL && !rename_by(attempt, 0)) ||
		       error_set(error, "%s: %m", attempt->path);
	}
	attempt->overtaken = attempt->old && !is_as_read(attempt, attempt->next);
	if (attempt->overtaken)
		rename_by(attempt, RENAME_EXCHANGE);
	return !attempt->overtaken;
}

static bool try_amending(struct job *job, struct attempt *attempt)
{
	attempt->path = attempt->name ? path_resolve(attempt->folder, attempt->folder,
						     attempt->name, &job->error)
				      : g_build_filename(attempt->folder, "show.ini", NULL);
	if (!attempt->path ||
	    (attempt->name &&
	     !(attempt->old = read_ini(attempt->path, &attempt->file, &job->error))))
		return false;
	if (attempt->name && access(attempt->path, W_OK))
		return error_set(&job->error, "the player cannot write %s: %m", attempt->path);
	g_autoptr(GString) text = edited(job, attempt->old, attempt->folder);
	if (!text || (attempt->old && g_string_equal(text, attempt->old)))
		return text != NULL;
	g_autofree char *earlier = g_build_filename(attempt->folder, attempt->name, NULL);
	g_autofree char *since = g_strconcat("--since=", earlier, NULL);
	job->alias = (struct alias){NEXT, attempt->name ?: "show.ini"};
	bool amended = write_next(attempt, text, &job->error) &&
		       job_check(job, attempt->next, since) && swap_in(attempt, &job->error);
	job->alias = (struct alias){0};
	unlink(attempt->next);
	g_autofree char *parent = g_path_get_dirname(attempt->path);
	if (amended)
		folder_flush(parent, &(struct error){0});
	return amended;
}

bool amend_named(struct job *job, const char *show)
{
	g_autofree char *real = realpath(show, NULL);
	if (!real)
		return error_set(&job->error, "%s: %m", show);
	bool is_folder = g_file_test(real, G_FILE_TEST_IS_DIR);
	if (!is_folder && !path_is_ini(real))
		return error_set(
			&job->error,
			"the show is one file, with no show.ini to save in; `vitrine ini` prints one for it");
	g_autofree char *folder = is_folder ? g_strdup(real) : g_path_get_dirname(real);
	g_autofree char *next = g_build_filename(folder, NEXT, NULL);
	if ((job->lock = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)) >= 0)
		flock(job->lock, LOCK_EX); /* against another player's save */
	signal(SIGIO, SIG_IGN);            /* from a lease */
	for (int tries = 0; tries < MOST_TRIES; tries++) {
		g_usleep(tries * PAUSE_MICROSECONDS);
		json_object_clear(job->reply);
		struct attempt attempt = {
			folder, next, is_folder ? path_find_ini(folder) : g_path_get_basename(real),
			.file = -1};
		bool amended = try_amending(job, &attempt);
		close_file(&attempt.file);
		g_free(attempt.name);
		g_free(attempt.path);
		if (attempt.old)
			g_string_free(attempt.old, true);
		if (!attempt.overtaken)
			return amended;
	}
	return error_set(&job->error,
			 "another program keeps changing show.ini, or holds it open; try again");
}
