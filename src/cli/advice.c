#include "cli/advice.h"

#include "base/problems.h"
#include "layer/common.h"
#include "show/ini-file.h"
#include "show/language.h"
#include "show/target.h"

/* In design units: about 9 mm on a 24 inch screen. */
enum { SMALLEST_TARGET = 32 };

/* "{time}" and "12.50" read alike everywhere. */
static bool has_words(const char *text)
{
	bool in_field = false;
	for (; *text; text = g_utf8_next_char(text)) {
		in_field = *text == '{' || (in_field && *text != '}');
		if (!in_field && g_unichar_isalpha(g_utf8_get_char(text)))
			return true;
	}
	return false;
}

static void list_untranslated(const struct show *show, const struct show_scene *section,
			      const struct settings *group, GPtrArray *warnings)
{
	for (int i = 0; i < group->count; i++) {
		if (!(group->params[i].flags & PARAM_WORDS))
			continue;
		const char *key = group->params[i].name;
		const struct entry *bare = entry_deciding(section, key, NULL), *any = bare;
		g_autoptr(GString) lacking = g_string_new(NULL);
		for (const char *const *language = show->languages; *language; language++) {
			const struct entry *entry = entry_deciding(section, key, *language);
			any = any ?: entry;
			/* The first language may rest on a key's default. */
			bool first = language == show->languages;
			if (entry ? entry == bare && !first : !first || !group->params[i].initial)
				g_string_append_printf(lacking, "%s%s[%s]",
						       lacking->len ? ", " : "", key, *language);
		}
		if (!any || !lacking->len || !has_words(any->text))
			continue;
		g_autofree char *cause =
			g_strdup_printf("%s is not translated: add %s", key, lacking->str);
		problems_add(warnings, show->file, any->line, cause);
	}
}

void advise_on_languages(const struct show *show, GPtrArray *warnings)
{
	if (!show->languages[0] || !show->languages[1])
		return;
	list_untranslated(show, show->head, &show->settings, warnings);
	for (int i = 0; i < show_section_count(show); i++) {
		struct scene_settings settings;
		g_autoptr(GPtrArray) known = problems_create();
		scene_settings_init(&settings, show, show_scene(show, i), known, NULL);
		for (int group = 0; group < MIN(settings.count, GROUP_EFFECTS); group++)
			list_untranslated(show, show_scene(show, i), &settings.groups[group],
					  warnings);
		scene_settings_finish(&settings);
	}
}

static void follow_target(const struct show *show, struct target target, int from,
			  struct ways *ways)
{
	target = target_from(show, target, from, 0);
	if (!target_leaves(target, from))
		return;
	ways[from].out |= target.kind != TARGET_BACK || from > 0;
	if (target.kind == TARGET_SCENE)
		ways[target.scene].in = true;
}

static bool names_target(const struct show_scene *section, const char *key)
{
	for (const struct param *param = section->type ? section->type->params : NULL;
	     param && param->name; param++)
		if (param->flags & PARAM_TARGET && g_ascii_strcasecmp(key, param->name) == 0)
			return true;
	return g_ascii_strcasecmp(key, "go") == 0;
}

/* `owner` is -1 for a section that is on every scene. */
static void follow_section(const struct show *show, const struct show_scene *section, int owner,
			   struct ways *ways)
{
	const struct entry *entry;
	for (unsigned i = 0; (entry = entry_at(section, i)); i++) {
		g_autofree char *label = NULL, *name = NULL;
		if (!entry_applies(section, entry, show->language))
			continue;
		if (g_ascii_strcasecmp(entry->key, "button") == 0)
			button_parse(entry->text, &label, &name, &(struct error){0});
		else if (names_target(section, entry->key))
			name = g_strdup(entry->text);
		if (!name)
			continue;
		struct target target = target_find(show, name, &(struct error){0});
		for (int from = MAX(owner, 0); from < (owner < 0 ? show_length(show) : owner + 1);
		     from++)
			follow_target(show, target, from, ways);
	}
}

struct ways *ways_find(const struct show *show)
{
	struct ways *ways = g_new0(struct ways, show_length(show));
	int bound = 0;
	follow_section(show, show->head, -1, ways);
	for (int i = 0; i < show_section_count(show); i++) {
		const struct show_scene *section = show_scene(show, i);
		follow_section(show, section, section->is_zone ? section->owner : i, ways);
		bound += section->bindings != NULL;
	}
	for (int i = 0; i < show_length(show); i++)
		ways[i].out |= bound > (show_scene(show, i)->bindings != NULL) ||
			       i == show_attract_scene(show);
	return ways;
}

static char *fault_of_height(const struct scene *scene, struct rect seen, int least)
{
	if (seen.y + seen.height - scene->view.reach >= MIN(least, seen.height))
		return NULL;
	return g_strdup_printf("is out of reach: it lies above the lower %.0f%% of the screen",
			       100 * scene->show->settings.values[SHOW_REACH].number);
}

