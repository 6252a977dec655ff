/* Finds each site of a show and the size that it plays at, and hands over to vitrine-bake. */
#include "base/log.h"
#include "base/problems.h"
#include "base/spawn.h"
#include "cli/commands.h"
#include "player/setup.h"
#include "stage/scene.h"

static bool is_site(const struct show *show, int section)
{
	const struct layer_type *type = show_scene(show, section)->type;
	return type && g_str_equal(type->name, "site");
}

static bool has_site(const struct show *show, int index)
{
	bool has = is_site(show, index);
	for (int i = 0; i < show_zone_count(show, index); i++)
		has |= is_site(show, show_zone(show, index, i));
	return has && show_scene(show, index)->type;
}

static const struct value *value_of(const struct zone *zone, const char *key)
{
	const struct settings *own = &zone->settings.groups[GROUP_SCENE];
	return &own->values[settings_find(own, key)];
}

static void add_site(GStrvBuilder *words, const struct zone *zone)
{
	if (!is_site(zone->show, zone->index) || zone->settings.count <= GROUP_SCENE ||
	    zone->view.width == 0 || value_of(zone, "reader")->number)
		return;
	g_autofree char *width = g_strdup_printf("%d", zone->view.width);
	g_autofree char *height = g_strdup_printf("%d", zone->view.height);
	for (const char *const *key = (const char *[]){"page", "header", NULL}; *key; key++)
		if (value_of(zone, *key)->path)
			g_strv_builder_add_many(words, *key, value_of(zone, *key)->path, width,
						height, zone->show->language ?: "", NULL);
}

/* Only a scene that has been played knows the size of a zone on its artwork. */
static void add_sites(GStrvBuilder *words, struct player *player, const struct show *show)
{
	for (int index = 0; index < show_length(show); index++) {
		if (!has_site(show, index))
			continue;
		struct scene *scene =
			player_rehearse(player, show, index, show_zone_count(show, index));
		for (int i = 0; i < scene->part_count; i++)
			add_site(words, scene->parts[i].zone);
		scene_destroy(scene);
	}
}

static void take_units_size(struct options *options)
{
	g_autoptr(GPtrArray) problems = problems_create();
	struct unit *unit = setup_unit(options, problems);
	int width = 0, height, hz;
	if (!unit)
		return;
	unit_parse_mode(unit_value(unit, SECTION_DISPLAY, DISPLAY_MODE)->text, &width, &height, &hz,
			&(struct error){0});
	if (width > 0) {
		options->width = width;
		options->height = height;
		options->sized = true;
	}
	unit_destroy(unit);
}

int bake_main(const struct options *options)
{
	struct options checking = *options;
	checking.command = COMMAND_CHECK;
	if (!checking.sized)
		take_units_size(&checking);
	struct player *player = player_create(&checking, &headless_backend);
	if (!player)
		return EXIT_PROBLEM;
	const struct show *show = player_show(player);
	problems_log(player_unit_problems(player));
	problems_log(show->errors);
	if (show_length(show) == 0) {
		player_destroy(player);
		return EXIT_PROBLEM;
	}

	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	g_strv_builder_add_many(words, "vitrine-bake", show->folder, NULL);
	add_sites(words, player, show);
	for (const char *const *language = show->languages; *language; language++) {
		if (*language == show->language)
			continue;
		const struct show *translation = show_in_language(show, *language);
		add_sites(words, player, translation);
		show_unref(translation);
	}
	player_destroy(player);
	g_auto(GStrv) arguments = g_strv_builder_end(words);
	return spawn_instead("vitrine-bake", arguments);
}
