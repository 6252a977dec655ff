/* What an editor asks of the player that shows its draft. */
#include "base/problems.h"
#include "control/verbs.h"
#include "player/parts.h"
#include "show/size.h"

void player_favour(struct player *player, const char *zone, struct completion shown)
{
	int index = show_find_section(player_show(player), zone, NULL);
	hours_preview(player->hours, index < 0 ? NULL : show_scene(player_show(player), index));
	playlist_recheck(player->playlist);
	playlist_await(player->playlist, shown);
}

static json_t *describe_problems(const GPtrArray *problems)
{
	json_t *list = json_array();
	for (unsigned i = 0; i < problems->len; i++)
		json_array_append_new(list, message_string(problems->pdata[i]));
	return list;
}

static json_t *describe_place(const struct scene *scene, struct box box)
{
	box = box_within(view_box(&scene->view), box);
	return json_pack("[ffff]", box.x, box.y, box.width, box.height);
}

static json_t *describe_zones(const struct scene *scene)
{
	json_t *zones = json_array();
	for (int i = 1; scene && i < scene->part_count; i++) {
		const struct zone *zone = scene->parts[i].zone;
		if (zone_is_awake(zone) && !zone->away)
			json_array_append_new(zones, json_pack("{ss so}", "name", zone->name, "box",
							       describe_place(scene, zone->place)));
	}
	return zones;
}

json_t *player_describe_preview(const struct player *player)
{
	const struct show *show = player_show(player);
	const struct scene *scene = stage_current(player->stage);
	int position = playlist_position(player->playlist);
	if (!scene_is_drawable(scene) || scene->show != show || scene->index != position)
		scene = NULL;
	g_autoptr(GPtrArray) errors = problems_create(), warnings = problems_create();
	playlist_list_findings(player->playlist, errors, warnings);
	show_judge_screen(show, player->bounds, warnings);
	return json_pack("{ss? ss? sb sb so so so? so}", "scene",
			 position < show_length(show) ? show_scene(show, position)->name : NULL,
			 "language", show->language, "playing", scene != NULL, "loading",
			 !scene && !playlist_is_empty(player->playlist), "errors",
			 describe_problems(errors), "warnings", describe_problems(warnings),
			 "picture", scene ? describe_place(scene, scene->artwork) : NULL, "zones",
			 describe_zones(scene));
}
