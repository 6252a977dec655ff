/* The new copy shares every unchanged file with the old, and only the rest is read and checked. */
#include "programs/vitrine-install/keep.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/folder.h"
#include "base/path.h"
#include "media/picture.h"
#include "programs/vitrine-install/tree.h"
#include "store/manifest.h"
#include "store/space.h"
#include "store/store.h"

enum { MOST_KEPT_SHOWS = 8 };

struct update {
	struct job *job;
	struct tree source;
	const char *file;    /* the name of the one that plays, or NULL for the folder */
	const json_t *parts; /* of a SHOW that is one file; else NULL */
	const char *old;     /* the present copy's folder, or NULL */
	GHashTable *old_files, *files;
	GHashTable *reused; /* of names, a set */
	int64_t listed_at, old_written;
	bool restamped;
};

/* A second edit within one tick of the file system's clock would leave its identity as it is,
 * so a file that young gets no stamp, and is read next time. */
static void stamp_of(const struct update *update, const struct entry *entry,
		     struct manifest_entry *listed)
{
	int64_t changed = entry->identity.changed;
	int64_t tick = changed % (10 * MILLISECOND) ? 20 * MILLISECOND : 2 * SECOND;
	bool young = llabs(update->listed_at - changed) < tick;
	g_strlcpy(listed->stamp, young ? "-" : entry->identity.text, sizeof listed->stamp);
}

/* Lists the file if the present copy has it, undamaged. */
static bool reuse(struct update *update, const struct entry *entry)
{
	const struct manifest_entry *old = g_hash_table_lookup(update->old_files, entry->name);
	g_autofree char *path = old ? g_build_filename(update->old, entry->name, NULL) : NULL;
	struct stat copy;
	if (!old || old->size != entry->size || stat(path, &copy) ||
	    (uint64_t)copy.st_size != old->size)
		return false;
	struct manifest_entry listed = *old;
	stamp_of(update, entry, &listed);
	if (*listed.stamp == '-' || !g_str_equal(listed.stamp, old->stamp) ||
	    clock_from_timespec(copy.st_mtim) > update->old_written || path_is_ini(entry->name)) {
		g_autoptr(GHashTable) one = manifest_create();
		if (!manifest_add(one, update->source.root, entry->name, &(struct error){0}) ||
		    !manifest_verify(one, update->old, &(struct error){0}))
			return false;
		memcpy(listed.sum,
		       ((struct manifest_entry *)g_hash_table_lookup(one, entry->name))->sum,
		       sizeof listed.sum);
	}
	update->restamped |= !g_str_equal(listed.stamp, old->stamp);
	g_hash_table_insert(update->files, g_strdup(entry->name),
			    g_memdup2(&listed, sizeof listed));
	return g_hash_table_add(update->reused, entry->name);
}

static bool add_entry(struct update *update, const struct entry *entry, const char *next)
{
	struct job *job = update->job;
	if (g_hash_table_contains(update->reused, entry->name)) {
		g_autofree char *from = g_build_filename(update->old, entry->name, NULL);
		g_autofree char *to = g_build_filename(next, entry->name, NULL);
		return !link(from, to) || error_set(&job->error, "%s: %m", to);
	}
	if (!tree_copy_entry(job, &update->source, entry, next))
		return false;
	struct manifest_entry *listed =
		entry->is_folder ? NULL
				 : manifest_add(update->files, next, entry->name, &job->error);
	if (listed)
		stamp_of(update, entry, listed);
	return listed || entry->is_folder;
}

/* A copy made during an update would be part old and part new. */
static bool stood_still(const struct update *update, const char *source)
{
	const struct tree *tree = &update->source;
	auto_tree struct tree now;
	bool same = tree_list_with(&now, source, update->parts, TREE_SKIP_STRANGERS,
				   &(struct error){0}) &&
		    now.entries->len == tree->entries->len;
	for (unsigned i = 0; same && i < now.entries->len; i++) {
		const struct entry *a = tree_entry(&now, i), *b = tree_entry(tree, i);
		same = g_str_equal(a->name, b->name) &&
		       (a->is_folder || g_str_equal(a->identity.text, b->identity.text));
	}
	return same;
}

