#include "show/show.h"

#include <string.h>

#include "base/problems.h"
#include "base/spelling.h"
#include "base/text.h"
#include "layer/common.h"
#include "show/build.h"
#include "show/language.h"
#include "show/size.h"

const struct param show_params[] = {
	[SHOW_TITLE] = {"title", PARAM_TEXT, NULL, "The show's name, in status and page headers."},
	[SHOW_SIZE] =
		{"size", PARAM_TEXT, NULL,
		 "The screen that it is designed for, such as 1080x1920 for an upright one. A real screen keeps its own size.",
		 PARAM_UNIVERSAL, .check = size_check, .label = "Designed for a screen of"},
	[SHOW_IDLE] = {"idle", PARAM_DURATION, "60s",
		       "Untouched this long, the show resets for the next visitor; 0 for never.", 0,
		       0, 86400, .label = "Reset when untouched for"},
	[SHOW_ATTRACT] =
		{"attract", PARAM_TEXT, "none",
		 "What plays when idle: demo (a phantom finger shows how), playlist, none, or a scene's name.",
		 .label = "When idle, play"},
	[SHOW_TRANSITION] = {"transition", PARAM_CHOICE, "sheets",
			     "How one scene gives way to the next.",
			     .choices = PARAM_CHOICES("sheets", "fade", "none")},
	[SHOW_SHEETS] =
		{"sheets", PARAM_COLOR, "#d9822b",
		 "The colour of the sheets between scenes; left out, `accent` if that is given.",
		 .label = "Transition colour"},
	[SHOW_DURATION] = {"duration", PARAM_DURATION, "0",
			   "The duration of scenes that give none; 0 stays.", 0, 0, 86400,
			   .label = "Time for each scene"},
	[SHOW_SWIPE] =
		{"swipe", PARAM_CHOICE, "auto",
		 "Where a sideways swipe that changes the scene may begin; auto is anywhere on a scene that ignores fingers, nowhere on one that draws, else at the edge; over-effects is auto, but an effect's use of fingers does not count.",
		 .choices = PARAM_CHOICES("auto", "edge", "anywhere", "none", "over-effects"),
		 .label = "Swipe to change scene"},
	[SHOW_FONT] =
		{"font", PARAM_TEXT, NULL,
		 "The font family of captions, buttons, text and pages: installed, or in the show's fonts folder."},
	[SHOW_TEXT] = {"text", PARAM_COLOR, NULL, "The colour of their words.",
		       .label = "Text colour"},
	[SHOW_ACCENT] = {"accent", PARAM_COLOR, NULL,
			 "The colour of buttons, pins, links and the sheets between scenes.",
			 .label = "Accent colour"},
	[SHOW_FIT] = PARAM_FIT,
	[SHOW_REACH] =
		{"reach", PARAM_NUMBER, "1",
		 "Buttons, the panel and a page's menu stay in this lower part of the screen.", 0,
		 0.2, 1, .label = "Buttons within reach"},
	[SHOW_LANGUAGES] =
		{"languages", PARAM_TEXT, NULL,
		 "A list such as `en, fr`. Any key may then be given as `KEY[fr]`; a bare key is in the first.",
		 PARAM_UNIVERSAL},
	[SHOW_LANGUAGE] =
		{"language", PARAM_TEXT, NULL,
		 "The one that the show starts in, and returns to when idle; left out, the first.",
		 PARAM_UNIVERSAL, .label = "Starting language"},
	[SHOW_BUTTON] =
		{"button", PARAM_TEXT, NULL,
		 "A button for every scene, but where it would lead nowhere new; up to six.",
		 PARAM_REPEATS | PARAM_WORDS, .check = button_check,
		 .label = "Buttons on every scene"},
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
	scene_unref(show->head);
	g_ptr_array_unref(show->sections);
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
		.head = g_rc_box_new0(struct show_scene),
		.sections = g_ptr_array_new_with_free_func(scene_unref),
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

/* Zones are numbered from -1 down, since they come after however many scenes there will be. */
static int number_of(const struct show *show, const char *name)
{
	g_autofree char *folded = text_fold(name);
	return GPOINTER_TO_INT(g_hash_table_lookup(show->by_name, folded));
}

static const struct show_scene *numbered(const struct show *show, int number)
{
	int left = abs(number);
	for (int i = 0;; i++)
		if (show_scene(show, i)->is_zone == (number < 0) && --left == 0)
			return show_scene(show, i);
}

static bool has_room(const struct show *show, const struct show_scene *owner, struct error *error)
{
	if (owner && owner->zone_count == MAX_ZONES)
		return error_set(error, "more than the limit of %d zones %s", MAX_ZONES,
				 owner == show->head ? "over every scene" : "in one scene");
	return (owner ? show_section_count(show) - show->length : show->length) < MAX_SCENES ||
	       error_set(error, "more than the limit of %d %s", MAX_SCENES,
			 owner ? "zones" : "scenes");
}

struct show_scene *show_add_section(struct show *show, const char *name, int line,
				    struct show_scene *owner, struct error *error)
{
	int twin = number_of(show, name), zones = show_section_count(show) - show->length;
	if (twin) {
		error_set(error, "there is already a %s \"%s\" on line %d",
			  twin < 0 ? "zone" : "scene", name,
			  zones ? numbered(show, twin)->line : show_scene(show, twin - 1)->line);
		return NULL;
	}
	if (!has_room(show, owner, error))
		return NULL;
	struct show_scene *section = g_rc_box_new0(struct show_scene);
	*section = (struct show_scene){g_utf8_make_valid(name, -1), line, .is_zone = owner != NULL,
				       .owner = show->length - 1, .first_zone = zones};
	g_ptr_array_add(show->sections, section);
	if (owner)
		owner->zone_count++;
	g_hash_table_insert(show->by_name, text_fold(name),
			    GINT_TO_POINTER(owner ? -zones - 1 : ++show->length));
	return section;
}

static int zones_last(const void *a, const void *b)
{
	return (*(struct show_scene *const *)a)->is_zone -
	       (*(struct show_scene *const *)b)->is_zone;
}

void show_order(struct show *show)
{
	g_ptr_array_sort(show->sections, zones_last);
}

static int find_among(const struct show *show, const char *name, int count, struct error *error)
{
	int number = number_of(show, name),
	    index = number < 0 ? show->length - number - 1 : number - 1;
	if (index >= count && error)
		error_set(error, "\"%.80s\" is a zone, not a scene", name);
	if (index >= 0 || !error)
		return index < count ? index : -1;
	struct suggestion suggestion = {.word = name};
	for (int i = 0; i < MIN(count, 1000); i++)
		suggestion_offer(&suggestion, show_scene(show, i)->name);
	error_set(error, "no scene %s\"%.80s\"", count > show->length ? "or zone " : "", name);
	suggestion_append(&suggestion, error);
	return -1;
}

int show_find(const struct show *show, const char *name, struct error *error)
{
	return find_among(show, name, show->length, error);
}

int show_find_section(const struct show *show, const char *name, struct error *error)
{
	return find_among(show, name, show_section_count(show), error);
}

int show_same_scene(const struct show *show, const struct show *old, int index)
{
	return old && index < show_length(old) ? show_find(show, show_scene(old, index)->name, NULL)
					       : -1;
}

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
	for (int i = 0; i < show_section_count(show); i++)
		if (show_scene(show, i)->when || show_scene(show, i)->held_back)
			return true;
	return false;
}

