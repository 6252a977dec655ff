#include "editor/edits.h"

#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/member.h"
#include "base/path.h"
#include "base/problems.h"
#include "base/templates.h"
#include "base/text.h"
#include "control/tool.h"
#include "editor/document.h"
#include "editor/listing.h"
#include "editor/versions.h"
#include "show/bare.h"
#include "show/ini-edit.h"
#include "store/manifest.h"

enum { MOST_EDITS = 5000 };

struct work {
	const struct draft *draft;
	const struct source *source;
	json_t *patch;
	GHashTable *texts; /* by path: those being edited, which are not in the patch yet */
	const char *ini;
	struct error *error;
};

/* The show.ini of a bare folder; an empty one where nothing plays. Even with one, `error` says what
 * it leaves out. */
static GString *spell_out(const char *show, struct error *error)
{
	g_autoptr(GString) text = NULL;
	g_autoptr(GPtrArray) lost = problems_create();
	int status =
		tool_run((const char *[]){"vitrine-player", "ini", show, NULL}, &text, lost, error);
	if (status < 0 || (status > 0 && g_str_has_suffix(error->text, BARE_TOO_MANY)))
		return NULL;
	g_ptr_array_add(lost, NULL);
	g_autofree char *all = g_strjoinv("\n", (char **)lost->pdata);
	error_set(error, "%s", status == 0 ? all : "");
	return g_steal_pointer(&text);
}

GString *edits_read_ini(const struct draft *draft, struct error *error)
{
	g_autofree char *name = draft_ini(draft), *path = g_build_filename(draft->show, name, NULL);
	return access(path, F_OK) ? spell_out(draft->show, error) : file_read(path, name, error);
}

static bool is_fit_name(const char *name)
{
	for (const char *letter = name; *letter; letter++)
		if (g_ascii_iscntrl(*letter) || *letter == '\\')
			return false;
	return *name && strlen(name) <= NAME_MAX && !path_is_litter(name);
}

char *edits_spell(const struct draft *draft, const char *written, struct error *error)
{
	g_auto(GStrv) parts = g_strsplit(written ?: "", "/", 0);
	g_autofree char *path = g_strdup(draft->show);
	bool fit = *parts && g_strv_length(parts) <= MOST_DEPTH;
	for (char **part = parts; fit && *part; part++) {
		g_autofree char *folder = g_steal_pointer(&path);
		path = path_resolve_either(draft->show, folder, *part, &(struct error){0});
		/* Names that are there already stay, however odd; "." and ".." are litter. */
		fit = path ? !path_is_litter(*part) && *part[0] && g_str_has_prefix(path, folder) &&
				      g_file_test(path, G_FILE_TEST_IS_DIR) == (part[1] != NULL)
			   : is_fit_name(*part);
		path = path ?: g_build_filename(folder, *part, NULL);
	}
	if (fit && strlen(path) < PATH_MAX / 2)
		return g_strdup(path + strlen(draft->show) + 1);
	error_set(error, "a file of this show cannot be called \"%.200s\"", written ?: "");
	return NULL;
}

/* Where that file is, with the edits so far; NULL if there is none. */
static char *locate(const struct work *work, const char *name)
{
	const json_t *version = patch_side(work->patch, name, AFTER);
	g_autofree char *path = g_build_filename(work->draft->show, name, NULL);
	if (version)
		return json_is_null(version) ? NULL : versions_path(work->draft->versions, version);
	return access(path, F_OK) ? NULL : g_steal_pointer(&path);
}

/* Takes the reference to `after`, which is NULL after a failure. */
static bool replace(struct work *work, const char *name, json_t *after)
{
	g_autofree char *path = g_build_filename(work->draft->show, name, NULL);
	json_auto_t *kept = after;
	json_auto_t *before =
		after ? versions_keep_file(work->draft->versions, path, work->error) : NULL;
	if (before)
		patch_note(work->patch, name, before, kept);
	return before;
}

static bool replace_whole(struct work *work, const char *name, json_t *after)
{
	g_hash_table_remove(work->texts, name);
	return replace(work, name, after);
}

