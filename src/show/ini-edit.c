#include "show/ini-edit.h"

#include <string.h>

#include "base/spelling.h"
#include "base/text.h"
#include "show/ini-write.h"
#include "show/language.h"

static json_t *json_text(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
	return valid ? json_string_nocheck(valid) : json_null();
}

static struct listing_key *key_at(const GArray *keys, unsigned index)
{
	return &g_array_index(keys, struct listing_key, index);
}

static json_t *outline_keys(const struct ini_listing *listing, int section)
{
	g_autoptr(GArray) keys = listing_keys(listing, section);
	json_t *list = json_array();
	for (unsigned i = 0; i < keys->len; i++) {
		const struct listing_key *key = key_at(keys, i);
		g_autofree char *name = g_strdelimit(g_ascii_strdown(key->key, -1), "_ ", '-');
		json_array_append_new(list,
				      json_pack("{so so so si}", "key", json_text(name), "language",
						json_text(key->language ?: ""), "value",
						json_text(key->read.value), "line", key->line + 1));
	}
	return list;
}

static int first_of(const struct ini_listing *listing, enum heading_kind kind)
{
	for (int i = 0; i < listing->section_count; i++)
		if (listing->sections[i].kind == kind)
			return i;
	return -1;
}

/* Such as UTF-16, in which no line can be found, let alone added. */
static bool is_binary(const GString *file)
{
	return strlen(file->str) < file->len;
}

json_t *ini_outline(const GString *file)
{
	json_t *list = json_array();
	if (is_binary(file))
		return list;
	struct ini_listing listing;
	listing_init(&listing, file);
	for (int i = 0, show = first_of(&listing, HEADING_SHOW); i < listing.section_count; i++) {
		const struct listing_section *section = &listing.sections[i];
		if (!section->is_read || (section->kind == HEADING_SHOW && i != show))
			continue;
		json_t *item = json_pack("{ss so si so}", "kind", heading_word(section->kind),
					 "name", json_text(section->name), "line",
					 section->line + 1, "keys", outline_keys(&listing, i));
		if (section->kind == HEADING_ZONE)
			json_object_set_new(
				item, "owner",
				json_text(section->owner < 0
						  ? NULL
						  : listing.sections[section->owner].name));
		json_array_append_new(list, item);
	}
	listing_finish(&listing);
	return list;
}

/* NULL for anything but text that C can hold. */
static const char *text_in(const json_t *value)
{
	const char *text = json_string_value(value);
	return text && strlen(text) == json_string_length(value) ? text : NULL;
}

static const char *need_text(const json_t *edit, const char *field, struct error *error)
{
	const char *text = text_in(json_object_get(edit, field));
	if (!text)
		error_set(error, "the edit needs text as its \"%s\"", field);
	return text;
}

static bool is_given(const json_t *edit, const char *field)
{
	return json_object_get(edit, field) && !json_is_null(json_object_get(edit, field));
}

/* The section that a field names, or -1. */
static int need_section(const struct ini_listing *listing, const json_t *edit, const char *field,
			struct error *error)
{
	const char *name = need_text(edit, field, error);
	int section = name ? listing_find(listing, name) : -1;
	if (name && section < 0)
		error_set(error, "no scene or zone \"%.80s\"", name);
	return section;
}

static int need_scene(const struct ini_listing *listing, const json_t *edit, const char *field,
		      struct error *error)
{
	int section = need_section(listing, edit, field, error);
	if (section < 0 || listing->sections[section].kind == HEADING_SCENE)
		return section;
	error_set(error, "\"%.80s\" is a zone, not a scene", listing->sections[section].name);
	return -1;
}

/* The edit's `name`, if no section has it but `own`. */
static const char *need_name(const struct ini_listing *listing, const json_t *edit, int own,
			     struct error *error)
{
	const char *name = need_text(edit, "name", error);
	g_autofree char *folded = name ? text_fold(name) : NULL;
	const struct listing_section *twin =
		name ? g_hash_table_lookup(listing->names, folded) : NULL;
	if (!twin || twin - listing->sections == own)
		return name;
	error_set(error, "there is already a %s \"%s\"", heading_word(twin->kind), twin->name);
	return NULL;
}

/* Takes over `text`, which is NULL after a failure. */
static bool add_line(const struct ini_listing *listing, GString *lines, char *text, int like)
{
	g_autofree char *owned = text;
	if (owned)
		listing_append(listing, lines, owned, like);
	return owned != NULL;
}

