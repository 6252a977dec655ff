#include "show/show.h"

#include <string.h>

#include "base/problems.h"
#include "base/spelling.h"
#include "base/text.h"
#include "layer/common.h"
#include "show/ini-file.h"
#include "show/scene-settings.h"

enum { MAX_KEYS = 500 };

const struct param show_params[] = {
	[SHOW_TITLE] = {"title", PARAM_TEXT, NULL, "The show's name, in status and page headers."},
	[SHOW_IDLE] = {"idle", PARAM_DURATION, "60s",
		       "Untouched this long, the show resets for the next visitor; 0 for never.", 0,
		       0, 86400},
	[SHOW_ATTRACT] =
		{"attract", PARAM_TEXT, "none",
		 "What plays when idle: demo (a phantom finger shows how), playlist, none, or a scene's name."},
	[SHOW_TRANSITION] = {"transition", PARAM_CHOICE, "sheets",
			     "How one scene gives way to the next.",
			     .choices = PARAM_CHOICES("sheets", "fade", "none")},
	[SHOW_SHEETS] = {"sheets", PARAM_COLOR, "#d9822b",
			 "The colour of the sheets between scenes."},
	[SHOW_DURATION] = {"duration", PARAM_DURATION, "0",
			   "The duration of scenes that give none; 0 stays.", 0, 0, 86400},
	[SHOW_SWIPE] =
		{"swipe", PARAM_CHOICE, "auto",
		 "Where a sideways swipe that changes the scene may begin; auto is anywhere on a scene that ignores fingers, else at the edge.",
		 .choices = PARAM_CHOICES("auto", "edge", "anywhere", "none")},
	[SHOW_FONT] =
		{"font", PARAM_TEXT, NULL,
		 "The font family of captions, buttons, text and pages: installed, or in the show's fonts folder."},
	[SHOW_TEXT] = {"text", PARAM_COLOR, NULL, "The colour of their words."},
	[SHOW_ACCENT] = {"accent", PARAM_COLOR, NULL,
			 "The colour of buttons, pins, links and the sheets between scenes."},
	[SHOW_FIT] = PARAM_FIT,
	[SHOW_REACH] =
		{"reach", PARAM_NUMBER, "1",
		 "Buttons, the panel and a page's menu stay in this lower part of the screen.", 0,
		 0.2, 1},
	[SHOW_LANGUAGE] = {"language", PARAM_TEXT, NULL, "The language that the show starts in."},
	{0},
};

static void entry_finish(void *data)
{
	struct entry *entry = data;
	g_free(entry->key);
	g_free(entry->text);
}

static void scene_finish(void *data)
{
	struct show_scene *scene = data;
	g_clear_pointer(&scene->entries, g_array_unref);
	g_clear_pointer(&scene->bindings, g_array_unref);
	schedule_destroy(scene->when);
	g_free(scene->name);
	g_free(scene->file);
}

static void scene_unref(void *scene)
{
	g_rc_box_release_full(scene, scene_finish);
}

static void show_finish(void *data)
{
	struct show *show = data;
	g_ptr_array_unref(show->scenes);
	g_ptr_array_unref(show->errors);
	g_ptr_array_unref(show->warnings);
	g_hash_table_unref(show->by_name);
	settings_finish(&show->settings);
	g_free(show->folder);
}

const struct show *show_ref(const struct show *show)
{
	return g_rc_box_acquire((void *)show);
}

void show_unref(const struct show *show)
{
	if (show)
		g_rc_box_release_full((void *)show, show_finish);
}

void show_replace(const struct show **place, const struct show *show)
{
	show_unref(*place);
	*place = show;
}

struct show *show_create(const char *folder, const char *file, const struct catalog *catalog)
{
	static unsigned editions;
	struct show *show = g_rc_box_new0(struct show);
	*show = (struct show){
		.catalog = catalog,
		.edition = ++editions,
		.folder = g_strdup(folder),
		.file = g_intern_string(file),
		.scenes = g_ptr_array_new_with_free_func(scene_unref),
		.by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
		.errors = problems_create(),
		.warnings = problems_create(),
	};
	settings_init(&show->settings, "show", show_params);
	show->settings.file = show->file;
	return show;
}

const struct show *show_refuse(const char *folder, const struct catalog *catalog, const char *cause)
{
	struct show *show = show_create(folder, NULL, catalog);
	problems_note(show->errors, cause);
	return show;
}

