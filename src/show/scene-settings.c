#include "show/scene-settings.h"

#include <stdio.h>
#include <string.h>

#include "base/spelling.h"
#include "base/text.h"
#include "layer/blank.h"
#include "layer/common.h"
#include "show/ini-file.h"
#include "show/language.h"
#include "show/target.h"

static const struct layer_type *find_type(const struct layer_type *const *types, const char *name,
					  const char *kind, struct error *error)
{
	struct suggestion suggestion = {.word = name};
	g_autoptr(GString) all = g_string_new(NULL);
	for (const struct layer_type *const *type = types; *type; type++)
		if (spelling_same(name, (*type)->name))
			return *type;
	for (; *types; types++) {
		suggestion_offer(&suggestion, (*types)->name);
		g_string_append_printf(all, "%s%s", all->len ? ", " : "", (*types)->name);
	}
	error_set(error, "no %s \"%.80s\" (there are %s)", kind, name, all->str);
	suggestion_append(&suggestion, error);
	return NULL;
}

static void add_group(struct scene_settings *settings, const struct show *show,
		      const struct show_scene *scene, const struct layer_type *type)
{
	int group = settings->count++;
	settings->types[group] = type;
	settings_init(&settings->groups[group], group >= GROUP_EFFECTS ? type->name : NULL,
		      type ? type->params : common_params);
	settings->groups[group].file = show->file;
	settings->groups[group].line = scene->line;
}

static void add_effects(struct scene_settings *settings, const struct show *show,
			const struct show_scene *scene, const char *list, int line,
			GPtrArray *errors)
{
	g_autofree char *plain = text_plain_spaces(list);
	g_auto(GStrv) names = g_strsplit_set(plain, ",;+ \t", -1);
	for (char **name = names; *name && errors->len < MAX_PROBLEMS; name++) {
		if (!**name || spelling_same(*name, "none"))
			continue;
		struct error error;
		const struct layer_type *type =
			find_type(show->catalog->effects, *name, "effect", &error);
		for (int i = GROUP_EFFECTS; type && i < settings->count; i++)
			if (settings->types[i] == type) {
				error_set(&error, "the effect %s is listed twice", type->name);
				type = NULL;
			}
		if (type && settings->count == G_N_ELEMENTS(settings->groups)) {
			error_set(&error, "more than %d effects", MAX_EFFECTS);
			type = NULL;
		}
		if (type)
			add_group(settings, show, scene, type);
		else
			problems_add(errors, show->file, line, error.text);
	}
}

struct settings *scene_settings_find(struct scene_settings *settings, const char *key, int *index)
{
	const char *dot = strchr(key, '.');
	for (struct settings *group = settings->groups; group < settings->groups + settings->count;
	     group++) {
		bool named = dot ? group->name && strlen(group->name) == (size_t)(dot - key) &&
					     g_ascii_strncasecmp(key, group->name, dot - key) == 0
				 : !group->name;
		/* A scene's own key may hold a dot too. */
		if ((named || !group->name) &&
		    (*index = settings_find(group, dot && named ? dot + 1 : key)) >= 0)
			return group;
	}
	return NULL;
}

void scene_settings_key(const struct settings *group, int index, char *key, size_t size)
{
	snprintf(key, size, "%s%s%s", group->name ? group->name : "", group->name ? "." : "",
		 group->params[index].name);
}

static const char *kind_of(const struct show_scene *scene)
{
	return scene->is_zone ? "zone" : "scene";
}

static bool refuse_key(const struct scene_settings *settings, const struct show_scene *scene,
		       const char *key, struct error *error)
{
	struct suggestion suggestion = {.word = key};
	suggestion_offer(&suggestion, "type");
	for (int group = 0; group < settings->count; group++) {
		for (int i = 0; i < settings->groups[group].count; i++) {
			char candidate[64];
			scene_settings_key(&settings->groups[group], i, candidate,
					   sizeof candidate);
			suggestion_offer(&suggestion, candidate);
		}
	}
	if (settings->types[GROUP_SCENE] == &blank_scene)
		error_set(error, "a %s with no type has no key \"%.80s\"", kind_of(scene), key);
	else
		error_set(error, "a %s %s has no key \"%.80s\"", settings->types[GROUP_SCENE]->name,
			  kind_of(scene), key);
	return suggestion_append(&suggestion, error);
}

