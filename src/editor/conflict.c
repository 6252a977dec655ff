#include "editor/conflict.h"

#include "control/verbs.h"
#include "editor/listing.h"
#include "editor/merge.h"
#include "editor/versions.h"

enum { MOST_LISTED = 100, MOST_QUOTED_BYTES = 2000 };

char *conflict_id(const struct draft *draft, const struct source *source)
{
	g_autofree char *listing = json_dumps(source->listing, JSON_SORT_KEYS);
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_MD5, listing, -1);
	return g_strdup_printf("%" JSON_INTEGER_FORMAT "-%s", draft_revision(draft), sum);
}

/* Of a file that the draft has changed too. NULL if only one of the two can stay. */
static GString *merge(const struct draft *draft, const json_t *changes, const char *name,
		      const char *theirs, json_t *clashes)
{
	const json_t *before = patch_side(changes, name, BEFORE);
	g_autofree char *base = json_is_null(before) ? g_strdup("/dev/null")
						     : versions_path(draft->versions, before);
	g_autofree char *ours = g_build_filename(draft->show, name, NULL);
	return merge_files(name, (struct merge){base, theirs, ours}, clashes);
}

static json_t *quote(const json_t *lines)
{
	g_autofree char *brief = g_strndup(json_string_value(lines), MOST_QUOTED_BYTES);
	return brief ? message_string(brief) : json_null();
}

static void add_clashes(json_t *clashes, const struct draft *draft, const struct source *source,
			const json_t *changes, const char *name)
{
	json_auto_t *made_up =
		source_made_up(source, name)
			? draft_keep_published(draft, source, name, &(struct error){0})
			: NULL;
	g_autofree char *theirs = made_up ? versions_path(draft->versions, made_up)
					  : g_canonicalize_filename(name, source->folder);
	json_auto_t *found = json_array();
	g_autoptr(GString) merged = merge(draft, changes, name, theirs, found);
	if (!merged)
		json_array_append_new(found, json_pack("[nn]"));
	size_t i;
	json_t *pair;
	json_array_foreach (found, i, pair)
		json_array_append_new(clashes, json_pack("{ss so so}", "path", name, "draft",
							 quote(json_array_get(pair, 0)), "show",
							 quote(json_array_get(pair, 1))));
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
		if (ours && (!json_is_null(ours) || json_object_get(source->listing, name)))
			add_clashes(clashes, draft, source, changes, name);
	}
	g_autofree char *id = conflict_id(draft, source);
	return json_pack("{ss so sI so}", "id", id, "files", files, "file_count",
			 (json_int_t)json_object_size(theirs), "clashes", clashes);
}

/* From the draft to one that has the show's changes too. */
static json_t *take_in(const struct draft *draft, const struct source *source, json_t *differences,
		       struct error *error)
{
	json_auto_t *changed_there = listing_compare(draft->base, source->listing);
	json_auto_t *changes = draft_changes(draft), *patch = json_object();
	json_auto_t *clashes = json_array();
	const char *name;
	json_t *sides;
	json_object_foreach (differences, name, sides) {
		json_t *theirs = json_array_get(sides, BEFORE),
		       *ours = json_array_get(sides, AFTER);
		if (!json_object_get(changes, name))
			patch_note(patch, name, ours, theirs);
		if (!json_object_get(changes, name) || !json_object_get(changed_there, name) ||
		    json_is_null(theirs))
			continue;
		g_autofree char *path = versions_path(draft->versions, theirs);
		g_autoptr(GString) both = merge(draft, changes, name, path, clashes);
		json_auto_t *version = both ? versions_keep_bytes(draft->versions, both, error)
					    : json_incref(ours);
		if (!version)
			return NULL;
		patch_note(patch, name, ours, version);
	}
	return json_incref(patch);
}

bool conflict_resolve(struct draft *draft, const struct source *source, enum keep keep,
		      json_t *extras, struct error *error)
{
	json_auto_t *differences = draft_differences(draft, source, error);
	if (!differences)
		return false;
	json_auto_t *then = keep == KEEP_BOTH       ? take_in(draft, source, differences, error)
			    : keep == DISCARD_DRAFT ? patch_reverse(differences)
						    : json_object();
	const struct rebase rebase = {differences, keep == KEEP_SHOW, then,
				      keep == KEEP_BOTH ? "Take in the show's changes"
							: CONFLICT_DISCARD};
	return then && draft_rebase(draft, source, rebase, extras, error);
}