struct show_scene *show_add_scene(struct show *show, const char *name, int line,
				  struct error *error)
{
	int twin = show_find(show, name, NULL);
	if (twin >= 0) {
		error_set(error, "there is already a scene \"%s\" on line %d", name,
			  show_scene(show, twin)->line);
		return NULL;
	}
	if (show_length(show) == MAX_SCENES) {
		error_set(error, "more than the limit of %d scenes", MAX_SCENES);
		return NULL;
	}
	struct show_scene *scene = g_rc_box_new0(struct show_scene);
	scene->name = g_utf8_make_valid(name, -1);
	scene->line = line;
	g_ptr_array_add(show->scenes, scene);
	g_hash_table_insert(show->by_name, text_fold(name), GINT_TO_POINTER(show_length(show)));
	return scene;
}

int show_find(const struct show *show, const char *name, struct error *error)
{
	g_autofree char *folded = text_fold(name);
	int index = GPOINTER_TO_INT(g_hash_table_lookup(show->by_name, folded)) - 1;
	if (index >= 0 || !error)
		return index;
	struct suggestion suggestion = {.word = name};
	for (int i = 0; i < MIN(show_length(show), 1000); i++)
		suggestion_offer(&suggestion, show_scene(show, i)->name);
	error_set(error, "no scene \"%.80s\"", name);
	suggestion_append(&suggestion, error);
	return -1;
}

int show_same_scene(const struct show *show, const struct show *old, int index)
{
	return old && index < show_length(old) ? show_find(show, show_scene(old, index)->name, NULL)
					       : -1;
}

bool show_is_direction(const char *name)
{
	return spelling_find(name, PARAM_CHOICES("next", "previous", "back", "home")) >= 0;
}

#define ATTRACT_KINDS PARAM_CHOICES("none", "demo", "playlist")

enum attract show_attract(const struct show *show)
{
	return spelling_find(show->settings.values[SHOW_ATTRACT].text, ATTRACT_KINDS);
}

int show_attract_scene(const struct show *show)
{
	return show_attract(show) == ATTRACT_SCENE
		       ? show_find(show, show->settings.values[SHOW_ATTRACT].text, NULL)
		       : -1;
}

bool show_holds_back(const struct show *show)
{
	for (int i = 0; i < show_length(show); i++)
		if (show_scene(show, i)->when || show_scene(show, i)->held_back)
			return true;
	return false;
}

static void append_entry(struct show_scene *scene, const char *key, const char *text, int line)
{
	if (!scene->entries) {
		scene->entries = g_array_new(false, false, sizeof(struct entry));
		g_array_set_clear_func(scene->entries, entry_finish);
	}
	struct entry entry = {g_strdup(key), g_strdup(text), line};
	g_array_append_val(scene->entries, entry);
}

const struct entry *show_scene_entry(const struct show_scene *scene, const char *key,
				     bool overriding)
{
	for (unsigned i = 0; scene->entries && i < scene->entries->len; i++) {
		const struct entry *entry = &g_array_index(scene->entries, struct entry, i);
		if (!entry->line == overriding && spelling_same(entry->key, key))
			return entry;
	}
	return NULL;
}

bool show_scene_equal(const struct show_scene *a, const struct show_scene *b)
{
	unsigned count = a->entries ? a->entries->len : 0;
	bool equal = count == (b->entries ? b->entries->len : 0) && !g_strcmp0(a->file, b->file);
	for (unsigned i = 0; equal && i < count; i++) {
		const struct entry *ours = &g_array_index(a->entries, struct entry, i),
				   *theirs = &g_array_index(b->entries, struct entry, i);
		equal = g_str_equal(ours->key, theirs->key) &&
			g_str_equal(ours->text, theirs->text);
	}
	return equal;
}

static void check_buttons(const struct show *show, const struct value *button, GPtrArray *errors)
{
	for (int count = 1; button && button->text; button = button->next, count++) {
		struct error error;
		g_autofree char *label = NULL, *target = NULL;
		button_parse(button->text, &label, &target, &error);
		if (count > MAX_BUTTONS)
			error_set(&error, "more than %d buttons", MAX_BUTTONS);
		else if (show_is_direction(target) || show_find(show, target, &error) >= 0)
			continue;
		problems_add(errors, show->file, button->line, error.text);
	}
}

