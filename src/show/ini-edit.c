#include "show/ini-edit.h"

#include <string.h>

#include "base/json-text.h"
#include "base/spelling.h"
#include "base/text.h"
#include "show/ini-write.h"
#include "show/language.h"

static json_t *valid_or_null(const char *text)
{
	g_autofree char *valid = text ? g_utf8_make_valid(text, -1) : NULL;
	return valid ? json_string_nocheck(valid) : json_null();
}

static struct ini_key *key_at(const GArray *keys, unsigned index)
{
	return &g_array_index(keys, struct ini_key, index);
}

static json_t *outline_keys(const struct ini_text *ini, int section)
{
	g_autoptr(GArray) keys = ini_text_keys(ini, section);
	json_t *list = json_array();
	for (unsigned i = 0; i < keys->len; i++) {
		const struct ini_key *key = key_at(keys, i);
		g_autofree char *name = g_strdelimit(g_ascii_strdown(key->key, -1), "_ ", '-');
		json_array_append_new(
			list, json_pack("{so so so si}", "key", valid_or_null(name), "language",
					valid_or_null(key->language ?: ""), "value",
					valid_or_null(key->read.value), "line", key->line + 1));
	}
	return list;
}

static int first_of(const struct ini_text *ini, enum heading_kind kind)
{
	for (int i = 0; i < ini->section_count; i++)
		if (ini->sections[i].kind == kind)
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
	struct ini_text ini;
	ini_text_init(&ini, file);
	for (int i = 0, show = first_of(&ini, HEADING_SHOW); i < ini.section_count; i++) {
		const struct ini_section *section = &ini.sections[i];
		if (!section->is_read || (section->kind == HEADING_SHOW && i != show))
			continue;
		json_t *item = json_pack("{ss so si so}", "kind", heading_word(section->kind),
					 "name", valid_or_null(section->name), "line",
					 section->line + 1, "keys", outline_keys(&ini, i));
		if (section->kind == HEADING_ZONE)
			json_object_set_new(
				item, "owner",
				valid_or_null(section->owner < 0
						      ? NULL
						      : ini.sections[section->owner].name));
		json_array_append_new(list, item);
	}
	ini_text_finish(&ini);
	return list;
}

static bool is_given(const json_t *edit, const char *field)
{
	return json_object_get(edit, field) && !json_is_null(json_object_get(edit, field));
}

/* The section that a field names, or -1. */
static int need_section(const struct ini_text *ini, const json_t *edit, const char *field,
			struct error *error)
{
	const char *name = json_need_text(edit, field, error);
	int section = name ? ini_text_find(ini, name) : -1;
	if (name && section < 0)
		error_set(error, "no scene or zone \"%.80s\"", name);
	return section;
}

static int need_scene(const struct ini_text *ini, const json_t *edit, const char *field,
		      struct error *error)
{
	int section = need_section(ini, edit, field, error);
	if (section < 0 || ini->sections[section].kind == HEADING_SCENE)
		return section;
	error_set(error, "\"%.80s\" is a zone, not a scene", ini->sections[section].name);
	return -1;
}

/* The edit's `name`, if no section has it but `own`. */
static const char *need_name(const struct ini_text *ini, const json_t *edit, int own,
			     struct error *error)
{
	const char *name = json_need_text(edit, "name", error);
	g_autofree char *folded = name ? text_fold(name) : NULL;
	const struct ini_section *twin = name ? g_hash_table_lookup(ini->names, folded) : NULL;
	if (!twin || twin - ini->sections == own)
		return name;
	error_set(error, "there is already a %s \"%s\"", heading_word(twin->kind), twin->name);
	return NULL;
}

/* Takes over `text`, which is NULL after a failure. */
static bool add_line(const struct ini_text *ini, GString *lines, char *text, int like)
{
	g_autofree char *owned = text;
	if (owned)
		ini_text_append(ini, lines, owned, like);
	return owned != NULL;
}

static bool has_room_for(size_t keys, struct error *error)
{
	return keys <= MAX_KEYS || error_set(error, "more than %d keys in one section", MAX_KEYS);
}

