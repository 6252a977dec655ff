#include "editor/editor.h"

#include "base/clock.h"
#include "base/member.h"
#include "base/path.h"
#include "control/verbs.h"
#include "editor/conflict.h"
#include "editor/document.h"
#include "editor/edits.h"
#include "editor/publish.h"
#include "editor/report.h"
#include "editor/versions.h"

#define IN_USE_FOR (30 * SECOND)
#define LONGEST_DOWNLOAD (3600 * SECOND)
enum { REMEMBERED_IDS = 20, LONGEST_ID = 100 };
enum { SHARE = 20 }; /* of the time, at most, goes on copying that fails */

struct editor {
	const struct host *host;
	GMutex mutex;
	struct preview *preview;
	struct draft *draft; /* NULL while nobody is editing */
	struct source source;
	bool publishing; /* then both of those stand still */
	int64_t needed_until;
	struct error failure; /* to follow the published show */
	int64_t next_try;
	json_t *contents, *problems, *conflict; /* as last worked out */
};

#define HOLD(editor) \
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&(editor)->mutex)

static bool on_deserted(void *data)
{
	struct editor *editor = data;
	HOLD(editor);
	/* At a desk it ends soon enough, and opening it again may mean copying the folder. */
	if (!editor->host->socket)
		return true;
	/* A page that is out of sight asks nothing while its uploads go on. */
	if (editor->publishing || clock_now() < editor->needed_until ||
	    (editor->draft && draft_has_uploads(editor->draft)))
		return false;
	g_clear_pointer(&editor->draft, draft_close);
	g_clear_pointer(&editor->contents, json_decref);
	g_clear_pointer(&editor->problems, json_decref);
	source_finish(&editor->source);
	return draft_tidy(member_text_or_null(editor->host->settings, "show"));
}

struct editor *editor_create(const struct host *host)
{
	draft_tidy(member_text_or_null(host->settings, "show"));
	return g_memdup2(&(struct editor){host}, sizeof(struct editor));
}

void editor_close(struct editor *editor)
{
	for (g_mutex_lock(&editor->mutex); editor->publishing; g_mutex_lock(&editor->mutex)) {
		g_mutex_unlock(&editor->mutex);
		g_usleep(G_USEC_PER_SEC / 20);
	}
	g_clear_pointer(&editor->draft, draft_close);
}

static struct preview *preview_of(struct editor *editor)
{
	return editor->preview = editor->preview ?: preview_create(on_deserted, editor);
}

struct preview *editor_preview(struct editor *editor)
{
	HOLD(editor);
	return preview_of(editor);
}

static bool is_overtaken(const struct editor *editor)
{
	return !editor->publishing && !json_equal(editor->draft->base, editor->source.listing);
}

static void need_for(struct editor *editor, int64_t duration)
{
	editor->needed_until = MAX(editor->needed_until, clock_now() + duration);
}

static bool follow(struct editor *editor, struct error *error)
{
	int64_t start = clock_now();
	if (start >= editor->next_try) {
		if (draft_follow(editor->draft, &editor->source, NULL, &editor->failure))
			return true;
		editor->next_try = start + (clock_now() - start) * SHARE;
	}
	*error = editor->failure;
	return false;
}

/* Opens the draft, and has one with no changes follow the published show. */
static bool enter(struct editor *editor, bool fresh, struct error *error)
{
	need_for(editor, IN_USE_FOR);
	if (editor->publishing)
		return true;
	if (!source_look(&editor->source, editor->host, fresh, error))
		return false;
	if (!editor->draft &&
	    !(editor->draft =
		      draft_open(member_text_or_null(editor->host->settings, "show"), error)))
		return false;
	publish_recover(editor->draft, &editor->source);
	return !is_overtaken(editor) || draft_has_changes(editor->draft) || follow(editor, error);
}

