#include "editor/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/descriptor.h"
#include "base/disk.h"
#include "base/folder.h"
#include "base/member.h"
#include "base/path.h"
#include "base/record.h"
#include "base/text.h"
#include "editor/listing.h"
#include "editor/versions.h"
#include "store/store.h"

#define UPLOADS_LAST (6 * 3600 * SECOND)
#define SPENT_HISTORY_LASTS (24 * 3600 * SECOND)
enum { FORMAT = 1, MOST_STEPS = 200, MOST_LABEL_LETTERS = 100 };
enum { MOST_PATHS = 30000 }; /* in all the steps, so that the record can hold them */

static json_t *steps_of(const json_t *record)
{
	return json_object_get(record, "steps");
}

static size_t position_of(const json_t *record)
{
	return member_whole(record, "position");
}

static json_t *patch_at(const json_t *record, size_t index)
{
	return json_object_get(json_array_get(steps_of(record), index), "patch");
}

json_int_t draft_revision(const struct draft *draft)
{
	return member_whole(draft->record, "revision");
}

static json_t *changes_of(const json_t *record)
{
	json_t *changes = json_object();
	for (size_t i = 0; i < position_of(record); i++)
		patch_fold(changes, patch_at(record, i));
	return changes;
}

json_t *draft_changes(const struct draft *draft)
{
	return changes_of(draft->record);
}

bool draft_has_changes(const struct draft *draft)
{
	json_auto_t *changes = draft_changes(draft);
	return json_object_size(changes) > 0;
}

const char *draft_label(const struct draft *draft, enum side toward)
{
	size_t index = position_of(draft->record) - (toward == BEFORE);
	return member_text_or_null(json_array_get(steps_of(draft->record), index), "label");
}

char *draft_ini(const struct draft *draft)
{
	return path_find_ini(draft->show) ?: g_strdup("show.ini");
}

static void sweep(const struct draft *draft)
{
	json_auto_t *wanted = json_object();
	json_object_set_new(wanted, member_text(draft->record, "base"), json_true());
	patch_list_versions(json_object_get(json_object_get(draft->record, "way_back"), "patch"),
			    wanted);
	for (size_t i = 0; i < json_array_size(steps_of(draft->record)); i++)
		patch_list_versions(patch_at(draft->record, i), wanted);
	const char *name;
	json_t *came;
	void *next;
	json_object_foreach_safe (draft->uploads, next, name, came)
		if (json_object_get(wanted, name) ||
		    clock_now() - json_integer_value(came) > UPLOADS_LAST)
			json_object_del(draft->uploads, name);
	json_object_update(wanted, draft->uploads);
	versions_sweep(draft->versions, wanted);
}

json_t *draft_keep_upload(struct draft *draft, const char *file, struct error *error)
{
	json_t *name = versions_keep_file(draft->versions, file, error);
	if (json_is_string(name))
		json_object_set_new(draft->uploads, json_string_value(name),
				    json_integer(clock_now()));
	return name;
}

bool draft_has_uploads(struct draft *draft)
{
	sweep(draft);
	return json_object_size(draft->uploads) > 0;
}