static bool has_room_for(size_t keys, struct error *error)
{
	return keys <= MAX_KEYS || error_set(error, "more than %d keys in one section", MAX_KEYS);
}

/* Appends a new section's keys, which look like those of the nearest section that has any. */
static bool add_keys(const struct ini_listing *listing, GString *lines, const json_t *pairs,
		     int line, struct error *error)
{
	int nearest = -1;
	for (int i = 0; i < listing->section_count; i++)
		if (listing->sections[i].end > listing->sections[i].line + 1 &&
		    (nearest < 0 || listing->sections[i].line < line))
			nearest = i;
	g_autoptr(GArray) keys = nearest < 0 ? NULL : listing_keys(listing, nearest);
	const struct listing_key *model = keys && keys->len ? key_at(keys, 0) : NULL;
	for (size_t i = 0; i < json_array_size(pairs); i++) {
		const json_t *pair = json_array_get(pairs, i);
		const char *key = text_in(json_array_get(pair, 0)),
			   *value = text_in(json_array_get(pair, 1));
		if (!key || !value)
			return error_set(error, "each key of a new section is a name and a text");
		if (!has_room_for(i + 1, error) ||
		    !add_line(listing, lines, ini_write_key(key, value, model, keys, error),
			      line - 1))
			return false;
	}
	return true;
}

/* The lines of one key, on their way to new values. */
struct setting {
	GArray *keys;   /* all of the section's */
	GPtrArray *old; /* those that give this key */
	const json_t *values;
	int count;
	int source[MAX_KEYS]; /* for each value, the old line that it comes from, or -1 */
	bool *is_used;        /* for each old line */
};

static const struct listing_key *old_at(const struct setting *setting, int index)
{
	return setting->old->pdata[index];
}

static const char *value_at(const struct setting *setting, int index)
{
	return text_in(json_array_get(setting->values, index));
}

static bool claim(struct setting *setting, int value, int old, bool if_equal)
{
	if (setting->source[value] >= 0 || old >= (int)setting->old->len || setting->is_used[old] ||
	    (if_equal && !g_str_equal(old_at(setting, old)->read.value, value_at(setting, value))))
		return false;
	setting->source[value] = old;
	return setting->is_used[old] = true;
}

/* A value keeps a line that says it already. Failing that, it takes the spare line in its place. */
static void find_sources(struct setting *setting)
{
	int lines = (int)setting->old->len;
	memset(setting->source, -1, sizeof setting->source);
	for (int i = 0; lines == setting->count && i < lines; i++)
		claim(setting, i, i, true);
	for (int pass = 0; pass < 2; pass++) {
		for (int i = 0, next = 0; i < setting->count; i++) {
			for (int j = 0; pass == 0 && j < lines && setting->source[i] < 0; j++)
				claim(setting, i, (next + j) % lines, true);
			if (pass == 1)
				claim(setting, i, next, false);
			if (setting->source[i] >= 0)
				next = setting->source[i] + 1;
		}
	}
}

/* Whether a value's line is still in order, after the old line `kept` and before those to come. */
static bool stays(const struct setting *setting, int value, int kept)
{
	int source = setting->source[value];
	for (int i = value + 1; source > kept && i < setting->count; i++)
		if (setting->source[i] > kept)
			return setting->source[i] > source;
	return source > kept;
}

/* A key's first line goes beside its translations, or else last. Gives the line to go above. */
static int place_key(const struct setting *setting, const struct listing_section *section,
		     const char *key, const char *language, const struct listing_key **model)
{
	*model = setting->old->len ? old_at(setting, 0) : NULL;
	if (*model)
		return (*model)->line;
	for (unsigned i = 0; i < setting->keys->len; i++)
		if (spelling_same(key_at(setting->keys, i)->key, key) && (language || !*model))
			*model = key_at(setting->keys, i);
	if (*model)
		return (*model)->line + (language != NULL);
	*model = setting->keys->len ? key_at(setting->keys, setting->keys->len - 1) : NULL;
	return (*model ? (*model)->line : section->line) + 1;
}