static GString *open_text(struct work *work, const char *name)
{
	GString *text = g_hash_table_lookup(work->texts, name);
	if (text)
		return text;
	g_autofree char *path = locate(work, name);
	text = path                           ? file_read(path, name, work->error)
	       : g_str_equal(name, work->ini) ? edits_read_ini(work->draft, work->error)
					      : g_string_new(NULL);
	if (text)
		g_hash_table_insert(work->texts, g_strdup(name), text);
	return text;
}

static bool edit_ini(struct work *work, const json_t *edit)
{
	GString *text = open_text(work, work->ini);
	return text && ini_edit(text, edit, work->error);
}

static bool put(struct work *work, const char *name, const json_t *edit)
{
	const char *upload = member_text_or_null(edit, "upload");
	g_autofree char *path = g_build_filename(work->draft->versions, upload, NULL);
	if (!upload || strchr(upload, '/') || !g_file_test(path, G_FILE_TEST_IS_REGULAR))
		return error_set(work->error, "%s did not arrive; add it again", name);
	return replace_whole(work, name, json_string(upload));
}

static bool lay_out(const struct work *work, const char *folder, const char *written)
{
	g_autofree char *name = edits_spell(work->draft, written, work->error);
	g_autofree char *from = name ? locate(work, name) : NULL;
	if (!from)
		return name && error_set(work->error, "no file \"%s\"", name);
	g_autofree char *to = g_build_filename(folder, name, NULL);
	g_autofree char *parent = g_path_get_dirname(to);
	g_mkdir_with_parents(parent, 0700);
	return !access(to, F_OK) || file_duplicate(from, to, true, work->error);
}

/* The player knows what plays, and what belongs to what, so it is shown a folder of just these. */
static json_t *outline_files(const struct work *work, const json_t *paths)
{
	g_autofree char *folder = g_build_filename(work->draft->folder, "probe", NULL);
	bool fine = true;
	mkdir(folder, 0700);
	for (size_t i = 0; fine && i < json_array_size(paths); i++)
		fine = lay_out(work, folder, json_string_value(json_array_get(paths, i)));
	g_autoptr(GString) text = fine ? spell_out(folder, work->error) : NULL;
	folder_remove(folder);
	json_auto_t *outline = text ? ini_outline(text) : NULL;
	json_t *last = json_array_get(outline, json_array_size(outline) - 1);
	if (!g_strcmp0(member_text_or_null(last, "kind"), "scene"))
		return json_incref(outline);
	if (text && json_array_size(paths) == 1)
		error_set(work->error, "%s is no picture, clip, PDF, model, shader or page",
			  json_string_value(json_array_get(paths, 0)));
	else if (text)
		error_set(work->error,
			  "none of these is a picture, clip, PDF, model, shader or page");
	return NULL;
}

/* False if `taken` had it already. */
static bool take_name(GHashTable *taken, const char *name)
{
	return g_hash_table_add(taken, text_fold(name));
}

static bool add_scene(struct work *work, const json_t *scene, GHashTable *taken, json_t *before)
{
	g_autofree char *name = g_strdup(member_text(scene, "name"));
	for (int number = 2; !take_name(taken, name); number++) {
		g_free(name);
		name = g_strdup_printf("%s %d", member_text(scene, "name"), number);
	}
	json_t *keys = json_array(), *key;
	size_t i;
	json_array_foreach (json_object_get(scene, "keys"), i, key)
		json_array_append_new(keys, json_pack("[ss]", member_text(key, "key"),
						      member_text(key, "value")));
	json_auto_t *add = json_pack("{ss ss ss sO? so}", "op", "add", "kind", "scene", "name",
				     name, "before", before, "keys", keys);
	return edit_ini(work, add);
}

static bool take_pace(struct work *work, const json_t *head)
{
	size_t i;
	json_t *key;
	json_array_foreach (json_object_get(head, "keys"), i, key) {
		json_auto_t *set =
			json_pack("{ss sn ss s[s]}", "op", "set", "section", "key",
				  member_text(key, "key"), "values", member_text(key, "value"));
		if (!edit_ini(work, set))
			return false;
	}
	return true;
}

