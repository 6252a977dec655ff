#include "editor/conflict.h"

#include "control/verbs.h"
#include "editor/document.h"
#include "editor/listing.h"
#include "editor/tool.h"
#include "editor/versions.h"

enum { MOST_LISTED = 100, MOST_QUOTED_BYTES = 2000 };

char *conflict_id(const struct draft *draft, const struct source *source)
{
	g_autofree char *listing = json_dumps(source->listing, JSON_SORT_KEYS);
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, listing, -1);
	return g_strdup_printf("%" JSON_INTEGER_FORMAT "-%s", draft_revision(draft), sum);
}

/* Both sides' lines in one text, or NULL if that cannot be had. With "-e" the draft's win a clash;
 * with "-E" it is marked. */
static GString *merge(const struct draft *draft, const struct source *source, const char *name,
		      const json_t *changes, const char *way)
{
	const json_t *before = patch_side(changes, name, BEFORE);
	if (!document_is_text(name) || !json_is_string(before))
		return NULL;
	g_autofree char *theirs = g_canonicalize_filename(name, source->folder);
	g_autofree char *base = versions_path(draft->versions, before);
	g_autofree char *ours = g_build_filename(draft->show, name, NULL);
	g_autoptr(GString) merged = NULL;
	bool marks = g_str_equal(way, "-E");
	int status = tool_run((const char *[]){"diff3", "-m", way, theirs, base, ours,
					       marks ? "-Lshow" : NULL, "-Lbase", "-Ldraft", NULL},
			      &merged, &(struct error){0});
	return status == 0 || status == 1 ? g_steal_pointer(&merged) : NULL;
}

static json_t *quote(const GMatchInfo *match, int group)
{
	g_autofree char *lines = g_match_info_fetch(match, group);
	lines[MIN(strlen(lines), MOST_QUOTED_BYTES)] = '\0';
	return message_string(g_strchomp(lines));
}

static void add_clashes(json_t *clashes, const char *name, const GString *marked)
{
	if (!marked) {
		json_array_append_new(clashes,
				      json_pack("{ss sn sn}", "path", name, "draft", "show"));
		return;
	}
	g_autoptr(GRegex) clash = g_regex_new("<{7} show\n(.*?)={7}\n(.*?)>{7} draft\n",
					      G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	for (g_regex_match(clash, marked->str, 0, &match); g_match_info_matches(match);
	     g_match_info_next(match, NULL))
		json_array_append_new(clashes, json_pack("{ss so so}", "path", name, "draft",
							 quote(match, 2), "show", quote(match, 1)));
}

json_t *conflict_describe(const struct draft *draft, const struct source *source)
{
	json_auto_t *theirs = listing_compare(draft->base, source->listing);
	json_auto_t *changes = draft_changes(draft);
	json_t *files = json_array(), *clashes = json_array(), *value;
	const char *name;
	json_object_foreach (theirs, name, value) {
		if (json_array_size(files) < MOST_LISTED)
			json_array_append_new(files, json_string(name));
		const json_t *ours = patch_side(changes, name, AFTER);
		if (!ours || (json_is_null(ours) && !json_object_get(source->listing, name)))
			continue;
		g_autoptr(GString) marked = merge(draft, source, name, changes, "-E");
		add_clashes(clashes, name, marked);
	}
	g_autofree char *id = conflict_id(draft, source);
	return json_pack("{ss so sI so}", "id", id, "files", files, "file_count",
			 (json_int_t)json_object_size(theirs), "clashes", clashes);
}

/* From the path of each file that both have changed to their lines merged, where they can be. */
static GHashTable *merge_all(const struct draft *draft, const struct source *source, json_t *theirs,
			     json_t *changes)
{
	GHashTable *merged =
		g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_bytes_unref);
	const char *name;
	json_t *value;
	json_object_foreach (theirs, name, value) {
		GString *text = merge(draft, source, name, changes, "-e");
		if (text)
			g_hash_table_insert(merged, (char *)name, g_string_free_to_bytes(text));
	}
	return merged;
}

static bool keep_both(struct draft *draft, const struct source *source, struct error *error)
{
	json_auto_t *theirs = listing_compare(draft->base, source->listing);
	json_auto_t *changes = draft_changes(draft);
	g_autoptr(GHashTable) merged = merge_all(draft, source, theirs, changes);
	if (!draft_rebase(draft, source, error))
		return false;
	json_auto_t *differences = draft_changes(draft), *patch = json_object();
	const char *name;
	json_t *sides;
	json_object_foreach (differences, name, sides) {
		GBytes *both = g_hash_table_lookup(merged, name);
		if (!both && json_object_get(changes, name))
			continue;
		g_autoptr(GString) text = both ? g_string_new_len(g_bytes_get_data(both, NULL),
								  (gssize)g_bytes_get_size(both))
					       : NULL;
		json_auto_t *version = text ? versions_keep_bytes(draft->versions, text, error)
					    : json_incref(json_array_get(sides, BEFORE));
		if (!version)
			return false;
		patch_note(patch, name, json_array_get(sides, AFTER), version);
	}
	return draft_step(draft, "Take in the show's changes", patch, NULL, error);
}

bool conflict_resolve(struct draft *draft, const struct source *source, const char *keep,
		      struct error *error)
{
	if (!g_strcmp0(keep, "both"))
		return keep_both(draft, source, error);
	if (!g_strcmp0(keep, "draft"))
		return draft_rebase(draft, source, error);
	if (!g_strcmp0(keep, "show"))
		return draft_rebase(draft, source, error) && draft_move(draft, BEFORE, NULL, error);
	return error_set(error, "keep must be both, draft or show");
}