static json_t *describe_conflict(struct editor *editor)
{
	if (!is_overtaken(editor))
		return json_null();
	g_autofree char *id = conflict_id(editor->draft, &editor->source);
	if (g_strcmp0(id, member_text_or_null(editor->conflict, "id")) != 0) {
		json_decref(editor->conflict);
		editor->conflict = conflict_describe(editor->draft, &editor->source);
	}
	return json_incref(editor->conflict);
}

static bool is_of_revision(const json_t *report, json_int_t revision)
{
	return report && member_whole(report, "revision") == revision;
}

static bool read_contents(struct editor *editor, struct error *error)
{
	if (!is_of_revision(editor->contents, draft_revision(editor->draft))) {
		json_decref(editor->contents);
		editor->contents = report_contents(editor->draft, error);
	}
	return editor->contents;
}

static json_t *describe(struct editor *editor, json_t *preview, json_int_t known)
{
	struct error error;
	json_int_t revision = draft_revision(editor->draft);
	if (!read_contents(editor, &error))
		return reply_failure(error.text);
	/* Another revision's lines would point at the wrong keys. */
	if (is_of_revision(preview, revision) && json_object_get(preview, "errors")) {
		json_decref(editor->problems);
		editor->problems =
			report_problems(editor->draft, editor->contents, preview,
					report_screen(editor->contents, &editor->source));
	}
	json_object_set_new(preview, "problem", report_absence(editor->problems, preview));
	json_object_del(preview, "errors");
	json_object_del(preview, "warnings");
	json_object_update_missing_new(
		preview, json_pack("{sn sn sn s[]}", "scene", "language", "picture", "zones"));

	json_t *result = json_copy(editor->contents);
	if (known == revision) {
		json_object_del(result, "sections");
		json_object_del(result, "files");
	}
	const struct source *source = &editor->source;
	json_object_update_new(result, json_pack("{so so s{ss sb sb sb} sO so}", "problems",
						 json_incref(editor->problems) ?: json_array(),
						 "conflict", describe_conflict(editor), "publish",
						 "to", source->in_place ? "folder" : "unit",
						 "lasts", source->lasts, "can_roll_back",
						 publish_can_roll_back(editor->draft, source),
						 "busy", editor->publishing, "preview", preview,
						 "templates", report_templates()));
	return reply_success(result);
}

/* Lets go of the mutex while the preview catches up. */
static json_t *describe_when_shown(struct editor *editor, json_int_t known)
{
	struct error error;
	if (!read_contents(editor, &error))
		return reply_failure(error.text);
	int64_t ticket = preview_want(preview_of(editor), editor->draft,
				      report_screen(editor->contents, &editor->source),
				      editor->source.timezone);
	need_for(editor, IN_USE_FOR);
	g_mutex_unlock(&editor->mutex);
	json_auto_t *preview = preview_await(editor->preview, ticket);
	g_mutex_lock(&editor->mutex);
	return describe(editor, preview, known);
}

json_t *editor_describe(struct editor *editor, json_int_t known)
{
	HOLD(editor);
	struct error error;
	return enter(editor, false, &error) ? describe_when_shown(editor, known)
					    : reply_failure(error.text);
}

static json_t *conflicting(const char *cause)
{
	return reply_flag(reply_failure(cause), "conflict");
}

static bool was_applied(const struct editor *editor, const json_t *request)
{
	size_t i;
	json_t *id;
	json_array_foreach (json_object_get(editor->draft->record, "recent"), i, id)
		if (json_equal(id, json_object_get(request, "id")))
			return true;
	return false;
}