/* Several that begin an empty show also give it the pace of a bare folder. */
static bool add_files(struct work *work, const json_t *edit)
{
	json_auto_t *found = outline_files(work, json_object_get(edit, "paths"));
	GString *ini = found ? open_text(work, work->ini) : NULL;
	if (!ini)
		return false;
	json_auto_t *outline = ini_outline(ini);
	g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	bool fine = true, paces = json_array_size(found) > 2;
	size_t i;
	json_t *section;
	json_array_foreach (outline, i, section) {
		const char *name = member_text_or_null(section, "name");
		take_name(taken, name ?: "");
		paces = paces && !name && !json_array_size(json_object_get(section, "keys"));
	}
	json_array_foreach (found, i, section)
		fine = fine &&
		       (member_text_or_null(section, "name")
				? add_scene(work, section, taken, json_object_get(edit, "before"))
				: !paces || take_pace(work, section));
	return fine;
}

/* A user's own folder may hold the only copy of a photo, and loses just its show.ini. */
static bool clear(struct work *work)
{
	json_auto_t *old = work->source->in_place
				   ? json_pack("{sn}", work->ini)
				   : listing_read(work->draft->show, NULL, work->error);
	const char *name;
	json_t *stamp;
	json_object_foreach (old, name, stamp)
		if (!replace_whole(work, name, json_null()))
			return false;
	return old;
}

static bool start(struct work *work, const json_t *edit)
{
	const char *template = member_text_or_null(edit, "template");
	g_autoptr(GArray) files = template ? template_files(template, work->error) : NULL;
	if ((template && !files) || !clear(work))
		return false;
	if (!template)
		g_hash_table_insert(work->texts, g_strdup(work->ini), g_string_new("[show]\n"));
	for (unsigned i = 0; files && i < files->len; i++) {
		struct template_file file = g_array_index(files, struct template_file, i);
		g_autofree char *name = path_ini_rank(file.name)
						? g_strdup(work->ini)
						: edits_spell(work->draft, file.name, work->error);
		if (!name || !replace_whole(work, name,
					    versions_keep_file(work->draft->versions, file.source,
							       work->error)))
			return false;
	}
	return true;
}

static bool apply(struct work *work, const json_t *edit)
{
	const char *op = member_text(edit, "op");
	if (g_str_equal(op, "start"))
		return start(work, edit);
	if (g_str_equal(op, "add-files"))
		return add_files(work, edit);
	if (!json_object_get(edit, "path"))
		return edit_ini(work, edit);
	g_autofree char *name =
		edits_spell(work->draft, member_text_or_null(edit, "path"), work->error);
	if (!name)
		return false;
	if (work->source->in_place && path_may_hold_passwords(name))
		return error_set(work->error,
				 "%s holds a screen's settings, and the editor leaves it alone",
				 name);
	if (g_str_equal(op, "put"))
		return put(work, name, edit);
	if (g_str_equal(op, "delete"))
		return replace_whole(work, name, json_null());
	if (!document_is_text(name))
		return error_set(work->error, "%s is not text", name);
	GString *text = open_text(work, name);
	return text && document_edit(text, name, edit, work->error);
}

static bool keep_texts(struct work *work)
{
	GHashTableIter each;
	g_hash_table_iter_init(&each, work->texts);
	for (void *name, *text; g_hash_table_iter_next(&each, &name, &text);)
		if (!replace(work, name,
			     versions_keep_bytes(work->draft->versions, text, work->error)))
			return false;
	return true;
}

static void free_text(void *text)
{
	g_string_free(text, true);
}

json_t *edits_to_patch(const struct draft *draft, const struct source *source, const json_t *edits,
		       struct error *error)
{
	json_auto_t *patch = json_object();
	g_autoptr(GHashTable) texts =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_text);
	g_autofree char *ini_name = draft_ini(draft);
	struct work work = {draft, source, patch, texts, ini_name, error};
	bool fine = (json_is_array(edits) && json_array_size(edits) <= MOST_EDITS) ||
		    error_set(error, "expected a list of up to %d edits", MOST_EDITS);
	for (size_t i = 0; fine && i < json_array_size(edits); i++)
		fine = apply(&work, json_array_get(edits, i));
	/* A bare folder gets its show.ini now, or each new file would become a scene unasked. */
	g_autofree char *ini = fine ? locate(&work, work.ini) : NULL;
	if (fine && !ini && !patch_side(patch, work.ini, AFTER))
		fine = open_text(&work, work.ini);
	return fine && keep_texts(&work) ? json_incref(patch) : NULL;
}
