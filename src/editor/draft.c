#include "editor/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/path.h"
#include "base/record.h"
#include "control/lines.h"
#include "control/verbs.h"
#include "editor/document.h"
#include "editor/listing.h"
#include "editor/versions.h"
#include "store/store.h"

enum { FORMAT = 1, MOST_STEPS = 200, MOST_LABEL_LETTERS = 100 };

static json_t *steps_of(const json_t *record)
{
	return json_object_get(record, "steps");
}

static size_t position_of(const json_t *record)
{
	return json_integer_value(json_object_get(record, "position"));
}

static json_t *patch_at(const json_t *record, size_t index)
{
	return json_object_get(json_array_get(steps_of(record), index), "patch");
}

json_int_t draft_revision(const struct draft *draft)
{
	return json_integer_value(json_object_get(draft->record, "revision"));
}

json_t *draft_changes(const struct draft *draft)
{
	json_t *changes = json_object();
	for (size_t i = 0; i < position_of(draft->record); i++)
		patch_fold(changes, patch_at(draft->record, i));
	return changes;
}

const char *draft_label(const struct draft *draft, enum side toward)
{
	size_t index = position_of(draft->record) - (toward == BEFORE);
	return message_text(json_array_get(steps_of(draft->record), index), "label");
}

char *draft_ini(const struct draft *draft)
{
	return path_find_ini(draft->show) ?: g_strdup("show.ini");
}

static void sweep(const struct draft *draft)
{
	json_auto_t *wanted = json_copy(draft->uploads);
	json_object_set_new(wanted, message_text(draft->record, "base") ?: "", json_true());
	patch_list_versions(json_object_get(json_object_get(draft->record, "way_back"), "patch"),
			    wanted);
	for (size_t i = 0; i < json_array_size(steps_of(draft->record)); i++)
		patch_list_versions(patch_at(draft->record, i), wanted);
	versions_sweep(draft->versions, wanted);
}

/* Stores the record with these fields, and then has the files follow. */
static bool commit(struct draft *draft, json_t *fields, json_t *extras, json_t *patch,
		   enum side side, struct error *error)
{
	json_auto_t *record = json_copy(draft->record);
	json_object_update_new(
		record, json_pack("{sI sn}", "revision", draft_revision(draft) + 1, "author"));
	json_object_update_new(record, fields);
	json_object_update(record, extras);
	if (!record_save(draft->record_name, record, error))
		return false;
	if (patch && !patch_apply(patch, side, draft->versions, draft->show, OUR_FOLDER, error)) {
		struct error second;
		record_save(draft->record_name, draft->record, &second);
		patch_apply(patch, !side, draft->versions, draft->show, OUR_FOLDER, &second);
		return false;
	}
	json_decref(draft->record);
	draft->record = json_incref(record);
	sweep(draft);
	return true;
}

bool draft_note(struct draft *draft, json_t *extras, struct error *error)
{
	return commit(draft,
		      json_pack("{sI sO?}", "revision", draft_revision(draft), "author",
				json_object_get(draft->record, "author")),
		      extras, NULL, AFTER, error);
}

/* A history counts on the files that it has left alone. */
static bool flush(const struct draft *draft, struct error *error)
{
	return !syncfs(draft->lock) || error_set(error, "cannot store the draft: %m");
}

static json_t *make_step(const char *label, json_t *patch)
{
	g_autofree char *brief =
		g_utf8_substring(label, 0, MIN(g_utf8_strlen(label, -1), MOST_LABEL_LETTERS));
	return json_pack("{ss sO}", "label", brief, "patch", patch);
}

bool draft_step(struct draft *draft, const char *label, json_t *patch, json_t *extras,
		struct error *error)
{
	if (!json_array_size(steps_of(draft->record)) && !flush(draft, error))
		return false;
	json_t *steps = json_array();
	for (size_t i = 0; i < position_of(draft->record); i++)
		json_array_append(steps, json_array_get(steps_of(draft->record), i));
	json_array_append_new(steps, make_step(label, patch));
	if (json_array_size(steps) > MOST_STEPS) {
		json_auto_t *earliest = json_copy(patch_at(draft->record, 0));
		patch_fold(earliest, patch_at(draft->record, 1));
		json_array_remove(steps, 0);
		json_array_set_new(steps, 0, make_step("All earlier changes", earliest));
	}
	return commit(draft,
		      json_pack("{si so}", "position", (int)json_array_size(steps), "steps", steps),
		      extras, patch, AFTER, error);
}