static void append_entry(struct show_scene *section, struct entry entry)
{
	if (!section->entries) {
		section->entries = g_array_new(false, false, sizeof(struct entry));
		g_array_set_clear_func(section->entries, entry_finish);
	}
	section->translated |= entry.language != NULL;
	section->recast |= entry.language &&
			   spelling_find(entry.key, PARAM_CHOICES("type", "when", "key")) >= 0;
	g_array_append_val(section->entries, entry);
}

static struct entry make_entry(const char *key, const char *text, int line)
{
	struct entry entry = {.text = g_strdup(text), .line = line};
	entry.key = language_split_key(key, &entry.language);
	return entry;
}

struct entry *show_add_entry(struct show_scene *section, const char *key, const char *text,
			     int line)
{
	append_entry(section, make_entry(key, text, line));
	return &g_array_index(section->entries, struct entry, section->entries->len - 1);
}

const struct entry *show_scene_entry(const struct show_scene *scene, const char *key,
				     bool overriding)
{
	const struct entry *entry;
	for (unsigned i = 0; (entry = entry_at(scene, i)); i++)
		if (!entry->line == overriding && !entry->language &&
		    spelling_same(entry->key, key))
			return entry;
	return NULL;
}

bool show_scene_equal(const struct show_scene *a, const struct show_scene *b)
{
	for (unsigned i = 0;; i++) {
		const struct entry *ours = entry_at(a, i), *theirs = entry_at(b, i);
		if (!ours || !theirs)
			return ours == theirs && !g_strcmp0(a->file, b->file);
		if (!g_str_equal(ours->key, theirs->key) ||
		    !g_str_equal(ours->text, theirs->text) || ours->language != theirs->language)
			return false;
	}
}

