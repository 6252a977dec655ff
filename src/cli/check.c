/* Loads every scene as playing would, so that what passes here also plays. */
#include <stdio.h>

#include "cli/cli.h"
#include "media/media.h"
#include "player/state.h"

static void add_all(json_t *list, const GPtrArray *problems)
{
	for (unsigned i = 0; i < problems->len; i++) {
		struct error valid;
		error_set(&valid, "%s", (char *)problems->pdata[i]);
		json_array_append_new(list, json_string(valid.text));
	}
}

static bool load_scene(struct player *player, int index, json_t *errors)
{
	struct scene *scene = scene_create(player, player->show, index);
	for (;; sd_event_run(player->loop, scene->wake <= player->now ? 200 : 20000)) {
		media_upload(player->media, true);
		scene_advance(scene, player->now, false);
		if (scene->state != LAYER_LOADING)
			break;
	}
	bool failed = scene->state == LAYER_FAILED;
	if (failed)
		json_array_append_new(errors, json_string(scene->problem.text));
	while (!failed && !scene_check(scene))
		sd_event_run(player->loop, 20000);
	scene_destroy(scene);
	return !failed;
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
	struct player *player = player_create(options, &headless_backend);
	if (!player)
		return EXIT_PROBLEM;
	json_t *errors = json_array(), *warnings = json_array();
	json_t *report = json_pack("{so so}", "errors", errors, "warnings", warnings);
	add_all(errors, player->unit_problems);
	add_all(errors, player->show->errors);
	int length = show_length(player->show), playable = 0;
	for (int i = 0; i < length; i++)
		if (show_scene(player->show, i)->type && !options->quick)
			playable += load_scene(player, i, errors);
	/* In a bare folder a bad file is only skipped. */
	if (!player->show->file && playable > 0 && json_array_size(errors) > 0)
		json_object_set_new(report, "rest_plays", json_true());
	add_all(warnings, player->show->warnings);
	player_destroy(player);

	bool fine = json_array_size(errors) + json_array_size(warnings) == 0;
	if (options->json) {
		cli_print_json(report);
	} else {
		print_all(errors, "");
		print_all(warnings, " (a warning: the show still plays)");
		if (fine)
			printf("%d scene%s, all fine\n", length, length == 1 ? "" : "s");
		json_decref(report);
	}
	return fine ? 0 : EXIT_PROBLEM;
}
