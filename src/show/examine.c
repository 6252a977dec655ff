/* Finds what is wrong with a section's keys, in each of the show's languages. */
#include "base/problems.h"
#include "base/spelling.h"
#include "layer/common.h"
#include "show/build.h"
#include "show/ini-file.h"
#include "show/language.h"
#include "show/scene-settings.h"
#include "show/target.h"

static void note_all(GPtrArray *problems, const GPtrArray *more)
{
	for (unsigned i = 0; i < more->len && problems->len < MAX_PROBLEMS; i++)
		problems_note(problems, more->pdata[i]);
}

static void check_buttons(const struct show *show, const struct value *button, GPtrArray *errors)
{
	for (int count = 1; button && button->text; button = button->next, count++) {
		struct error error;
		g_autofree char *label = NULL, *target = NULL;
		button_parse(button->text, &label, &target, &error);
		if (count > MAX_BUTTONS)
			error_set(&error, "more than %d buttons", MAX_BUTTONS);
		else if (target_find(show, target, &error).kind != TARGET_NONE)
			continue;
		problems_add(errors, show->file, button->line, error.text);
	}
}

static bool is_universal(const char *key)
{
	const struct param *param = show_params;
	while (param->name && !spelling_same(key, param->name))
		param++;
	return param->flags & PARAM_UNIVERSAL;
}

static void check_languages(const struct show *show, const struct show_scene *section,
			    GPtrArray *errors)
{
	const struct entry *entry;
	struct error error;
	for (unsigned i = 0; section->translated && (entry = entry_at(section, i)); i++) {
		bool shared = section == show->head && is_universal(entry->key);
		error_set(&error, "%.80s is the same in every language", entry->key);
		if (entry->language && (shared || !language_find(show, entry->language, &error)) &&
		    errors->len < MAX_PROBLEMS)
			problems_add(errors, show->file, entry->line, error.text);
	}
}

static void read_head(const struct show *show, const char *language, struct settings *settings,
		      GPtrArray *errors)
{
	settings_init(settings, "show", show_params);
	settings->file = show->file;
	const struct entry *entry;
	struct error error;
	for (unsigned i = 0; (entry = entry_at(show->head, i)) && errors->len < MAX_PROBLEMS; i++)
		if (entry_applies(show->head, entry, language) &&
		    !ini_file_set(settings, entry->key, entry->text, entry->line, &error))
			problems_add(errors, show->file, entry->line, error.text);
	const struct value *attract = &settings->values[SHOW_ATTRACT];
	if (spelling_find(attract->text, ATTRACT_KINDS) < 0 &&
	    show_find(show, attract->text, &error) < 0) {
		error_prefix(&error, "attract must be demo, playlist, none or a scene's name: ");
		problems_add(errors, show->file, attract->line, error.text);
	}
	check_buttons(show, &settings->values[SHOW_BUTTON], errors);
}

void show_examine_head(struct show *show, GPtrArray *errors)
{
	g_autoptr(GPtrArray) found = problems_create();
	language_settle(show, found);
	check_languages(show, show->head, found);
	settings_finish(&show->settings);
	read_head(show, show->language, &show->settings, found);
	note_all(errors, found);
	struct languages others = languages_that_differ(show, show->head);
	for (const char **language = others.list; *language; language++) {
		struct settings other;
		g_ptr_array_set_size(found, 0);
		read_head(show, *language, &other, found);
		settings_finish(&other);
		note_all(errors, found);
	}
}

static void keep_bindings(struct show_scene *scene, const struct value *key)
{
	for (; key && key->text; key = key->next) {
		struct binding binding;
		binding_parse(key->text, &binding, &(struct error){0});
		if (!scene->bindings)
			scene->bindings = g_array_new(false, false, sizeof binding);
		g_array_append_val(scene->bindings, binding);
	}
}

static void check_target(const struct show *show, const struct value *value, GPtrArray *errors)
{
	struct error error;
	if (value->text && target_find(show, value->text, &error).kind == TARGET_NONE)
		problems_add(errors, show->file, value->line, error.text);
}

static void check_targets(const struct show *show, const struct scene_settings *settings,
			  GPtrArray *errors)
{
	if (settings->count == 0)
		return;
	const struct value *common = settings->groups[GROUP_COMMON].values;
	check_buttons(show, &common[COMMON_BUTTON], errors);
	check_target(show, &common[COMMON_GO], errors);
	const struct settings *own = &settings->groups[GROUP_SCENE];
	for (int i = 0; settings->count > GROUP_SCENE && i < own->count; i++)
		if (own->params[i].flags & PARAM_TARGET)
			check_target(show, &own->values[i], errors);
}

void show_examine_translations(const struct show *show, const struct show_scene *section,
			       GPtrArray *errors)
{
	check_languages(show, section, errors);
	struct languages others = languages_that_differ(show, section);
	for (const char **language = others.list; *language; language++) {
		struct show translated = *show;
		struct scene_settings settings;
		g_autoptr(GPtrArray) found = problems_create();
		translated.language = *language;
		scene_settings_init(&settings, &translated, section, found, NULL);
		check_targets(show, &settings, found);
		scene_settings_finish(&settings);
		note_all(errors, found);
	}
}

/* Where the show names no language, an accent is the only sign. */
static bool may_be_french(const struct show *show, const struct entry *entry)
{
	const char *language = entry->language ?: show->languages[0];
	return language ? !g_ascii_strncasecmp(language, "fr", 2) : !g_str_is_ascii(entry->text);
}

static void warn_of_cut_words(const struct show *show, const struct show_scene *section,
			      struct scene_settings *settings, GPtrArray *warnings)
{
	const struct entry *entry;
	for (unsigned i = 0; (entry = entry_at(section, i)); i++) {
		int index;
		const struct settings *group =
			entry->maybe_cut && may_be_french(show, entry)
				? scene_settings_find(settings, entry->key, &index)
				: NULL;
		if (group && group->params[index].flags & PARAM_WORDS)
			problems_add(
				warnings, show->file, entry->line,
				"the words end at \" ;\", which starts a comment; to show the rest, put them all in quotes, or for a comment leave two spaces");
	}
}

void show_examine(const struct show *show, struct show_scene *section, GPtrArray *errors,
		  GPtrArray *warnings)
{
	struct scene_settings settings;
	/* Past the limit of problems its last keys go unread, and one may be a `when`. */
	bool playable = scene_settings_init(&settings, show, section, errors, warnings) &&
			errors->len < MAX_PROBLEMS;
	if (playable || !section->file)
		section->type = playable ? settings.types[GROUP_SCENE] : NULL;
	check_targets(show, &settings, errors);
	if (warnings)
		warn_of_cut_words(show, section, &settings, warnings);
	if (settings.count > 0) {
		const struct value *common = settings.groups[GROUP_COMMON].values;
		if (common[COMMON_WHEN].given)
			section->when = schedule_create(&common[COMMON_WHEN], NULL);
		section->held_back &= !section->when;
		keep_bindings(section, &common[COMMON_KEY]);
	}
	scene_settings_finish(&settings);
}