/* The effect whose key this is, if the scene does not list it. */
static const struct layer_type *absent_effect(const struct scene_settings *settings,
					      const struct show *show, const char *key)
{
	struct error ignored;
	g_autofree char *prefix = g_strndup(key, strcspn(key, "."));
	const struct layer_type *type =
		strchr(key, '.') ? find_type(show->catalog->effects, prefix, "effect", &ignored)
				 : NULL;
	for (int i = GROUP_EFFECTS; i < settings->count; i++)
		if (settings->types[i] == type)
			return NULL;
	return type;
}

static bool apply(struct scene_settings *settings, const struct show *show,
		  const struct show_scene *scene, const struct entry *entry, GPtrArray *warnings,
		  struct error *error)
{
	if (!entry_applies(scene, entry, show->language))
		return true;
	const struct entry *first = entry_deciding(scene, entry->key, show->language);
	if (spelling_same(entry->key, "type"))
		return first == entry ||
		       error_set(error, "type was already given on line %d", first->line);
	int index;
	struct settings *group = scene_settings_find(settings, entry->key, &index);
	if (group == &settings->groups[GROUP_COMMON] && index >= COMMON_DURATION &&
	    (index >= COMMON_GO) != scene->is_zone)
		return error_set(error, "%s is a key of a %s, not of a %s",
				 common_params[index].name, scene->is_zone ? "scene" : "zone",
				 kind_of(scene));
	if (group)
		return settings_parse(group, index, entry->text, show->folder, entry->line, error);
	const struct layer_type *effect = absent_effect(settings, show, entry->key);
	if (!effect)
		return refuse_key(settings, scene, entry->key, error);

	/* Taking an effect off the list for a while should not stop the show. */
	struct settings unused;
	settings_init(&unused, effect->name, effect->params);
	bool valid = ini_file_set(&unused, strchr(entry->key, '.') + 1, entry->text, 0, error);
	settings_finish(&unused);
	if (valid && warnings) {
		error_set(error, "%s does nothing until %s is in effects", entry->key,
			  effect->name);
		problems_add(warnings, show->file, entry->line, error->text);
	}
	return valid;
}

static void set_default(struct settings *group, const char *key, const char *text)
{
	struct error ignored;
	int index = settings_find(group, key);
	if (text && index >= 0 && settings_parse(group, index, text, NULL, 0, &ignored))
		group->values[index].given = false;
}

static void inherit(struct settings *group, const struct settings *show)
{
	for (int i = 0; i < group->count; i++) {
		int from = group->params[i].flags & PARAM_INHERITED
				   ? settings_find(show, group->params[i].name)
				   : -1;
		if (from < 0 || !show->values[from].given)
			continue;
		char text[256];
		settings_format(show, from, text, sizeof text);
		settings_parse(group, i, text, NULL, 0, &(struct error){0});
		group->values[i].is_live = show->values[from].is_live;
	}
}

const struct param *scene_file_param(const struct layer_type *type)
{
	for (const struct param *param = type->params; param && param->name; param++)
		if (g_str_equal(param->name, type->file_key ?: "image"))
			return param;
	return NULL;
}

/* The key that takes a bare folder's file, or -1. An operator may have changed the type. */
static int file_key(const struct scene_settings *settings, const struct show_scene *scene)
{
	const struct layer_type *type = settings->types[GROUP_SCENE];
	const struct param *param = scene->file ? scene_file_param(type) : NULL;
	return param ? (int)(param - type->params) : -1;
}