/* Changes count on the files that they have left alone. */
static bool flush(const struct draft *draft, struct error *error)
{
	return !syncfs(draft->lock) || error_set(error, "cannot store the draft: %m");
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
	if ((patch && !draft_has_changes(draft) && !flush(draft, error)) ||
	    !record_save(draft->record_name, record, error))
		return false;
	if (patch && !patch_apply(patch, side, draft->versions, draft->show, error)) {
		struct error second;
		record_save(draft->record_name, draft->record, &second);
		patch_apply(patch, !side, draft->versions, draft->show, &second);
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

static json_t *make_step(const char *label, json_t *patch)
{
	g_autofree char *brief = text_first(label, MOST_LABEL_LETTERS);
	return json_pack("{ss sO}", "label", brief, "patch", patch);
}

static bool is_too_long(const json_t *steps)
{
	size_t count = json_array_size(steps), paths = 0;
	for (size_t i = 0; i < count; i++)
		paths += json_object_size(json_object_get(json_array_get(steps, i), "patch"));
	return count > MOST_STEPS || (count > 2 && paths > MOST_PATHS);
}

bool draft_step(struct draft *draft, const char *label, json_t *patch, json_t *extras,
		struct error *error)
{
	json_t *steps = json_array();
	for (size_t i = 0; i < position_of(draft->record); i++)
		json_array_append(steps, json_array_get(steps_of(draft->record), i));
	json_array_append_new(steps, make_step(label, patch));
	json_auto_t *earliest = is_too_long(steps) ? json_copy(patch_at(draft->record, 0)) : NULL;
	for (size_t i = 1; is_too_long(steps); i++) {
		patch_fold(earliest, patch_at(draft->record, i));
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
	return patch_apply(gone, AFTER, draft->versions, draft->show, error) &&
	       source_lend(source, draft->show, stale, error);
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
			 !draft_has_changes(draft) && !extras;
	if (!base || (!as_it_was &&
		      !commit(draft, json_pack("{sO s[] si}", "base", base, "steps", "position", 0),
			      extras, NULL, AFTER, error)))
		return false;
	bool taken = take_files(draft, source, stale, error);
	if (!taken) {
		folder_remove(draft->show);
		mkdir(draft->show, 0777);
	}
	set_base(draft, taken ? json_incref(source->listing) : NULL);
	return taken;
}

json_t *draft_keep_published(const struct draft *draft, const struct source *source,
			     const char *name, struct error *error)
{
	if (!json_object_get(source->listing, name))
		return json_null();
	g_autofree char *path = g_build_filename(source->folder, name, NULL);
	g_autoptr(GString) text = g_string_new(source_made_up(source, name));
	return text->len ? versions_keep_bytes(draft->versions, text, error)
			 : versions_keep_file(draft->versions, path, error);
}

json_t *draft_differences(const struct draft *draft, const struct source *source,
			  struct error *error)
{
	json_auto_t *paths = listing_compare(draft->base, source->listing), *patch = json_object();
	json_object_update_new(paths, draft_changes(draft));
	const char *name;
	json_t *value;
	json_object_foreach (paths, name, value) {
		g_autofree char *ours = g_build_filename(draft->show, name, NULL);
		json_auto_t *before = draft_keep_published(draft, source, name, error);
		json_auto_t *after =
			before ? versions_keep_file(draft->versions, ours, error) : NULL;
		if (!after)
			return NULL;
		patch_note(patch, name, before, after);
	}
	return json_incref(patch);
}

bool draft_rebase(struct draft *draft, const struct source *source, struct rebase rebase,
		  json_t *extras, struct error *error)
{
	json_auto_t *steps = json_pack("[o]", make_step("The draft's changes", rebase.differences));
	if (json_object_size(rebase.then))
		json_array_append_new(steps, make_step(rebase.label, rebase.then));
	json_auto_t *base = keep_listing(draft, source->listing, error);
	if (!base || !flush(draft, error) ||
	    !commit(draft,
		    json_pack("{sO sO si}", "base", base, "steps", steps, "position",
			      rebase.undone ? 0 : (int)json_array_size(steps)),
		    extras, rebase.undone ? rebase.differences : rebase.then,
		    rebase.undone ? BEFORE : AFTER, error))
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
	return patch_apply(present, AFTER, draft->versions, draft->show, error);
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
	json_int_t format = member_whole(draft->record, "format");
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
	bool has_changes = draft_has_changes(draft);
	clear_out(draft, !has_changes);
	if (has_changes)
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
	clear_out(draft, !draft_has_changes(draft));
	draft_destroy(draft);
}

bool draft_tidy(const char *named)
{
	g_autofree char *name = name_folder(named), *folder = path_in_state(name);
	g_autofree char *record = g_build_filename(folder, "draft.json", NULL);
	g_autofree char *show = g_build_filename(folder, "show", NULL);
	struct error ignored;
	json_auto_t *stored = record_peek(record, &ignored), *changes = changes_of(stored);
	struct stat file;
	/* A damaged one waits for somebody who can be told. */
	if (!stored || json_object_size(changes) || stat(record, &file))
		return true;
	bool has_history = json_array_size(steps_of(stored)) > 0;
	bool expired = has_history && disk_age(&file) > SPENT_HISTORY_LASTS;
	struct draft *draft = expired || !access(show, F_OK) ? draft_open(named, &ignored) : NULL;
	if (draft && expired && json_equal(draft->record, stored))
		commit(draft, json_pack("{s[] si}", "steps", "position", 0), NULL, NULL, AFTER,
		       &ignored);
	draft_close(draft);
	return !has_history || expired;
}