static bool write_values(struct ini_listing *listing, const struct setting *setting,
			 const char *key, const struct listing_key *model, int line,
			 struct error *error)
{
	for (int i = 0, kept = -1; i < setting->count; i++) {
		const char *value = value_at(setting, i);
		const struct listing_key *old =
			setting->source[i] < 0 ? NULL : old_at(setting, setting->source[i]);
		bool in_place = stays(setting, i, kept);
		if (in_place) {
			kept = setting->source[i];
			line = old->line + 1;
			model = old;
		}
		char *text = !old ? ini_write_key(key, value, model, setting->keys, error)
			     : g_str_equal(old->read.value, value)
				     ? g_strdup(old->text)
				     : ini_write_value(old, value, error);
		if (!add_line(listing, listing_before(listing, line), text,
			      old ? old->line : line - 1))
			return false;
	}
	return true;
}

static bool set_in(struct ini_listing *listing, int section, const char *written,
		   const json_t *values, struct error *error)
{
	const char *language;
	g_autofree char *key = language_split_key(written, &language);
	g_autoptr(GArray) keys = listing_keys(listing, section);
	g_autoptr(GPtrArray) old = g_ptr_array_new();
	for (unsigned i = 0; i < keys->len; i++) {
		if (key_at(keys, i)->language != language ||
		    !spelling_same(key_at(keys, i)->key, key))
			continue;
		g_ptr_array_add(old, key_at(keys, i));
		listing->lines[key_at(keys, i)->line].dropped = true;
	}
	size_t count = json_array_size(values);
	if (!has_room_for(count > old->len ? keys->len - old->len + count : count, error))
		return false;
	g_autofree bool *is_used = g_new0(bool, old->len);
	struct setting setting = {keys, old, values, (int)count, .is_used = is_used};
	find_sources(&setting);
	const struct listing_key *model;
	int line = place_key(&setting, &listing->sections[section], key, language, &model);
	return write_values(listing, &setting, old->len ? model->read.name : written, model, line,
			    error);
}

static bool add_show(struct ini_listing *listing, const char *key, const json_t *values,
		     struct error *error)
{
	int line = listing->section_count ? listing->sections[0].start : listing->line_count;
	g_autoptr(GString) lines = g_string_new(NULL);
	json_auto_t *pairs = json_array();
	for (size_t i = 0; i < json_array_size(values); i++)
		json_array_append_new(pairs, json_pack("[sO]", key, json_array_get(values, i)));
	listing_append(listing, lines, "[show]", line);
	if (!add_keys(listing, lines, pairs, line, error))
		return false;
	listing_insert(listing, line, lines);
	return true;
}

static bool set(struct ini_listing *listing, const json_t *edit, struct error *error)
{
	const char *key = need_text(edit, "key", error);
	const json_t *values = json_object_get(edit, "values");
	if (!key)
		return false;
	bool are_texts = json_is_array(values);
	for (size_t i = 0; i < json_array_size(values); i++)
		are_texts &= text_in(json_array_get(values, i)) != NULL;
	if (!are_texts)
		return error_set(error, "the values of %.80s must be a list of texts", key);
	bool named = is_given(edit, "section");
	int section = named ? need_section(listing, edit, "section", error)
			    : first_of(listing, HEADING_SHOW);
	if (section >= 0)
		return set_in(listing, section, key, values, error);
	return !named && (json_array_size(values) == 0 || add_show(listing, key, values, error));
}

/* Whether the section `part` goes wherever `whole` does. */
static bool is_part(const struct ini_listing *listing, int part, int whole)
{
	return part == whole ||
	       (part < listing->section_count && listing->sections[part].owner == whole);
}

/* The line past a section and its zones. */
static int end_of(const struct ini_listing *listing, int whole)
{
	int end = 0;
	for (int i = whole; i < listing->section_count; i++)
		if (is_part(listing, i, whole))
			end = listing->sections[i].end;
	return end;
}

/* Where a zone goes to lie on top of the others of a scene, or with -1 of the show. */
static int top_of(const struct ini_listing *listing, int owner)
{
	if (owner >= 0)
		return end_of(listing, owner);
	int scene = first_of(listing, HEADING_SCENE);
	return scene < 0    ? listing->line_count
	       : scene == 0 ? listing->sections[0].start
			    : listing->sections[scene - 1].end;
}

static char *write_new_heading(const struct ini_listing *listing, enum heading_kind kind,
			       const char *name, int line, struct error *error)
{
	int like = -1;
	for (int i = 0; i < listing->section_count; i++)
		if (listing->sections[i].kind == kind && listing->sections[i].name &&
		    (like < 0 || listing->sections[i].line < line))
			like = listing->sections[i].line;
	g_autofree char *model = like < 0 ? g_strdup_printf("[%s x]", heading_word(kind))
					  : listing_text(listing, like);
	return ini_write_heading(model, name, false, error);
}