static void set_defaults(struct scene_settings *settings, const struct show *show,
			 const struct show_scene *scene, GPtrArray *errors)
{
	struct settings *common = &settings->groups[GROUP_COMMON],
			*own = &settings->groups[GROUP_SCENE];
	const struct layer_type *type = settings->types[GROUP_SCENE];
	set_default(common, "background", type->background);
	inherit(own, &show->settings);
	common->values[COMMON_DURATION].number = show->settings.values[SHOW_DURATION].number;
	if (file_key(settings, scene) < 0)
		return;
	struct error error;
	if (!settings_parse(own, file_key(settings, scene), scene->file, show->folder, 0, &error))
		problems_add(errors, NULL, 0, error.text);
	own->values[file_key(settings, scene)].is_live = false;
	/* A document's pages keep the pace of the pictures. */
	int each = settings_find(own, "each");
	if (each >= 0 && show->settings.values[SHOW_DURATION].given)
		own->values[each].number = show->settings.values[SHOW_DURATION].number;
	/* Among other files, a clip or a document plays once, to its end. */
	int loop = settings_find(own, "loop");
	if (show_length(show) > 1 && loop >= 0 && own->params[loop].type == PARAM_FLAG) {
		set_default(own, "loop", "no");
		set_default(common, "duration", "0");
	}
}

/* A scene that names no background gets one on which its text, or the show's, can be read. */
static void suit_background(struct scene_settings *settings)
{
	struct settings *common = &settings->groups[GROUP_COMMON];
	const struct settings *own = &settings->groups[GROUP_SCENE];
	const struct value *background = &common->values[COMMON_BACKGROUND];
	int text = settings->types[GROUP_SCENE]->adapts ? settings_find(own, "text") : -1;
	if (text < 0 || !own->values[text].given || background->given ||
	    color_contrast(own->values[text].color, background->color) >= LEAST_CONTRAST)
		return;
	set_default(common, "background",
		    color_luminance(background->color) > 0.5f ? "#17161a" : "#f4f1ea");
}

/* Says that a section lacks a key; at the line that gives it for one language alone, if any does.
 */
static void blame_lack(const struct show *show, const struct show_scene *scene, const char *key,
		       const char *cause, GPtrArray *errors)
{
	const struct entry *entry;
	for (unsigned i = 0; (entry = entry_at(scene, i)); i++) {
		if (!spelling_same(entry->key, key))
			continue;
		g_autofree char *partly = g_strdup_printf(
			"%s[%.40s] serves that language alone: add \"%s = ...\" for the others",
			key, entry->language, key);
		problems_add(errors, show->file, entry->line, partly);
		return;
	}
	problems_add(errors, show->file, scene->line, cause);
}

/* A required key that was given badly has its message already. */
static bool has_required(const struct scene_settings *settings, const struct show *show,
			 const struct show_scene *scene, GPtrArray *errors)
{
	const struct settings *own = &settings->groups[GROUP_SCENE];
	bool whole = true;
	for (int i = 0; i < own->count; i++) {
		const struct param *param = &own->params[i];
		bool written = entry_deciding(scene, param->name, show->language) ||
			       i == file_key(settings, scene);
		bool needed =
			param->flags & PARAM_REQUIRED || (param->type == PARAM_FILE && written);
		if (!needed || own->values[i].given)
			continue;
		whole = false;
		struct error error;
		error_set(&error, "a %s %s needs \"%s = ...\"", settings->types[GROUP_SCENE]->name,
			  kind_of(scene), param->name);
		if (!written)
			blame_lack(show, scene, param->name, error.text, errors);
	}
	return whole;
}

/* A place that was given badly has its message already. */
static bool has_place(const struct scene_settings *settings, const struct show *show,
		      const struct show_scene *zone, GPtrArray *errors)
{
	const struct value *common = settings->groups[GROUP_COMMON].values;
	const struct entry *at = entry_deciding(zone, "at", show->language),
			   *on = entry_deciding(zone, "on", show->language);
	bool pin = common[COMMON_ON].given && common[COMMON_ON].box.width == 0;
	bool shows = settings->types[GROUP_SCENE] != &blank_scene ||
		     settings->count > GROUP_EFFECTS || common[COMMON_BACKGROUND].given;
	const char *cause = NULL;
	if (!at && !on)
		blame_lack(show, zone, "at",
			   "a zone needs a place, such as \"at = 10%, 10%, 40%, 30%\"", errors);
	else if (at && on)
		cause = "a zone takes at or on, not both";
	else if (on && zone->owner < 0)
		cause = "on follows one scene's picture; a zone over every scene takes at";
	else if (pin && shows)
		cause = "a pin has no type, effects or background; for those, give on a width and a height";
	if (cause)
		problems_add(errors, show->file, on->line, cause);
	return !cause && (common[COMMON_AT].given || common[COMMON_ON].given);
}