/* NULL if the change may go ahead; then `extras` is what the record should remember of it. */
static json_t *refuse(const struct editor *editor, const json_t *request, json_t **extras)
{
	const char *name, *id;
	json_int_t seen, revision = draft_revision(editor->draft);
	if (json_unpack((json_t *)request, "{ss ss sI}", "editor", &name, "id", &id, "revision",
			&seen) ||
	    strlen(name) > LONGEST_ID || strlen(id) > LONGEST_ID)
		return reply_failure("a change needs its editor, id and revision");
	if (editor->publishing)
		return reply_failure("the draft is being published; try again when that is done");
	const json_t *author = json_object_get(editor->draft->record, "author");
	json_int_t since = g_strcmp0(name, member_text_or_null(author, "editor"))
				   ? revision
				   : member_whole(author, "since");
	if (seen < since || seen > revision)
		return conflicting(
			"the draft has been changed from elsewhere since you began this");
	json_t *recent =
		json_copy(json_object_get(editor->draft->record, "recent")) ?: json_array();
	json_array_insert_new(recent, 0, json_string(id));
	json_array_remove(recent, REMEMBERED_IDS);
	*extras = json_pack("{s{ss sI} so}", "author", "editor", name, "since", since, "recent",
			    recent);
	return NULL;
}

static bool step(struct editor *editor, const char *label, json_t *patch, json_t *extras,
		 struct error *error)
{
	json_auto_t *owned = patch;
	return owned &&
	       (!json_object_size(owned) || draft_step(editor->draft, label, owned, extras, error));
}

static bool discard(struct editor *editor, json_t *extras, struct error *error)
{
	if (is_overtaken(editor))
		return conflict_resolve(editor->draft, &editor->source, DISCARD_DRAFT, extras,
					error);
	json_auto_t *changes = draft_changes(editor->draft);
	return step(editor, CONFLICT_DISCARD, patch_reverse(changes), extras, error);
}

static bool resolve(struct editor *editor, const json_t *request, json_t *extras,
		    struct error *error)
{
	static const char *const words[] = {
		[KEEP_BOTH] = "both", [KEEP_DRAFT] = "draft", [KEEP_SHOW] = "show"};
	for (enum keep keep = 0; keep < G_N_ELEMENTS(words); keep++)
		if (!g_strcmp0(words[keep], member_text_or_null(request, "keep")))
			return conflict_resolve(editor->draft, &editor->source, keep, extras,
						error);
	return error_set(error, "keep must be both, draft or show");
}

static bool change(struct editor *editor, const char *verb, const json_t *request, json_t *extras,
		   struct error *error)
{
	if (g_str_equal(verb, "edit"))
		return step(editor, member_text_or_null(request, "label") ?: "Edit",
			    edits_to_patch(editor->draft, &editor->source,
					   json_object_get(request, "edits"), error),
			    extras, error);
	if (g_str_equal(verb, "discard"))
		return discard(editor, extras, error);
	if (g_str_equal(verb, "resolve"))
		return resolve(editor, request, extras, error);
	return draft_move(editor->draft, g_str_equal(verb, "undo") ? BEFORE : AFTER, extras, error);
}

json_t *editor_change(struct editor *editor, const char *verb, const json_t *request)
{
	HOLD(editor);
	struct error error;
	bool resolving = g_str_equal(verb, "resolve");
	if (!enter(editor, resolving, &error))
		return reply_failure(error.text);
	if (was_applied(editor, request))
		return describe_when_shown(editor, -1);
	json_auto_t *extras = NULL;
	json_t *refusal = refuse(editor, request, &extras);
	if (refusal)
		return refusal;
	g_autofree char *conflict = resolving ? conflict_id(editor->draft, &editor->source) : NULL;
	if (resolving && g_strcmp0(conflict, member_text_or_null(request, "conflict")) != 0)
		return conflicting("the show has changed again; look once more before you choose");
	if (!change(editor, verb, request, extras, &error))
		return reply_failure(error.text);
	/* Undoing every change ends a conflict, as the draft then follows the show. The change is
	 * made whatever comes of that. */
	if (is_overtaken(editor) && !draft_has_changes(editor->draft))
		follow(editor, &error);
	return describe_when_shown(editor, -1);
}