/* Checks every key, and keeps what the playlist needs to know of a scene that is not loaded. */
static void examine_scene(const struct show *show, struct show_scene *scene, GPtrArray *errors,
			  GPtrArray *warnings)
{
	struct scene_settings settings;
	/* Past the limit of problems its last keys go unread, and one may be a `when`. */
	bool playable = scene_settings_init(&settings, show, scene, errors, warnings) &&
			errors->len < MAX_PROBLEMS;
	if (playable || !scene->file)
		scene->type = playable ? settings.types[GROUP_SCENE] : NULL;
	if (settings.count > 0) {
		const struct value *common = settings.groups[GROUP_COMMON].values;
		check_buttons(show, &common[COMMON_BUTTON], errors);
		if (common[COMMON_WHEN].given)
			scene->when = schedule_create(&common[COMMON_WHEN], NULL);
		scene->held_back &= !scene->when;
		for (const struct value *key = &common[COMMON_KEY]; key && key->text;
		     key = key->next) {
			struct binding binding;
			struct error error;
			binding_parse(key->text, &binding, &error);
			if (!scene->bindings)
				scene->bindings = g_array_new(false, false, sizeof binding);
			g_array_append_val(scene->bindings, binding);
		}
	}
	scene_settings_finish(&settings);
}

static bool check_attract(const struct show *show, const char *attract, struct error *error)
{
	return spelling_find(attract, ATTRACT_KINDS) >= 0 || show_find(show, attract, error) >= 0 ||
	       error_prefix(error, "attract must be demo, playlist, none or a scene's name: ");
}

static const char *scene_name_in(const char *section)
{
	if (g_ascii_strncasecmp(section, "scene", 5) != 0 ||
	    (section[5] && !strchr(" \t:", section[5])))
		return NULL;
	return section + 5 + strspn(section + 5, " \t:");
}

static bool begin_section(struct show *show, const char *section, int line, struct error *error)
{
	const char *name = scene_name_in(section);
	if (!name) {
		return spelling_same(section, "show") ||
		       error_set(
			       error,
			       "no section [%.80s]: a show has [show] and [scene NAME]; a screen's settings go in unit.ini",
			       section);
	}
	size_t length = strlen(name);
	bool quoted = length >= 2 && name[0] == '"' && name[length - 1] == '"';
	g_autofree char *bare = g_strndup(name + quoted, length - 2 * quoted);
	if (!*bare || length > MAX_SCENE_NAME)
		return error_set(error,
				 "a scene needs a name of up to %d bytes, as in [scene welcome]",
				 MAX_SCENE_NAME);
	return show_add_scene(show, bare, line, error) != NULL;
}

static bool on_line(void *data, const char *section, const char *key, const char *value, int line,
		    struct error *error)
{
	struct show *show = data;
	if (!key)
		return begin_section(show, section, line, error);
	if (!scene_name_in(section))
		return ini_file_set(&show->settings, key, value, line, error);
	struct show_scene *scene = show->scenes->pdata[show_length(show) - 1];
	if (scene->entries && scene->entries->len == MAX_KEYS)
		return error_set(error, "more than %d keys in one scene", MAX_KEYS);
	append_entry(scene, key, value, line);
	return true;
}

