#include "programs/vitrine-install/install.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "control/verbs.h"
#include "programs/vitrine-install/amend.h"
#include "programs/vitrine-install/finding.h"
#include "programs/vitrine-install/share.h"
#include "programs/vitrine-install/sums.h"
#include "programs/vitrine-install/unpack.h"
#include "store/manifest.h"
#include "store/store.h"

/* One that has lost its manifest, or is older than they are, earns a new one by a quick check. */
static bool is_whole(struct job *job, const struct generation *generation, struct error *cause)
{
	if (generation->number == DEMO_GENERATION)
		return true;
	g_autoptr(GHashTable) manifest = manifest_read(generation->folder);
	if (manifest)
		return sums_verify(job, manifest, generation->folder, cause);
	json_auto_t *reply = json_object();
	struct job own = {.size = job->size, .reply = reply};
	auto_tree struct tree tree = {0};
	bool passed = job_check(&own, generation->folder, "--quick");
	json_decref(own.warned);
	if (!passed) {
		const char *first = reply_cause(reply);
		/* A check that did not run says nothing against it. */
		return !first || error_set(cause, "%s", first);
	}
	if (!tree_list(&tree, generation->folder, 0, cause) ||
	    !(manifest = sums_list(job, &tree, cause)))
		return false;
	manifest_write(manifest, generation->folder, &(struct error){0});
	return true;
}

/* From the number of each damaged generation to the cause. It stops at the second whole one. */
static json_t *find_damage(struct job *job, const GPtrArray *list)
{
	json_t *damaged = json_object();
	for (unsigned i = 0, whole = 0; i < list->len && whole < 2; i++) {
		struct error cause;
		g_autofree char *number = g_strdup_printf("%d", generation_at(list, i)->number);
		if (is_whole(job, generation_at(list, i), &cause))
			whole++;
		else
			json_object_set_new(damaged, number, json_string(cause.text));
	}
	return damaged;
}

/* Keeps two: the whole before the damaged, and then the first. The first show stays in any case. */
static void keep_best(const char *line, const GPtrArray *list, const json_t *damaged)
{
	int kept[2] = {-1, -1}, count = 0;
	for (int take_any = 0; take_any < 2; take_any++) {
		for (unsigned i = 0; i < list->len && count < 2; i++) {
			int number = generation_at(list, i)->number;
			g_autofree char *key = g_strdup_printf("%d", number);
			if (number != kept[0] &&
			    (take_any || i == 0 || !json_object_get(damaged, key)))
				kept[count++] = number;
		}
	}
	store_sweep(line, kept[0], kept[1]);
}

static void tidy(struct job *job, const char *line)
{
	g_autoptr(GPtrArray) list = store_list(line, &(struct error){0});
	json_auto_t *damaged = list && list->len > 2 ? find_damage(job, list) : NULL;
	if (list)
		keep_best(line, list, damaged);
}