json_t *editor_publish(struct editor *editor, const json_t *request, json_t *job)
{
	HOLD(editor);
	struct error error;
	if (!enter(editor, true, &error))
		return reply_failure(error.text);
	json_auto_t *extras = NULL;
	json_t *reply = refuse(editor, request, &extras);
	if (reply)
		return reply;
	if (is_overtaken(editor))
		return conflicting("the published show has changed since this draft began");
	if (!draft_has_changes(editor->draft))
		return reply_failure("the draft is the same as the published show");
	if (!publish_mark(editor->draft, &editor->source, true, &error))
		return reply_failure(error.text);
	editor->publishing = true;
	g_mutex_unlock(&editor->mutex);
	reply = publish_deliver(editor->draft, &editor->source, editor->host, job);
	g_mutex_lock(&editor->mutex);
	editor->publishing = false;
	if (!reply_is_ok(reply)) {
		publish_mark(editor->draft, &editor->source, false, &error);
	} else if (!publish_conclude(editor->draft, &editor->source, editor->host, extras,
				     &error)) {
		json_object_update_missing_new(reply, json_pack("{s[]}", "warnings"));
		json_array_append_new(json_object_get(reply, "warnings"),
				      message_string(error.text));
	}
	return reply;
}

json_t *editor_roll_back(struct editor *editor, json_t *job)
{
	g_autoptr(GMutexLocker) held = g_mutex_locker_new(&editor->mutex);
	struct error error;
	if (!enter(editor, true, &error))
		return reply_failure(error.text);
	if (editor->publishing)
		return reply_failure("the draft is being published");
	if (editor->source.in_place)
		return publish_roll_back(editor->draft, &editor->source, editor->host);
	g_clear_pointer(&held, g_mutex_locker_free);
	json_auto_t *request = json_pack("{ss}", "verb", "rollback");
	return host_change(editor->host, request, NULL, job);
}

json_t *editor_upload(struct editor *editor, const char *file)
{
	HOLD(editor);
	struct error error;
	json_t *name = enter(editor, false, &error) ? draft_keep_upload(editor->draft, file, &error)
						    : NULL;
	return name ? reply_success(name) : reply_failure(error.text);
}

static char *spell_for_reading(const struct draft *draft, const char *name, struct error *error)
{
	g_autofree char *spelt = edits_spell(draft, name, error);
	if (!spelt || !path_may_hold_passwords(spelt))
		return g_steal_pointer(&spelt);
	error_set(error, "%s is not shown, as it may hold passwords", spelt);
	return NULL;
}

json_t *editor_read(struct editor *editor, const char *name)
{
	HOLD(editor);
	struct error error;
	g_autofree char *spelt = enter(editor, false, &error)
					 ? spell_for_reading(editor->draft, name, &error)
					 : NULL;
	if (!spelt)
		return reply_failure(error.text);
	g_autofree char *ini = draft_ini(editor->draft);
	g_autofree char *path = g_build_filename(editor->draft->show, spelt, NULL);
	g_autoptr(GString) bytes = g_str_equal(spelt, ini) ? edits_read_ini(editor->draft, &error)
							   : file_read(path, spelt, &error);
	json_t *document = bytes ? document_read(bytes, spelt, &error) : NULL;
	if (!document)
		return reply_failure(error.text);
	json_object_set_new(document, "revision", json_integer(draft_revision(editor->draft)));
	return reply_success(document);
}

json_t *editor_locate(struct editor *editor, const char *name)
{
	HOLD(editor);
	struct error error;
	if (!enter(editor, false, &error))
		return reply_failure(error.text);
	if (!name)
		need_for(editor, LONGEST_DOWNLOAD);
	g_autofree char *spelt =
		name ? spell_for_reading(editor->draft, name, &error) : g_strdup("");
	g_autofree char *path = spelt ? g_build_filename(editor->draft->show, spelt, NULL) : NULL;
	return path ? reply_success(message_string(path)) : reply_failure(error.text);
}