bool draft_move(struct draft *draft, enum side toward, json_t *extras, struct error *error)
{
	if (!draft_label(draft, toward))
		return error_set(error, "there is nothing to %s",
				 toward == BEFORE ? "undo" : "redo");
	size_t index = position_of(draft->record) - (toward == BEFORE);
	return commit(draft, json_pack("{si}", "position", (int)index + (toward == AFTER)), extras,
		      patch_at(draft->record, index), toward, error);
}

static json_t *keep_listing(const struct draft *draft, const json_t *listing, struct error *error)
{
	g_autofree char *text = json_dumps(listing, JSON_COMPACT | JSON_SORT_KEYS);
	g_autoptr(GString) bytes = g_string_new(text);
	return versions_keep_bytes(draft->versions, bytes, error);
}

static bool take_file(const struct draft *draft, const struct source *source, const char *name,
		      struct error *error)
{
	g_autofree char *from = g_build_filename(source->folder, name, NULL);
	g_autofree char *to = g_build_filename(draft->show, name, NULL);
	g_autofree char *parent = g_path_get_dirname(to);
	if (g_mkdir_with_parents(parent, 0777))
		return error_set(error, "cannot write in %s: %m", parent);
	/* A text editor may write into the very file. */
	return file_duplicate(from, to, source->is_installed || !document_is_text(name), error);
}

static bool is_same_file(const char *folder, const char *other, const char *name)
{
	g_autofree char *a = g_build_filename(folder, name, NULL);
	g_autofree char *b = g_build_filename(other, name, NULL);
	struct stat first, second;
	return !stat(a, &first) && !stat(b, &second) && first.st_dev == second.st_dev &&
	       first.st_ino == second.st_ino;
}

/* `stale` has the paths where the draft differs from the published show. */
static bool take_files(const struct draft *draft, const struct source *source, json_t *stale,
		       struct error *error)
{
	json_auto_t *gone = json_object();
	const char *name;
	json_t *value;
	json_object_foreach (stale, name, value)
		if (!json_object_get(source->listing, name))
			json_object_set_new(gone, name, json_pack("[nn]"));
	if (!patch_apply(gone, AFTER, draft->versions, draft->show, OUR_FOLDER, error))
		return false;
	json_object_foreach (source->listing, name, value) {
		/* An install knows what it has already by the inode. */
		bool wanted = source->is_installed
				      ? !is_same_file(source->folder, draft->show, name)
				      : json_object_get(stale, name) != NULL;
		if (wanted && !take_file(draft, source, name, error))
			return false;
	}
	return true;
}

static void set_base(struct draft *draft, json_t *listing)
{
	json_decref(draft->base);
	draft->base = listing;
}

bool draft_follow(struct draft *draft, const struct source *source, json_t *extras,
		  struct error *error)
{
	json_auto_t *stale = listing_compare(draft->base, source->listing);
	json_object_update_new(stale, draft_changes(draft));
	json_auto_t *base = keep_listing(draft, source->listing, error);
	bool as_it_was = json_equal(base, json_object_get(draft->record, "base")) &&
			 !json_array_size(steps_of(draft->record)) && !extras;
	if (!base || (!as_it_was &&
		      !commit(draft, json_pack("{sO s[] si}", "base", base, "steps", "position", 0),
			      extras, NULL, AFTER, error)))
		return false;
	bool taken = take_files(draft, source, stale, error);
	if (!taken) {
		folder_remove(draft->show);
		mkdir(draft->show, 0777);
	}
	set_base(draft, taken ? json_incref(source->listing) : json_object());
	return taken;
}

bool draft_rebase(struct draft *draft, const struct source *source, struct error *error)
{
	json_auto_t *paths = listing_compare(draft->base, source->listing), *patch = json_object();
	json_object_update_new(paths, draft_changes(draft));
	const char *name;
	json_t *value;
	json_object_foreach (paths, name, value) {
		g_autofree char *theirs = g_build_filename(source->folder, name, NULL);
		g_autofree char *ours = g_build_filename(draft->show, name, NULL);
		json_auto_t *before = json_object_get(source->listing, name)
					      ? versions_keep_file(draft->versions, theirs, error)
					      : json_null();
		json_auto_t *after =
			before ? versions_keep_file(draft->versions, ours, error) : NULL;
		if (!after)
			return false;
		patch_note(patch, name, before, after);
	}
	json_auto_t *base = keep_listing(draft, source->listing, error);
	if (!base || !flush(draft, error) ||
	    !commit(draft,
		    json_pack("{sO s[o] si}", "base", base, "steps",
			      make_step("The draft's changes", patch), "position", 1),
		    NULL, NULL, AFTER, error))
		return false;
	set_base(draft, json_incref(source->listing));
	return true;
}