static void *share_scene(const void *scene, void *data G_GNUC_UNUSED)
{
	return g_rc_box_acquire((void *)scene);
}

static struct show *derive(const struct show *show, const char *folder, const char *chosen)
{
	struct show *copy = g_rc_box_dup(sizeof *show, (struct show *)show);
	copy->folder = g_strdup(folder);
	copy->chosen = chosen;
	copy->sections = g_ptr_array_copy(show->sections, share_scene, NULL);
	copy->errors = problems_create();
	for (unsigned i = 0; i < show->errors->len; i++)
		problems_note(copy->errors, show->errors->pdata[i]);
	g_rc_box_acquire(copy->head);
	g_hash_table_ref(copy->by_name);
	g_ptr_array_ref(copy->warnings);
	copy->settings = (struct settings){0};
	g_autoptr(GPtrArray) known = problems_create();
	show_examine_head(copy, known);
	return copy;
}

const struct show *show_move(const struct show *show, const char *folder)
{
	return derive(show, folder, show->chosen);
}

/* Puts a copy in the place of a section, or with -1 of the head, and examines it. An override,
 * which it takes over, stands in for any earlier one for its key. */
static void rewrite(struct show *show, int index, struct entry *override, GPtrArray *errors)
{
	struct show_scene **place =
		index < 0 ? &show->head : (struct show_scene **)&show->sections->pdata[index];
	struct show_scene *old = *place, *copy = *place = g_rc_box_dup(sizeof *old, old);
	copy->name = g_strdup(old->name);
	copy->file = g_strdup(old->file);
	copy->entries = copy->bindings = NULL;
	copy->when = NULL;
	const struct entry *entry;
	for (unsigned i = 0; (entry = entry_at(old, i)); i++)
		if (!override || entry->line || entry->language != override->language ||
		    !spelling_same(entry->key, override->key))
			append_entry(copy,
				     (struct entry){g_strdup(entry->key), g_strdup(entry->text),
						    entry->language, entry->line});
	if (override)
		append_entry(copy, *override);
	scene_unref(old);
	if (index < 0)
		show_examine_head(show, errors);
	else
		show_examine(show, copy, errors, NULL);
}

/* A section's type, schedule and bound keys may depend on the language, as may its mistakes. */
static void follow_language(struct show *show, const struct show *before)
{
	for (int i = 0; show->language != before->language && i < show_section_count(show); i++) {
		const struct show_scene *section = show_scene(show, i);
		if (section->recast || (section->translated && !section->type)) {
			g_autoptr(GPtrArray) known = problems_create();
			rewrite(show, i, NULL, known);
		}
	}
}

const struct show *show_in_language(const struct show *show, const char *language)
{
	if (language == show->chosen)
		return show_ref(show);
	struct show *next = derive(show, show->folder, language);
	follow_language(next, show);
	return next;
}

static GPtrArray *faults_with(struct show *show, int index, struct entry *override)
{
	GPtrArray *errors = problems_create();
	rewrite(show, index, override, errors);
	if (index >= 0)
		show_examine_translations(show, show_scene(show, index), errors);
	return errors;
}

/* Only a fault that the change brings refuses it; one that it mends leaves the show's list. */
static bool override(struct show *show, int index, struct entry entry, struct error *error)
{
	g_autoptr(GPtrArray) before = faults_with(show, index, NULL);
	g_autoptr(GPtrArray) after = faults_with(show, index, &entry);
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
	bool chooses = scene < 0 && spelling_same(key, "language");
	struct show *next = derive(show, show->folder, chooses ? NULL : show->chosen);
	if (override(next, scene, make_entry(key, text, 0), error)) {
		follow_language(next, show);
		return next;
	}
	show_unref(next);
	return NULL;
}
