/* Loads every scene as playing would, so that what passes here also plays. */
#include "base/path.h"
#include "base/problems.h"
#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/forecast.h"
#include "control/child.h"
#include "player/setup.h"
#include "show/scene-settings.h"

static void add_all(json_t *list, const GPtrArray *problems)
{
	for (unsigned i = 0; i < problems->len; i++) {
		struct error valid;
		error_set(&valid, "%s", (char *)problems->pdata[i]);
		json_array_append_new(list, json_string(valid.text));
	}
}

/* It has the same keys there, and its files are the very same ones. */
static bool is_unchanged(const struct show *show, int index, const struct show *old)
{
	int old_index = old ? show_same_scene(old, show, index) : -1;
	const struct show_scene *scene = show_scene(show, index);
	if (old_index < 0 || !scene->type->self_contained || show_zone_count(show, index) > 0 ||
	    scene->translated || !show_scene_equal(scene, show_scene(old, old_index)))
		return false;
	if (scene->file)
		return path_is_shared(scene->file, show->folder, old->folder);
	struct scene_settings settings;
	g_autoptr(GPtrArray) errors = problems_create();
	bool same = scene_settings_init(&settings, show, scene, errors, NULL);
	for (const struct settings *group = settings.groups;
	     group < settings.groups + settings.count; group++)
		for (const struct value *value = group->values;
		     value < group->values + group->count; value++)
			same &= !value->path || path_is_shared(value->path + strlen(show->folder),
							       show->folder, old->folder);
	scene_settings_finish(&settings);
	return same;
}

struct findings {
	GPtrArray *errors, *warnings;
};

static void note_failure(const struct error *problem, struct findings found)
{
	/* Scenes are tried one by one, so it is another player that is in the way. */
	problems_note(strstr(problem->text, ERROR_CROWDED) ? found.warnings : found.errors,
		      problem->text);
}

/* Returns whether the scene itself loaded. */
static bool rehearse(struct player *player, const struct show *show, int index, bool with_shared,
		     struct ways *ways, struct findings found)
{
	struct scene *scene = player_rehearse(player, show, index,
					      with_shared ? show_zone_count(show, index)
							  : show_scene(show, index)->zone_count);
	for (int i = 0; i < scene->part_count; i++) {
		const struct zone *zone = scene->parts[i].zone;
		for (unsigned j = 0; j < zone->warnings->len; j++)
			problems_note(found.warnings, zone->warnings->pdata[j]);
		if (zone->sum.state == LAYER_FAILED && zone_section(zone)->type)
			note_failure(&zone->problem, found);
	}
	bool loaded = scene_is_drawable(scene);
	if (loaded)
		advise_on_scene(scene, ways, found.warnings);
	scene_destroy(scene);
	return loaded;
}

static bool has_translation(const struct show *show, int index, int zone_count)
{
	bool translated = show->head->translated || show_scene(show, index)->translated;
	for (int i = 0; i < zone_count; i++)
		translated |= show_scene(show, show_zone(show, index, i))->translated;
	return translated;
}

static void load_translation(struct player *player, const char *language, struct findings found)
{
	const struct show *show = show_in_language(player_show(player), language);
	g_autofree struct ways *ways = ways_find(show);
	bool with_shared = true;
	for (int i = 0; i < show_length(show); i++)
		if (show_scene(show, i)->type &&
		    has_translation(show, i,
				    with_shared ? show_zone_count(show, i)
						: show_scene(show, i)->zone_count))
			with_shared &= !rehearse(player, show, i, with_shared, ways, found);
	show_unref(show);
}

/* In a bare folder a bad file is only skipped. Gives their escaped names, if any other plays. */
static json_t *load_scenes(struct player *player, const char *since, struct findings found,
			   GArray *loaded)
{
	const struct show *show = player_show(player);
	const struct show *old = since ? show_load(since, &setup_catalog) : NULL;
	g_autofree struct ways *ways = ways_find(show);
	json_auto_t *skipped = json_array();
	for (int i = 0; i < show_length(show); i++) {
		const struct show_scene *scene = show_scene(show, i);
		unsigned before = found.errors->len;
		if (!scene->type || is_unchanged(show, i, old))
			continue;
		if (rehearse(player, show, i, loaded->len == 0, ways, found)) {
			g_array_append_val(loaded, i);
		} else if (found.errors->len > before) {
			g_autofree char *name = scene->file ? g_strescape(scene->file, NULL) : NULL;
			json_array_append_new(skipped, json_string(name));
		}
	}
	show_unref(old);
	for (const char *const *language = show->languages; *language; language++)
		if (*language != show->language)
			load_translation(player, *language, found);
	int count = (int)json_array_size(skipped);
	return count > 0 && count < show_length(show) && !show->errors->len ? json_incref(skipped)
									    : NULL;
}

static void print_all(const json_t *list, const char *note)
{
	size_t i;
	const json_t *problem;
	json_array_foreach (list, i, problem) {
		for (const char *c = json_string_value(problem); *c; c++)
			putchar(g_ascii_iscntrl(*c) ? '?' : *c);
		puts(note);
	}
}

int check_main(const struct options *options)
{
	if (options->supervised)
		child_follow_parent();
	struct player *player = player_create(options, &headless_backend);
	if (!player)
		return EXIT_PROBLEM;
	json_t *errors = json_array(), *warnings = json_array();
	json_t *report = json_pack("{so so}", "errors", errors, "warnings", warnings);
	g_autoptr(GPtrArray) found = problems_create(), failures = problems_create();
	g_autoptr(GArray) loaded = g_array_new(false, false, sizeof(int));
	add_all(errors, player_unit_problems(player));
	add_all(errors, player_show(player)->errors);
	add_all(warnings, player_show(player)->warnings);
	if (!options->quick)
		json_object_set_new(report, "skipped",
				    load_scenes(player, options->since,
						(struct findings){failures, found}, loaded));
	add_all(errors, failures);
	advise_on_languages(player_show(player), found);
	const struct show *show = show_ref(player_show(player));
	int length = show_length(show);
	int quality =
		(int)unit_value(player_unit(player), SECTION_DISPLAY, DISPLAY_QUALITY)->number;
	player_destroy(player);
	for (unsigned i = 0; i < loaded->len; i++)
		forecast_scene(options, quality, show, g_array_index(loaded, int, i), found);
	show_unref(show);
	add_all(warnings, found);

	bool fine = json_array_size(errors) + json_array_size(warnings) == 0;
	if (options->json) {
		print_json(report);
	} else {
		print_all(errors, "");
		print_all(warnings, " (a warning: the show still plays)");
		if (fine)
			printf("%d scene%s, all fine\n", length, length == 1 ? "" : "s");
		json_decref(report);
	}
	return fine ? 0 : EXIT_PROBLEM;
}