static bool add(struct ini_listing *listing, const json_t *edit, struct error *error)
{
	const char *kind = text_in(json_object_get(edit, "kind"));
	bool zone = !g_strcmp0(kind, "zone");
	if (!zone && g_strcmp0(kind, "scene"))
		return error_set(error, "what is added is a scene or a zone");
	if (is_given(edit, "keys") && !json_is_array(json_object_get(edit, "keys")))
		return error_set(error, "the keys of a new section must be a list");
	const char *name = need_name(listing, edit, -1, error), *field = zone ? "owner" : "before";
	int scene = -1;
	if (!name ||
	    (is_given(edit, field) && (scene = need_scene(listing, edit, field, error)) < 0))
		return false;
	int line = zone        ? top_of(listing, scene)
		   : scene < 0 ? listing->line_count
			       : listing->sections[scene].start;
	g_autoptr(GString) lines = g_string_new(NULL);
	char *heading =
		write_new_heading(listing, zone ? HEADING_ZONE : HEADING_SCENE, name, line, error);
	if (!add_line(listing, lines, heading, line - 1) ||
	    !add_keys(listing, lines, json_object_get(edit, "keys"), line, error))
		return false;
	listing_insert(listing, line, lines);
	return true;
}

/* Takes out a section and its zones, with all between them, but for a [show] or the like. */
static void cut(struct ini_listing *listing, int whole, GString *lines)
{
	for (int i = whole; i < listing->section_count; i++) {
		if (!is_part(listing, i, whole))
			continue;
		int start = listing->sections[i].start;
		while (is_part(listing, i + 1, whole))
			i++;
		if (lines->len)
			listing_append(listing, lines, "", start);
		listing_copy(listing, lines, start, listing->sections[i].end);
		listing_cut(listing, start, listing->sections[i].end);
	}
}

static bool remove_section(struct ini_listing *listing, const json_t *edit, struct error *error)
{
	int section = need_section(listing, edit, "section", error);
	g_autoptr(GString) lines = g_string_new(NULL);
	if (section >= 0)
		cut(listing, section, lines);
	return section >= 0;
}

static bool is_like(const struct listing_section *a, const struct listing_section *b)
{
	return a->kind == b->kind && (a->kind == HEADING_SCENE || a->owner == b->owner);
}

static int next_like(const struct ini_listing *listing, int section)
{
	for (int i = section + 1; i < listing->section_count; i++)
		if (listing->sections[i].is_read &&
		    is_like(&listing->sections[i], &listing->sections[section]))
			return i;
	return -1;
}

/* Of two sections with one name the player reads the first, so a move could swap them. */
static bool can_move(const struct ini_listing *listing, int whole, struct error *error)
{
	for (int i = whole; i < listing->section_count; i++) {
		const struct listing_section *part = &listing->sections[i];
		if (is_part(listing, i, whole) && part->name && (part->has_twin || !part->is_read))
			return error_set(error, "two sections are named \"%s\"; rename one first",
					 part->name);
	}
	return true;
}

static bool move(struct ini_listing *listing, const json_t *edit, struct error *error)
{
	int section = need_section(listing, edit, "section", error), before = -1;
	if (section < 0 || (is_given(edit, "before") &&
			    (before = need_section(listing, edit, "before", error)) < 0))
		return false;
	const struct listing_section *moved = &listing->sections[section];
	if (before >= 0 && !is_like(moved, &listing->sections[before]))
		return error_set(
			error,
			"a scene moves among scenes, and a zone among the zones of its scene");
	if (before == section || before == next_like(listing, section))
		return true;
	if (!can_move(listing, section, error))
		return false;
	/* A zone's owner lies above it, and so keeps its index. */
	int owner = moved->owner;
	bool zone = moved->kind == HEADING_ZONE;
	g_autoptr(GString) lines = g_string_new(NULL);
	cut(listing, section, lines);
	listing_settle(listing);
	listing_insert(
		listing,
		before >= 0 ? listing->sections[need_section(listing, edit, "before", error)].start
		: zone      ? top_of(listing, owner)
			    : listing->line_count,
		lines);
	return true;
}