/* A folder is listed by its files' names, since it may hold thousands. Now the bytes are asked. */
static const struct layer_type *type_of_file(const struct show *show,
					     const struct show_scene *scene)
{
	g_autofree char *path = g_build_filename(show->folder, scene->file, NULL);
	return show->catalog->type_for_file(show->folder, scene->file, file_facts_at(path).kind)
		       ?: scene->type;
}

bool scene_settings_init(struct scene_settings *settings, const struct show *show,
			 const struct show_scene *scene, GPtrArray *errors, GPtrArray *warnings)
{
	settings->count = 0;
	struct error error;
	const struct entry *entry = entry_deciding(scene, "type", show->language);
	const struct layer_type *type =
		entry ? find_type(show->catalog->scenes, entry->text, "scene type", &error)
		: scene->is_zone || scene->zone_count ? &blank_scene
		: scene->file                         ? type_of_file(show, scene)
						      : NULL;
	if (!type) {
		if (entry) {
			problems_add(errors, show->file, entry->line, error.text);
			return false;
		}
		error_set(&error, "the scene \"%s\" needs a line such as \"type = picture\"",
			  scene->name);
		blame_lack(show, scene, "type", error.text, errors);
		return false;
	}
	add_group(settings, show, scene, NULL);
	add_group(settings, show, scene, type);
	if ((entry = entry_deciding(scene, "effects", show->language)))
		add_effects(settings, show, scene, entry->text, entry->line, errors);
	else if (scene->file && g_str_equal(type->name, "picture"))
		add_effects(settings, show, scene, "ripple", 0, errors);
	set_defaults(settings, show, scene, errors);

	for (unsigned i = 0; (entry = entry_at(scene, i)) && errors->len < MAX_PROBLEMS; i++)
		if (!apply(settings, show, scene, entry, warnings, &error))
			problems_add(errors, show->file, entry->line, error.text);
	suit_background(settings);
	bool placed = !scene->is_zone || has_place(settings, show, scene, errors);
	return has_required(settings, show, scene, errors) && placed;
}

void scene_settings_finish(struct scene_settings *settings)
{
	while (settings->count > 0)
		settings_finish(&settings->groups[--settings->count]);
}

static struct target target_of_button(const struct show *show, const char *text, int scene,
				      int home)
{
	g_autofree char *label = NULL, *name = NULL;
	button_parse(text, &label, &name, &(struct error){0});
	return target_from(show, target_find(show, name, &(struct error){0}), scene, home);
}

static bool leads_anywhere_new(const struct show *show, struct target target,
			       const struct value *own, int scene, int home)
{
	for (; own && own->text; own = own->next) {
		struct target other = target_of_button(show, own->text, scene, home);
		if (other.kind == target.kind && other.scene == target.scene &&
		    other.language == target.language)
			return false;
	}
	return target.kind == TARGET_SCENE      ? target.scene != scene
	       : target.kind == TARGET_LANGUAGE ? target.language != show->language
	       : target.kind == TARGET_BACK     ? scene != home
						: target.kind != TARGET_NONE;
}

void scene_settings_add_buttons(struct scene_settings *settings, const struct show *show, int scene,
				int home)
{
	struct value *own = &settings->groups[GROUP_COMMON].values[COMMON_BUTTON], *last = own;
	for (const struct value *button = &show->settings.values[SHOW_BUTTON];
	     button && button->text; button = button->next) {
		if (!leads_anywhere_new(show, target_of_button(show, button->text, scene, home),
					own, scene, home))
			continue;
		while (last->text)
			last = last->next ?: (last->next = g_new0(struct value, 1));
		*last = (struct value){true, button->line, .text = g_strdup(button->text)};
	}
}