static char *fault_of_place(const struct scene *scene, const struct zone *zone)
{
	const struct view *view = &scene->view;
	bool on = zone_value(zone, COMMON_ON)->given, pin = zone->place.width == 0;
	bool pressed = zone_value(zone, COMMON_GO)->given ||
		       (!zone_has_picture(zone) && zone_value(zone, COMMON_CAPTION)->given);
	struct rect whole =
		pin ? rect_around(box_about((struct point){zone->place.x, zone->place.y}, 1))
		    : rect_nearest(zone->place);
	struct rect seen = rect_intersect(whole, view_rect(view));
	int least = pin ? 1 : (int)(SMALLEST_TARGET * view->unit);
	if (!pressed && !zone_has_picture(zone))
		return g_strdup("does nothing: give it a type, a caption or \"go = ...\"");
	if (on && scene_own(scene)->layers[SLOT_OWN]->status.artwork.width <= 0)
		return g_strdup("is on a scene that has no picture to follow: place it with at");
	/* Zooming brings anything into view, and makes it larger; but few would zoom to reach it.
	 */
	if (on && zone_type(scene_own(scene))->explored)
		return pressed && !rect_empty(seen) ? fault_of_height(scene, seen, least) : NULL;
	if (zone->away)
		return g_strdup_printf(
			"is not shown: the picture's crop makes it too large for a screen of %dx%d",
			view->width, view->height);
	if (rect_area(seen) * (pin ? 4 : 2) < rect_area(whole))
		return g_strdup_printf("is %soff a screen of %dx%d, where the picture is cropped",
				       rect_empty(seen) ? "" : "mostly ", view->width,
				       view->height);
	if (pressed && MIN(seen.width, seen.height) < least)
		return g_strdup_printf(
			"is too small for a finger: %dx%d pixels, and it needs %d each way",
			seen.width, seen.height, least);
	return pressed ? fault_of_height(scene, seen, least) : NULL;
}

static void warn(const struct zone *zone, int key, const char *fault, GPtrArray *warnings)
{
	struct error error;
	settings_blame(&zone->settings.groups[GROUP_COMMON], key, &error, "the %s \"%s\" %s",
		       zone_section(zone)->is_zone ? "zone" : "scene", zone->name, fault);
	problems_note(warnings, error.text);
}

/* Whether nothing but the scene's own colour lies behind that part. */
static bool stands_on_background(const struct scene *scene, int part)
{
	const struct zone *own = scene_own(scene), *zone = scene->parts[part].zone;
	const struct layer *picture = own->layers[SLOT_OWN];
	bool empty = picture->status.hidden || (g_str_equal(picture->type->name, "picture") &&
						picture->status.artwork.width <= 0);
	bool plain = empty && zone->view.clear;
	for (int i = 1; plain && i < part; i++) {
		const struct zone *lower = scene->parts[i].zone;
		plain = !zone_is_drawable(lower) || !zone_has_picture(lower) ||
			!rect_meets(rect_nearest(lower->place), rect_nearest(zone->place));
	}
	return plain;
}

/* A zone with a background of its own sees to this itself. */
static void advise_on_contrast(const struct scene *scene, int part, GPtrArray *warnings)
{
	const struct zone *zone = scene->parts[part].zone;
	const struct settings *keys = &zone->settings.groups[GROUP_SCENE];
	int text = settings_find(keys, "text");
	if (text < 0 || !keys->values[text].given || !stands_on_background(scene, part))
		return;
	float contrast = color_contrast(keys->values[text].color, scene_background(scene));
	if (contrast >= LEAST_CONTRAST)
		return;
	struct error error;
	settings_blame(
		keys, text, &error,
		"the text of the zone \"%s\" is hard to read on the background of \"%s\": the contrast is %.1f, and should be %d or more",
		zone->name, scene->name, floorf(10 * contrast) / 10, LEAST_CONTRAST);
	problems_note(warnings, error.text);
}

void advise_on_scene(const struct scene *scene, struct ways *all, GPtrArray *warnings)
{
	struct ways *ways = &all[scene->index];
	for (int i = 0; i < scene->part_count; i++) {
		const struct zone *zone = scene->parts[i].zone;
		g_autofree char *fault =
			i > 0 && zone_is_awake(zone) ? fault_of_place(scene, zone) : NULL;
		if (fault)
			warn(zone, zone_value(zone, COMMON_ON)->given ? COMMON_ON : COMMON_AT,
			     fault, warnings);
		if (i > 0 && zone_is_drawable(zone))
			advise_on_contrast(scene, i, warnings);
		ways->out |= zone->leads_out;
		for (int other = 0;
		     zone->leads_out && zone_is_shared(zone) && other < show_length(scene->show);
		     other++)
			all[other].out = true;
	}
	/* A scene that is busy ends by itself. */
	if (ways->in && !ways->out && !scene_duration(scene) && !scene_own(scene)->sum.busy)
		warn(scene_own(scene), COMMON_GO,
		     "has no way out: give it a duration, or a line such as \"button = Home -> home\"",
		     warnings);
}