static bool add_renamed(const struct ini_listing *listing, GString *lines, int line,
			const char *name, struct error *error)
{
	g_autofree char *old = listing_text(listing, line);
	return add_line(listing, lines, ini_write_heading(old, name, true, error), line);
}

static bool rename_section(struct ini_listing *listing, const json_t *edit, struct error *error)
{
	int section = need_section(listing, edit, "section", error);
	const char *name = section < 0 ? NULL : need_name(listing, edit, section, error);
	if (!name || g_str_equal(name, listing->sections[section].name))
		return name != NULL;
	int line = listing->sections[section].line;
	listing->lines[line].dropped = true;
	return add_renamed(listing, listing_before(listing, line), line, name, error);
}

/* Whether the name was free. It then stands for the section that it is a copy of. */
static bool reserve(struct ini_listing *listing, const char *name, int original)
{
	g_autofree char *folded = text_fold(name);
	return !g_hash_table_contains(listing->names, folded) &&
	       g_hash_table_insert(listing->names, g_steal_pointer(&folded),
				   &listing->sections[original]);
}

/* "logo-2" for "logo", and "logo-3" for that. `numbers` has the last one tried for each stem. */
static char *name_copy(struct ini_listing *listing, int zone, GHashTable *numbers)
{
	enum { LONGEST_STEM = MAX_SCENE_NAME - 12 };
	const char *name = listing->sections[zone].name, *dash = strrchr(name, '-');
	size_t length = dash && dash[1] && !dash[1 + strspn(dash + 1, G_CSET_DIGITS)]
				? (size_t)(dash - name)
				: strlen(name);
	if (length > LONGEST_STEM)
		length = MIN(g_utf8_find_prev_char(name, name + LONGEST_STEM) - name,
			     (long)strcspn(name, "["));
	char *stem = g_strndup(name, length);
	for (int number = MAX(GPOINTER_TO_INT(g_hash_table_lookup(numbers, stem)), 2);; number++) {
		g_autofree char *fresh = g_strdup_printf("%s-%d", stem, number);
		if (reserve(listing, fresh, zone)) {
			g_hash_table_insert(numbers, stem, GINT_TO_POINTER(number));
			return g_steal_pointer(&fresh);
		}
	}
}

static bool copy(struct ini_listing *listing, const json_t *edit, struct error *error)
{
	int whole = need_section(listing, edit, "section", error);
	const char *name = whole < 0 ? NULL : need_name(listing, edit, -1, error);
	if (!name)
		return false;
	reserve(listing, name, whole);
	g_autoptr(GString) lines = g_string_new(NULL);
	g_autoptr(GHashTable) numbers =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (int i = whole; i < listing->section_count; i++) {
		const struct listing_section *part = &listing->sections[i];
		if (!is_part(listing, i, whole) || !part->is_read)
			continue;
		g_autofree char *fresh =
			i == whole ? g_strdup(name) : name_copy(listing, i, numbers);
		listing_copy(listing, lines, i == whole ? part->start : part[-1].end, part->line);
		if (!add_renamed(listing, lines, part->line, fresh, error))
			return false;
		listing_copy(listing, lines, part->line + 1, part->end);
	}
	listing_insert(listing, end_of(listing, whole), lines);
	return true;
}

bool ini_edit(GString *file, const json_t *edit, struct error *error)
{
	static const struct {
		const char *name;
		bool (*apply)(struct ini_listing *, const json_t *, struct error *);
	} operations[] = {{"set", set},
			  {"add", add},
			  {"move", move},
			  {"copy", copy},
			  {"rename", rename_section},
			  {"remove", remove_section}};
	const char *name = need_text(edit, "op", error);
	if (!name)
		return false;
	if (is_binary(file))
		return error_set(error, TEXT_NOT_UTF8);
	for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
		if (!g_str_equal(name, operations[i].name))
			continue;
		struct ini_listing listing;
		g_autoptr(GString) changed = g_string_sized_new(file->len);
		listing_init(&listing, file);
		bool done = operations[i].apply(&listing, edit, error);
		listing_write(&listing, changed);
		listing_finish(&listing);
		if (done && changed->len > MAX(file->len, LARGEST_INI))
			return error_set(error, "show.ini would be larger than the limit of %d KiB",
					 LARGEST_INI / 1024);
		if (done)
			g_string_assign(file, changed->str);
		return done;
	}
	return error_set(error, "no edit \"%.80s\"", name);
}
