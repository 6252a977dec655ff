/* Loads every scene as playing would, so that what passes here also plays. */
#include "base/path.h"
#include "base/problems.h"
#include "cli/advice.h"
#include "cli/commands.h"
#include "cli/forecast.h"
#include "cli/since.h"
#include "control/child.h"
#include "player/setup.h"
#include "show/scene-settings.h"
#include "show/size.h"

static void add_all(json_t *list, const GPtrArray *problems)
{
	for (unsigned i = 0; i < problems->len; i++) {
		struct error valid;
		error_set(&valid, "%s", (char *)problems->pdata[i]);
		json_array_append_new(list, json_string(valid.text));
	}
}

struct findings {
	GPtrArray *errors, *warnings;
	json_t *warned; /* the names of the scenes that gave those warnings */
};

static void note_failure(const struct error *problem, struct findings found)
{
	/* Scenes are tried one by one, so it is another player that is in the way. */
	problems_note(strstr(problem->text, ERROR_CROWDED) ? found.warnings : found.errors,
		      problem->text);
}

/* Returns whether the scene itself loaded. */
static bool rehearse(struct player *player, const struct show *show, int index, bool with_shared,
		     struct ways *ways, struct findings all)
{
	g_autoptr(GPtrArray) warnings = problems_create();
	struct findings found = {all.errors, warnings};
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
	for (unsigned i = 0; i < warnings->len; i++)
		problems_note(all.warnings, warnings->pdata[i]);
	if (warnings->len > 0)
		json_array_append_new(all.warned, json_string(show_scene(show, index)->name));
	return loaded;
}

static bool has_translation(const struct show *show, int index, int zone_count)
{
	bool translated = show->head->translated || show_scene(show, index)->translated;
	for (int i = 0; i < zone_count; i++)
		translated |= show_scene(show, show_zone(show, index, i))->translated;
	return translated;
}

static void load_translation(struct player *player, const char *language, const bool *due,
			     struct findings found)
{
	const struct show *show = show_in_language(player_show(player), language);
	g_autofree struct ways *ways = ways_find(show);
	bool with_shared = true;
	for (int i = 0; i < show_length(show); i++)
		if (due[i] && show_scene(show, i)->type &&
		    has_translation(show, i,
				    with_shared ? show_zone_count(show, i)
						: show_scene(show, i)->zone_count))
			with_shared &= !rehearse(player, show, i, with_shared, ways, found);
	show_unref(show);
}

/* In a bare folder a bad file is only skipped. Gives their escaped names, if any other plays. */
static json_t *load_scenes(struct player *player, const char *earlier, struct findings found,
			   GArray *loaded)
{
	const struct show *show = player_show(player);
	struct since *since = since_create(show, earlier);
	bool head_is_new = since_head_is_new(since);
	g_autofree bool *due = g_new(bool, show_length(show));
	g_autofree struct ways *ways = ways_find(show);
	json_auto_t *skipped = json_array();
	for (int i = 0; i < show_length(show); i++) {
		const struct show_scene *scene = show_scene(show, i);
		unsigned before = found.errors->len;
		due[i] = !scene->type || (head_is_new && loaded->len == 0) ||
			 since_scene_is_new(since, i);
		if (!scene->type || !due[i])
			continue;
		if (rehearse(player, show, i, loaded->len == 0, ways, found)) {
			g_array_append_val(loaded, i);
		} else if (found.errors->len > before) {
			g_autofree char *name = scene->file ? g_strescape(scene->file, NULL) : NULL;
			json_array_append_new(skipped, json_string(name));
		}
	}
	since_destroy(since);
	for (const char *const *language = show->languages; *language; language++)
		if (*language != show->language)
			load_translation(player, *language, due, found);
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

/* A scene that no show.ini names has not looked for its files until its keys are read. */
static void read_keys(const struct show *show)
{
	g_autoptr(GPtrArray) known = problems_create();
	for (int i = 0; i < show_length(show); i++) {
		struct scene_settings settings;
		scene_settings_init(&settings, show, show_scene(show, i), known, NULL);
		scene_settings_finish(&settings);
	}
}

/* Escaped, since a name need not be UTF-8. */
static json_t *list_paths(GHashTable *paths)
{
	json_t *list = json_array();
	GHashTableIter each;
	g_hash_table_iter_init(&each, paths);
	for (void *path; g_hash_table_iter_next(&each, &path, NULL);) {
		g_autofree char *escaped = g_strescape(path, NULL);
		json_array_append_new(list, json_string(escaped));
	}
	return list;
}

int check_main(const struct options *options)
{
	if (options->supervised)
		child_follow_parent();
	g_autoptr(GHashTable) sought = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
	path_trace(options->sought ? sought : NULL);
	struct player *player = player_create(options, &headless_backend);
	if (!player) {
		path_trace(NULL);
		return EXIT_PROBLEM;
	}
	json_t *errors = json_array(), *warnings = json_array();
	json_t *report = json_pack("{so so}", "errors", errors, "warnings", warnings);
	g_autoptr(GPtrArray) found = problems_create(), failures = problems_create();
	g_autoptr(GArray) loaded = g_array_new(false, false, sizeof(int));
	add_all(errors, player_unit_problems(player));
	add_all(errors, player_show(player)->errors);
	add_all(warnings, player_show(player)->warnings);
	json_auto_t *warned = json_array();
	if (options->supervised)
		json_object_set(report, "warned", warned);
	if (!options->quick)
		json_object_set_new(report, "skipped",
				    load_scenes(player, options->since,
						(struct findings){failures, found, warned},
						loaded));
	else if (options->sought)
		read_keys(player_show(player));
	add_all(errors, failures);
	advise_on_languages(player_show(player), found);
	const struct show *show = show_ref(player_show(player));
	struct options sized = setup_size(*options, player_unit(player), show);
	bool turned = unit_is_turned(player_unit(player));
	show_judge_screen(show,
			  (struct rect){0, 0, turned ? sized.height : sized.width,
					turned ? sized.width : sized.height},
			  found);
	int length = show_length(show);
	int quality =
		(int)unit_value(player_unit(player), SECTION_DISPLAY, DISPLAY_QUALITY)->number;
	player_destroy(player);
	path_trace(NULL);
	if (options->sought)
		json_object_set_new(report, "sought", list_paths(sought));
	for (unsigned i = 0; i < loaded->len; i++)
		forecast_scene(&sized, quality, show, g_array_index(loaded, int, i), found);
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