/* Appends a new section's keys, which look like those of the nearest section that has any. */
static bool add_keys(const struct ini_text *ini, GString *lines, const json_t *pairs, int line,
		     struct error *error)
{
	int nearest = -1;
	for (int i = 0; i < ini->section_count; i++)
		if (ini->sections[i].end > ini->sections[i].line + 1 &&
		    (nearest < 0 || ini->sections[i].line < line))
			nearest = i;
	g_autoptr(GArray) keys = nearest < 0 ? NULL : ini_text_keys(ini, nearest);
	const struct ini_key *model = keys && keys->len ? key_at(keys, 0) : NULL;
	for (size_t i = 0; i < json_array_size(pairs); i++) {
		const json_t *pair = json_array_get(pairs, i);
		const char *key = json_text(json_array_get(pair, 0)),
			   *value = json_text(json_array_get(pair, 1));
		if (!key || !value)
			return error_set(error, "each key of a new section is a name and a text");
		if (!has_room_for(i + 1, error) ||
		    !add_line(ini, lines, ini_write_key(key, value, model, keys, error), line - 1))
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

static const struct ini_key *old_at(const struct setting *setting, int index)
{
	return setting->old->pdata[index];
}

static const char *value_at(const struct setting *setting, int index)
{
	return json_text(json_array_get(setting->values, index));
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
static int place_key(const struct setting *setting, const struct ini_section *section,
		     const char *key, const char *language, const struct ini_key **model)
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

static bool write_values(struct ini_text *ini, const struct setting *setting, const char *key,
			 const struct ini_key *model, int line, struct error *error)
{
	for (int i = 0, kept = -1; i < setting->count; i++) {
		const char *value = value_at(setting, i);
		const struct ini_key *old =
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
		if (!add_line(ini, ini_text_before(ini, line), text, old ? old->line : line - 1))
			return false;
	}
	return true;
}

static bool set_in(struct ini_text *ini, int section, const char *written, const json_t *values,
		   struct error *error)
{
	const char *language;
	g_autofree char *key = language_split_key(written, &language);
	g_autoptr(GArray) keys = ini_text_keys(ini, section);
	g_autoptr(GPtrArray) old = g_ptr_array_new();
	for (unsigned i = 0; i < keys->len; i++) {
		if (key_at(keys, i)->language != language ||
		    !spelling_same(key_at(keys, i)->key, key))
			continue;
		g_ptr_array_add(old, key_at(keys, i));
		ini->lines[key_at(keys, i)->line].dropped = true;
	}
	size_t count = json_array_size(values);
	if (!has_room_for(count > old->len ? keys->len - old->len + count : count, error))
		return false;
	g_autofree bool *is_used = g_new0(bool, old->len);
	struct setting setting = {keys, old, values, (int)count, .is_used = is_used};
	find_sources(&setting);
	const struct ini_key *model;
	int line = place_key(&setting, &ini->sections[section], key, language, &model);
	return write_values(ini, &setting, old->len ? model->read.name : written, model, line,
			    error);
}

static bool add_show(struct ini_text *ini, const char *key, const json_t *values,
		     struct error *error)
{
	int line = ini->section_count ? ini->sections[0].start : ini->line_count;
	g_autoptr(GString) lines = g_string_new(NULL);
	json_auto_t *pairs = json_array();
	for (size_t i = 0; i < json_array_size(values); i++)
		json_array_append_new(pairs, json_pack("[sO]", key, json_array_get(values, i)));
	ini_text_append(ini, lines, "[show]", line);
	if (!add_keys(ini, lines, pairs, line, error))
		return false;
	ini_text_insert(ini, line, lines);
	return true;
}

static bool set(struct ini_text *ini, const json_t *edit, struct error *error)
{
	const char *key = json_need_text(edit, "key", error);
	const json_t *values = json_object_get(edit, "values");
	if (!key)
		return false;
	bool are_texts = json_is_array(values);
	for (size_t i = 0; i < json_array_size(values); i++)
		are_texts &= json_text(json_array_get(values, i)) != NULL;
	if (!are_texts)
		return error_set(error, "the values of %.80s must be a list of texts", key);
	bool named = is_given(edit, "section");
	int section =
		named ? need_section(ini, edit, "section", error) : first_of(ini, HEADING_SHOW);
	if (section >= 0)
		return set_in(ini, section, key, values, error);
	return !named && (json_array_size(values) == 0 || add_show(ini, key, values, error));
}

/* Whether the section `part` goes wherever `whole` does. */
static bool is_part(const struct ini_text *ini, int part, int whole)
{
	return part == whole || (part < ini->section_count && ini->sections[part].owner == whole);
}

/* The line past a section and its zones. */
static int end_of(const struct ini_text *ini, int whole)
{
	int end = 0;
	for (int i = whole; i < ini->section_count; i++)
		if (is_part(ini, i, whole))
			end = ini->sections[i].end;
	return end;
}

/* Where a zone goes to lie on top of the others of a scene, or with -1 of the show. */
static int top_of(const struct ini_text *ini, int owner)
{
	if (owner >= 0)
		return end_of(ini, owner);
	int scene = first_of(ini, HEADING_SCENE);
	return scene < 0    ? ini->line_count
	       : scene == 0 ? ini->sections[0].start
			    : ini->sections[scene - 1].end;
}

static char *write_new_heading(const struct ini_text *ini, enum heading_kind kind, const char *name,
			       int line, struct error *error)
{
	int like = -1;
	for (int i = 0; i < ini->section_count; i++)
		if (ini->sections[i].kind == kind && ini->sections[i].name &&
		    (like < 0 || ini->sections[i].line < line))
			like = ini->sections[i].line;
	g_autofree char *model =
		like < 0 ? g_strdup_printf("[%s x]", heading_word(kind)) : ini_text_line(ini, like);
	return ini_write_heading(model, name, false, error);
}

static bool add(struct ini_text *ini, const json_t *edit, struct error *error)
{
	const char *kind = json_text(json_object_get(edit, "kind"));
	bool zone = !g_strcmp0(kind, "zone");
	if (!zone && g_strcmp0(kind, "scene"))
		return error_set(error, "what is added is a scene or a zone");
	if (is_given(edit, "keys") && !json_is_array(json_object_get(edit, "keys")))
		return error_set(error, "the keys of a new section must be a list");
	const char *name = need_name(ini, edit, -1, error), *field = zone ? "owner" : "before";
	int scene = -1;
	if (!name || (is_given(edit, field) && (scene = need_scene(ini, edit, field, error)) < 0))
		return false;
	int line = zone        ? top_of(ini, scene)
		   : scene < 0 ? ini->line_count
			       : ini->sections[scene].start;
	g_autoptr(GString) lines = g_string_new(NULL);
	char *heading =
		write_new_heading(ini, zone ? HEADING_ZONE : HEADING_SCENE, name, line, error);
	if (!add_line(ini, lines, heading, line - 1) ||
	    !add_keys(ini, lines, json_object_get(edit, "keys"), line, error))
		return false;
	ini_text_insert(ini, line, lines);
	return true;
}

/* Takes out a section and its zones, with all between them, but for a [show] or the like. */
static void cut(struct ini_text *ini, int whole, GString *lines)
{
	for (int i = whole; i < ini->section_count; i++) {
		if (!is_part(ini, i, whole))
			continue;
		int start = ini->sections[i].start;
		while (is_part(ini, i + 1, whole))
			i++;
		if (lines->len)
			ini_text_append(ini, lines, "", start);
		ini_text_copy(ini, lines, start, ini->sections[i].end);
		ini_text_cut(ini, start, ini->sections[i].end);
	}
}

static bool remove_section(struct ini_text *ini, const json_t *edit, struct error *error)
{
	int section = need_section(ini, edit, "section", error);
	g_autoptr(GString) lines = g_string_new(NULL);
	if (section >= 0)
		cut(ini, section, lines);
	return section >= 0;
}

static bool is_like(const struct ini_section *a, const struct ini_section *b)
{
	return a->kind == b->kind && (a->kind == HEADING_SCENE || a->owner == b->owner);
}

static int next_like(const struct ini_text *ini, int section)
{
	for (int i = section + 1; i < ini->section_count; i++)
		if (ini->sections[i].is_read && is_like(&ini->sections[i], &ini->sections[section]))
			return i;
	return -1;
}

/* Of two sections with one name the player reads the first, so a move could swap them. */
static bool can_move(const struct ini_text *ini, int whole, struct error *error)
{
	for (int i = whole; i < ini->section_count; i++) {
		const struct ini_section *part = &ini->sections[i];
		if (is_part(ini, i, whole) && part->name && (part->has_twin || !part->is_read))
			return error_set(error, "two sections are named \"%s\"; rename one first",
					 part->name);
	}
	return true;
}

static bool move(struct ini_text *ini, const json_t *edit, struct error *error)
{
	int section = need_section(ini, edit, "section", error), before = -1;
	if (section < 0 ||
	    (is_given(edit, "before") && (before = need_section(ini, edit, "before", error)) < 0))
		return false;
	const struct ini_section *moved = &ini->sections[section];
	if (before >= 0 && !is_like(moved, &ini->sections[before]))
		return error_set(
			error,
			"a scene moves among scenes, and a zone among the zones of its scene");
	if (before == section || before == next_like(ini, section))
		return true;
	if (!can_move(ini, section, error))
		return false;
	/* A zone's owner lies above it, and so keeps its index. */
	int owner = moved->owner;
	bool zone = moved->kind == HEADING_ZONE;
	g_autoptr(GString) lines = g_string_new(NULL);
	cut(ini, section, lines);
	ini_text_settle(ini);
	ini_text_insert(ini,
			before >= 0 ? ini->sections[need_section(ini, edit, "before", error)].start
			: zone      ? top_of(ini, owner)
				    : ini->line_count,
			lines);
	return true;
}

static bool add_renamed(const struct ini_text *ini, GString *lines, int line, const char *name,
			struct error *error)
{
	g_autofree char *old = ini_text_line(ini, line);
	return add_line(ini, lines, ini_write_heading(old, name, true, error), line);
}

static bool rename_section(struct ini_text *ini, const json_t *edit, struct error *error)
{
	int section = need_section(ini, edit, "section", error);
	const char *name = section < 0 ? NULL : need_name(ini, edit, section, error);
	if (!name || g_str_equal(name, ini->sections[section].name))
		return name != NULL;
	int line = ini->sections[section].line;
	ini->lines[line].dropped = true;
	return add_renamed(ini, ini_text_before(ini, line), line, name, error);
}

/* Whether the name was free. It then stands for the section that it is a copy of. */
static bool reserve(struct ini_text *ini, const char *name, int original)
{
	g_autofree char *folded = text_fold(name);
	return !g_hash_table_contains(ini->names, folded) &&
	       g_hash_table_insert(ini->names, g_steal_pointer(&folded), &ini->sections[original]);
}

/* "logo-2" for "logo", and "logo-3" for that. `numbers` has the last one tried for each stem. */
static char *name_copy(struct ini_text *ini, int zone, GHashTable *numbers)
{
	enum { LONGEST_STEM = MAX_SCENE_NAME - 12 };
	const char *name = ini->sections[zone].name, *dash = strrchr(name, '-');
	size_t length = dash && dash[1] && !dash[1 + strspn(dash + 1, G_CSET_DIGITS)]
				? (size_t)(dash - name)
				: strlen(name);
	if (length > LONGEST_STEM)
		length = MIN(g_utf8_find_prev_char(name, name + LONGEST_STEM) - name,
			     (long)strcspn(name, "["));
	char *stem = g_strndup(name, length);
	for (int number = MAX(GPOINTER_TO_INT(g_hash_table_lookup(numbers, stem)), 2);; number++) {
		g_autofree char *fresh = g_strdup_printf("%s-%d", stem, number);
		if (reserve(ini, fresh, zone)) {
			g_hash_table_insert(numbers, stem, GINT_TO_POINTER(number));
			return g_steal_pointer(&fresh);
		}
	}
}

static bool copy(struct ini_text *ini, const json_t *edit, struct error *error)
{
	int whole = need_section(ini, edit, "section", error);
	const char *name = whole < 0 ? NULL : need_name(ini, edit, -1, error);
	if (!name)
		return false;
	reserve(ini, name, whole);
	g_autoptr(GString) lines = g_string_new(NULL);
	g_autoptr(GHashTable) numbers =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	for (int i = whole; i < ini->section_count; i++) {
		const struct ini_section *part = &ini->sections[i];
		if (!is_part(ini, i, whole) || !part->is_read)
			continue;
		g_autofree char *fresh = i == whole ? g_strdup(name) : name_copy(ini, i, numbers);
		ini_text_copy(ini, lines, i == whole ? part->start : part[-1].end, part->line);
		if (!add_renamed(ini, lines, part->line, fresh, error))
			return false;
		ini_text_copy(ini, lines, part->line + 1, part->end);
	}
	ini_text_insert(ini, end_of(ini, whole), lines);
	return true;
}

bool ini_edit(GString *file, const json_t *edit, struct error *error)
{
	static const struct {
		const char *name;
		bool (*apply)(struct ini_text *, const json_t *, struct error *);
	} operations[] = {{"set", set},
			  {"add", add},
			  {"move", move},
			  {"copy", copy},
			  {"rename", rename_section},
			  {"remove", remove_section}};
	const char *name = json_need_text(edit, "op", error);
	if (!name)
		return false;
	if (is_binary(file))
		return error_set(error, TEXT_NOT_UTF8);
	for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
		if (!g_str_equal(name, operations[i].name))
			continue;
		struct ini_text ini;
		g_autoptr(GString) changed = g_string_sized_new(file->len);
		ini_text_init(&ini, file);
		bool done = operations[i].apply(&ini, edit, error);
		ini_text_write(&ini, changed);
		ini_text_finish(&ini);
		if (done && changed->len > MAX(file->len, LARGEST_INI))
			return error_set(error, "show.ini would be larger than the limit of %d KiB",
					 LARGEST_INI / 1024);
		if (done)
			g_string_assign(file, changed->str);
		return done;
	}
	return error_set(error, "no edit \"%.80s\"", name);
}