static bool has_ini(GHashTable *files)
{
	GHashTableIter each;
	g_hash_table_iter_init(&each, files);
	for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
		if (!strchr(name, '/') && path_is_ini(name))
			return true;
	return false;
}

/* A file has gone, or has shrunk and is of a kind in which the check may not notice half. */
static bool has_lost_files(const struct update *update)
{
	GHashTableIter each;
	g_hash_table_iter_init(&each, update->old_files);
	for (void *name, *old; g_hash_table_iter_next(&each, &name, &old);) {
		const struct manifest_entry *now = g_hash_table_lookup(update->files, name);
		if (!now || (now->size < ((struct manifest_entry *)old)->size &&
			     !path_is_ini(name) && !path_has_extension(name, PICTURE_EXTENSIONS)))
			return true;
	}
	return false;
}

/* A bare folder's broken files are left out, unless one would take the place of a good one. */
static bool leave_out_skipped(struct update *update, const char *next)
{
	size_t i;
	json_t *skipped;
	json_array_foreach (update->job->skipped, i, skipped) {
		g_autofree char *name = g_strcompress(json_string_value(skipped));
		g_autofree char *path = g_build_filename(next, name, NULL);
		if (g_hash_table_contains(update->old_files, name) ||
		    !g_hash_table_remove(update->files, name) || unlink(path))
			return false;
	}
	return update->job->skipped != NULL;
}

static bool passes(struct update *update, const char *next, struct keep_terms terms)
{
	struct job *job = update->job;
	g_autofree char *show = g_build_filename(next, update->file, NULL);
	/* The first copy pushes out no better one, and must not burden the player's start. */
	g_autofree char *earlier =
		update->old ? g_build_filename(update->old, update->file, NULL) : NULL;
	g_autofree char *option = !earlier        ? g_strdup("--quick")
				  : update->parts ? NULL
						  : g_strconcat("--since=", earlier, NULL);
	if (!job_check(job, show, option) && !leave_out_skipped(update, next))
		return false;
	if ((terms.unsettled && has_lost_files(update)) ||
	    (terms.with_ini && !has_ini(update->files))) {
		job_flag(job, "unsettled");
		return error_set(&job->error, "the show has lost files, and may not be whole");
	}
	return true;
}

static bool copy_changes(struct update *update, const char *source, const char *line,
			 struct keep_terms terms)
{
	struct job *job = update->job;
	const struct tree *tree = &update->source;
	uint64_t bytes = 0, others = 0, new_files = 0;
	for (unsigned i = 0; i < tree->entries->len; i++) {
		const struct entry *entry = tree_entry(tree, i);
		if (!entry->is_folder && reuse(update, entry))
			continue;
		bytes += entry->size;
		others++;
		new_files += !entry->is_folder;
	}
	if (update->old && !new_files &&
	    g_hash_table_size(update->files) == g_hash_table_size(update->old_files)) {
		job_flag(job, "unchanged");
		/* Only new stamps, or a lost manifest, are worth wearing the card for. */
		if (update->restamped || !update->old_written)
			manifest_write(update->files, update->old, &(struct error){0});
		store_set_origin(update->old, update->file, &(struct error){0});
		return true;
	}
	g_autofree char *next = g_build_filename(line, "arriving", NULL);
	/* Nobody asked for this copy, so it takes half of the room at most. */
	bool copied = space_allows(2 * bytes, &job->error) && job_expect(job, bytes, others) &&
		      folder_add_folder(next, "", &job->error);
	for (unsigned i = 0; copied && i < tree->entries->len; i++)
		copied = add_entry(update, tree_entry(tree, i), next);
	if (!stood_still(update, source)) {
		job_flag(job, "overtaken");
		return error_set(&job->error, "the show changed while it was being copied");
	}
	return copied && passes(update, next, terms) && job_flush(job) &&
	       store_add(line, next, update->files, update->file, &job->error);
}