static bool receive(struct job *job, const char *source, const char *folder, const GPtrArray *list,
		    const struct generation **kin)
{
	bool is_input = g_str_equal(source, "-");
	auto_close int file =
		is_input ? dup(STDIN_FILENO) : open(source, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	struct stat status;
	if (file < 0 || fstat(file, &status))
		return error_set(&job->error, "%s: %m", source);
	char first = 0;
	if (is_input &&
	    (S_ISFIFO(status.st_mode) || (pread(file, &first, 1, 0) == 1 && first == '{')))
		return unpack_stream(job, file, folder);
	if (S_ISREG(status.st_mode))
		return unpack_zip(job, file, folder);
	if (!S_ISDIR(status.st_mode))
		return error_set(&job->error, "%s: not a folder or a zip", source);
	/* Whoever opened it may see other disks at that path than this program does. */
	g_autofree char *real = realpath(is_input ? "/proc/self/fd/0" : source, NULL);
	struct stat found;
	if (!real || stat(real, &found) || found.st_dev != status.st_dev ||
	    found.st_ino != status.st_ino)
		return error_set(&job->error,
				 "the folder that was sent is out of the player's reach");
	return share_folder(job, real, folder, list, kin);
}

static bool is_installed(struct job *job, GHashTable *manifest, const struct generation *first)
{
	g_autoptr(GHashTable) old = first->number ? manifest_read(first->folder) : NULL;
	if (!old || g_hash_table_size(old) != g_hash_table_size(manifest))
		return false;
	struct error ignored;
	GHashTableIter each;
	g_hash_table_iter_init(&each, manifest);
	for (void *name, *entry; g_hash_table_iter_next(&each, &name, &entry);)
		if (!g_hash_table_contains(old, name) ||
		    !manifest_agrees(old, name, entry, &ignored))
			return false;
	return sums_verify(job, old, first->folder, &ignored);
}

static bool add_show(struct job *job, const char *source, const char *line)
{
	g_autofree char *arriving = g_build_filename(line, "arriving", NULL);
	g_autoptr(GPtrArray) list = store_list(line, &job->error);
	const struct generation *kin = NULL;
	if (!list || !folder_add_folder(line, "arriving", &job->error) ||
	    !receive(job, source, arriving, list, &kin))
		return false;
	g_autofree char *show = job->edit ? g_strdup(arriving) : find_show(job, arriving);
	if (!show || (job->edit && !amend_arriving(job, show)))
		return false;
	g_autofree char *since = kin && job_has_record(job, kin->folder)
					 ? g_strconcat("--since=", kin->folder, NULL)
					 : NULL;
	auto_tree struct tree tree = {0};
	if (!job_check(job, show, since) || !tree_list(&tree, show, 0, &job->error))
		return false;
	g_autoptr(GHashTable) manifest = sums_list(job, &tree, &job->error);
	if (!manifest)
		return false;
	/* By this, whoever sent a zip can tell after a restart that it was installed. */
	struct stat input;
	bool is_sent =
		g_str_equal(source, "-") && !fstat(STDIN_FILENO, &input) && S_ISREG(input.st_mode);
	struct identity zip = identity_of_open(STDIN_FILENO);
	const char *origin = is_sent ? zip.text : NULL;
	/* The same stick at every boot must not push out the show to roll back to. */
	if (list->len > 0 && is_installed(job, manifest, generation_at(list, 0))) {
		job_flag(job, "unchanged");
		store_set_origin(generation_at(list, 0)->folder, origin, &(struct error){0});
		return store_promote(line, generation_at(list, 0)->number, &job->error);
	}
	if (!job_flush(job) || !store_add(line, show, manifest, origin, &job->error))
		return false;
	g_autoptr(GPtrArray) now = store_list(line, &(struct error){0});
	if (now)
		job_record_check(job, generation_at(now, 0)->folder);
	return true;
}

bool install_show(struct job *job, const char *source, bool on_trial)
{
	g_autofree char *line = store_line(NULL);
	g_autoptr(GPtrArray) list = job_open_line(job, line);
	if (!list)
		return false;
	sums_trust(job, list);
	/* So that one from before there were manifests can be known again. */
	g_autoptr(GHashTable) manifest =
		list->len ? manifest_read(generation_at(list, 0)->folder) : NULL;
	if (list->len > 0 && !manifest)
		is_whole(job, generation_at(list, 0), &(struct error){0});
	tidy(job, line);
	bool installed = add_show(job, source, line);
	if (!installed || !on_trial)
		tidy(job, line);
	return installed;
}

bool discard_show(struct job *job)
{
	g_autofree char *line = store_line(NULL);
	g_autoptr(GPtrArray) list = job_open_line(job, line);
	if (list && list->len > 1)
		store_sweep(line, generation_at(list, 1)->number,
			    list->len > 2 ? generation_at(list, 2)->number : -1);
	return list != NULL;
}

bool touch_show(struct job *job)
{
	g_autofree char *line = store_line(NULL);
	g_autoptr(GPtrArray) list = job_open_line(job, line);
	return list &&
	       (!list->len || store_promote(line, generation_at(list, 0)->number, &job->error));
}

bool roll_back(struct job *job)
{
	g_autofree char *line = store_line(NULL);
	g_autoptr(GPtrArray) list = job_open_line(job, line);
	if (!list)
		return false;
	struct error cause;
	for (unsigned i = 1; i < list->len; i++)
		if (is_whole(job, generation_at(list, i), &cause))
			return store_promote(line, generation_at(list, i)->number, &job->error);
	if (list->len > 1)
		return error_set(&job->error, "the show before this one is damaged: %s",
				 cause.text);
	return error_set(&job->error,
			 "nothing has been installed, so there is nothing to roll back");
}

static bool same_generations(const GPtrArray *a, const GPtrArray *b)
{
	bool same = a->len == b->len;
	for (unsigned i = 0; same && i < a->len; i++)
		same = generation_at(a, i)->number == generation_at(b, i)->number &&
		       generation_at(a, i)->turn == generation_at(b, i)->turn;
	return same;
}

/* It reads without the lock, for that may take minutes. */
bool verify_shows(struct job *job)
{
	job_give_way();
	g_autofree char *line = store_line(NULL);
	g_autoptr(GPtrArray) before = store_list(line, &job->error);
	if (!before)
		return false;
	sums_trust(job, before);
	json_auto_t *damaged = find_damage(job, before);
	/* On a disk that cannot be written, the findings are still worth having. */
	g_autoptr(GPtrArray) locked = job_open_line(job, line);
	g_autoptr(GPtrArray) now = store_list(line, &job->error);
	if (!now || !same_generations(before, now))
		return error_set(&job->error,
				 "the installed shows changed while they were being read");
	if (locked)
		keep_best(line, now, damaged);
	json_object_set(job->reply, "damaged", damaged);
	return true;
}