/* The files may be a step behind the record, or ahead of it if that could not be put back. */
static bool catch_up(struct draft *draft, struct error *error)
{
	json_auto_t *present = json_object();
	size_t count = json_array_size(steps_of(draft->record)), done = position_of(draft->record);
	for (size_t i = count; i-- > done;)
		json_object_update_new(present, patch_reverse(patch_at(draft->record, i)));
	for (size_t i = 0; i < done; i++)
		json_object_update(present, patch_at(draft->record, i));
	g_autofree char *base =
		versions_path(draft->versions, json_object_get(draft->record, "base"));
	/* With no base, every file of the published show counts as changed, and none is
	 * overwritten. */
	set_base(draft, json_load_file(base, 0, NULL) ?: json_object());
	return patch_apply(present, AFTER, draft->versions, draft->show, OUR_FOLDER, error);
}

/* Everything but the record, and the versions that it names. */
static void clear_out(const struct draft *draft, bool with_show)
{
	g_autoptr(GDir) folder = g_dir_open(draft->folder, 0, NULL);
	for (const char *name; folder && (name = g_dir_read_name(folder));) {
		g_autofree char *path = g_build_filename(draft->folder, name, NULL);
		if (!g_str_has_prefix(name, "draft.json") && !g_str_equal(path, draft->versions) &&
		    (with_show || !g_str_equal(path, draft->show)))
			folder_remove(path);
	}
}

static void draft_destroy(struct draft *draft)
{
	close_file(&draft->lock);
	json_decref(draft->record);
	json_decref(draft->base);
	json_decref(draft->uploads);
	g_free(draft->record_name);
	g_free(draft->folder);
	g_free(draft->show);
	g_free(draft->versions);
	g_free(draft);
}

static bool load(struct draft *draft, struct error *error)
{
	struct error damage;
	draft->record = record_load(draft->record_name, &damage);
	json_int_t format = json_integer_value(json_object_get(draft->record, "format"));
	if (format > FORMAT)
		return error_set(error,
				 "a later release wrote the draft in %s; it is left as it is",
				 draft->folder);
	if (!draft->record)
		draft->record = json_pack("{si s[]}", "format", FORMAT, "steps");
	if (*damage.text) {
		g_autofree char *rescued = g_strconcat(draft->folder, "-rescued", NULL);
		folder_remove(rescued);
		bool kept = !rename(draft->show, rescued);
		error_set(&draft->remark,
			  "the draft's history is damaged, so this is a new one%s%s",
			  kept ? "; the files of the old are in " : "", kept ? rescued : "");
	}
	bool has_history = json_array_size(steps_of(draft->record)) > 0;
	clear_out(draft, !has_history);
	if (has_history)
		return catch_up(draft, error);
	return !mkdir(draft->show, 0777) || error_set(error, "%s: %m", draft->show);
}

/* From the state folder. */
static char *name_folder(const char *named)
{
	g_autofree char *line = store_line(named), *key = g_path_get_basename(line);
	return g_build_filename("drafts", key, NULL);
}

struct draft *draft_open(const char *named, struct error *error)
{
	g_autofree char *name = name_folder(named), *path = path_in_state(name);
	g_autofree char *versions = g_build_filename(path, "versions", NULL);
	char *folder = g_mkdir_with_parents(versions, 0700) ? NULL : realpath(path, NULL);
	if (!folder) {
		error_set(error, "cannot store a draft in %s: %m", path);
		return NULL;
	}
	struct draft *draft = g_new(struct draft, 1);
	*draft = (struct draft){g_build_filename(name, "draft.json", NULL),
				folder,
				g_build_filename(folder, "show", NULL),
				g_build_filename(folder, "versions", NULL),
				open(folder, O_RDONLY | O_CLOEXEC),
				.base = json_object(),
				.uploads = json_object()};
	if (flock(draft->lock, LOCK_EX | LOCK_NB))
		error_set(error, "another Vitrine on this machine has this show's draft open");
	else if (load(draft, error))
		return draft;
	draft_destroy(draft);
	return NULL;
}

void draft_close(struct draft *draft)
{
	if (!draft)
		return;
	json_object_clear(draft->uploads);
	sweep(draft);
	clear_out(draft, !json_array_size(steps_of(draft->record)));
	draft_destroy(draft);
}

void draft_tidy(const char *named)
{
	g_autofree char *name = name_folder(named), *folder = path_in_state(name);
	g_autofree char *record = g_build_filename(folder, "draft.json", NULL);
	json_auto_t *stored = json_load_file(record, 0, NULL);
	g_autofree char *show = g_build_filename(folder, "show", NULL);
	/* A damaged one waits for somebody who can be told. */
	if (stored && !json_array_size(steps_of(stored)) && !access(show, F_OK))
		draft_close(draft_open(named, &(struct error){0}));
}