/* One from before there were manifests, or whose own is damaged, is taken as it is. */
static GHashTable *list_old_files(struct update *update)
{
	g_autofree char *path = g_strconcat(update->old, ".files", NULL);
	GHashTable *files = manifest_read(update->old);
	struct stat written;
	if (files && stat(path, &written) == 0)
		update->old_written = clock_from_timespec(written.st_mtim);
	auto_tree struct tree tree = {0};
	if (!files && tree_list(&tree, update->old, TREE_SKIP_STRANGERS, &(struct error){0}))
		files = tree_manifest(&tree, &(struct error){0});
	return files;
}

/* On a desk, where many shows are tried, the least recently played one goes. */
static void forget_oldest(const char *own)
{
	g_autofree char *oldest = NULL;
	time_t oldest_time = 0;
	int count = 1;
	for (const char *const *shelf = (const char *[]){"copies", "kept-1", NULL}; *shelf;
	     shelf++) {
		g_autofree char *folder = path_in_state(*shelf);
		g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
		for (const char *name; listing && (name = g_dir_read_name(listing));) {
			g_autofree char *path = g_build_filename(folder, name, NULL);
			struct stat status;
			if (g_str_equal(path, own) || stat(path, &status))
				continue;
			count++;
			if (!oldest || status.st_mtime < oldest_time) {
				g_free(oldest);
				oldest = g_steal_pointer(&path);
				oldest_time = status.st_mtime;
			}
		}
	}
	/* Out of sight first, so that half a copy is never played. */
	g_autofree char *leaving = g_build_filename(own, "leaving", NULL);
	if (count > MOST_KEPT_SHOWS && !rename(oldest, leaving))
		folder_remove(leaving);
}

static void keep_first(const char *line)
{
	g_autoptr(GPtrArray) list = store_list(line, &(struct error){0});
	if (list)
		store_sweep(line, list->len ? generation_at(list, 0)->number : -1, -1);
}

bool keep_show(struct job *job, const char *show, struct keep_terms terms)
{
	job_give_way();
	g_autofree char *line = store_line(show), *real = realpath(show, NULL);
	g_autoptr(GPtrArray) list = job_open_line(job, line);
	if (!list)
		return false;
	keep_first(line);
	forget_oldest(line);
	bool is_ini = real && path_is_ini(real);
	g_autofree char *source = is_ini ? g_path_get_dirname(real) : g_strdup(show);
	bool is_file = real && g_file_test(real, G_FILE_TEST_IS_REGULAR);
	json_auto_t *parts = is_file && !is_ini ? job_find_parts(job, real) : NULL;
	if (is_file && !is_ini && !parts)
		return false;
	if (parts)
		json_object_set(job->reply, "parts", parts);
	g_autoptr(GHashTable) files = manifest_create(),
			      reused = g_hash_table_new(g_str_hash, g_str_equal);
	struct update update = {job,
				.file = is_file ? strrchr(real, '/') + 1 : NULL,
				.parts = parts,
				.files = files,
				.reused = reused,
				.old = list->len ? generation_at(list, 0)->folder : NULL,
				.listed_at = clock_read(CLOCK_REALTIME)};
	g_autoptr(GHashTable) old_files = update.old ? list_old_files(&update) : NULL;
	if (!old_files)
		old_files = manifest_create();
	update.old_files = old_files;
	bool done =
		tree_list_with(&update.source, source, parts, TREE_SKIP_STRANGERS, &job->error) &&
		copy_changes(&update, source, line, terms);
	tree_finish(&update.source);
	keep_first(line);
	utimensat(AT_FDCWD, line, NULL, 0);
	return done;
}