static int by_line(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

/* The key may be the very thing that is wrong with the line: "wehn = ...", "when 2030-01-01". */
static bool tries_to_say_when(const char *line)
{
	while (*line && !g_ascii_isalpha(*line))
		line++;
	g_autofree char *word = g_strndup(line, strspn(line, G_CSET_a_2_z G_CSET_A_2_Z));
	struct suggestion suggestion = {.word = word};
	suggestion_offer(&suggestion, "when");
	return suggestion.best[0] && suggestion.distance <= 1;
}

static void hold_back_unreadable(struct show *show, const char *text)
{
	g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
	long count = g_strv_length(lines);
	for (unsigned i = 0; i < show->errors->len; i++) {
		const char *error = show->errors->pdata[i];
		long line = g_str_has_prefix(error, show->file) && error[strlen(show->file)] == ':'
				    ? strtol(error + strlen(show->file) + 1, NULL, 10)
				    : 0;
		if (line < 1 || line > count || !tries_to_say_when(lines[line - 1]))
			continue;
		int index = show_length(show) - 1;
		while (index >= 0 && show_scene(show, index)->line > line)
			index--;
		struct show_scene *scene = index >= 0 ? show->scenes->pdata[index] : NULL;
		if (scene)
			scene->held_back = !scene->when;
	}
}

struct show *show_parse(const char *text, const char *folder, const char *file,
			const struct catalog *catalog)
{
	struct show *show = show_create(folder, file, catalog);
	ini_file_parse(text, file, on_line, show, show->errors);
	for (int i = 0; i < show_length(show) && show->errors->len < MAX_PROBLEMS; i++)
		examine_scene(show, show->scenes->pdata[i], show->errors, show->warnings);

	struct error error;
	const struct value *attract = &show->settings.values[SHOW_ATTRACT];
	if (!check_attract(show, attract->text, &error))
		problems_add(show->errors, file, attract->line, error.text);
	if (show_length(show) == 0 && show->errors->len == 0)
		problems_add(show->errors, file, 1,
			     "no scenes; begin one with a line such as [scene welcome]");
	if (show->errors->len > 0)
		hold_back_unreadable(show, text);
	g_ptr_array_sort(show->errors, by_line);
	return show;
}

static void *share_scene(const void *scene, void *data G_GNUC_UNUSED)
{
	return g_rc_box_acquire((void *)scene);
}

static struct show *derive(const struct show *show, const char *folder)
{
	struct show *copy = g_rc_box_dup(sizeof *show, (struct show *)show);
	copy->folder = g_strdup(folder);
	copy->scenes = g_ptr_array_copy(show->scenes, share_scene, NULL);
	copy->errors = problems_create();
	for (unsigned i = 0; i < show->errors->len; i++)
		problems_note(copy->errors, show->errors->pdata[i]);
	g_hash_table_ref(copy->by_name);
	g_ptr_array_ref(copy->warnings);
	struct settings *settings = &copy->settings;
	settings->values = g_memdup2(settings->values, settings->count * sizeof *settings->values);
	for (int i = 0; i < settings->count; i++)
		settings->values[i].text = g_strdup(settings->values[i].text);
	return copy;
}

const struct show *show_move(const struct show *show, const char *folder)
{
	return derive(show, folder);
}

/* With the override in place of any earlier one for its key; with no key, just a copy. */
static struct show_scene *examined_copy(const struct show *show, const struct show_scene *old,
					const char *key, const char *text, GPtrArray *errors)
{
	struct show_scene *scene = g_rc_box_new0(struct show_scene);
	*scene = (struct show_scene){g_strdup(old->name), old->line, old->type, g_strdup(old->file),
				     .held_back = old->held_back};
	const struct entry *replaced = key ? show_scene_entry(old, key, true) : NULL;
	for (unsigned i = 0; old->entries && i < old->entries->len; i++) {
		const struct entry *entry = &g_array_index(old->entries, struct entry, i);
		if (entry != replaced)
			append_entry(scene, entry->key, entry->text, entry->line);
	}
	if (key)
		append_entry(scene, key, text, 0);
	examine_scene(show, scene, errors, NULL);
	return scene;
}

/* Only a fault that the change brings refuses it; one that it mends leaves the show's list. */
static bool override_scene(struct show *show, int index, const char *key, const char *text,
			   struct error *error)
{
	g_autoptr(GPtrArray) before = problems_create(), after = problems_create();
	struct show_scene *old = show->scenes->pdata[index];
	scene_unref(examined_copy(show, old, NULL, NULL, before));
	show->scenes->pdata[index] = examined_copy(show, old, key, text, after);
	scene_unref(old);
	for (unsigned i = 0; i < after->len; i++)
		if (!problems_has(before, after->pdata[i]))
			return error_set(error, "%s", (char *)after->pdata[i]);
	for (unsigned i = 0, at; i < before->len; i++)
		if (!problems_has(after, before->pdata[i]) &&
		    g_ptr_array_find_with_equal_func(show->errors, before->pdata[i], g_str_equal,
						     &at))
			g_ptr_array_remove_index(show->errors, at);
	return true;
}

const struct show *show_override(const struct show *show, int scene, const char *key,
				 const char *text, struct error *error)
{
	struct show *next = derive(show, show->folder);
	if (scene >= 0 ? override_scene(next, scene, key, text, error)
		       : (!spelling_same(key, "attract") || check_attract(next, text, error)) &&
				 ini_file_set(&next->settings, key, text, 0, error))
		return next;
	show_unref(next);
	return NULL;
}
