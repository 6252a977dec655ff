#include <math.h>

#include "base/log.h"
#include "cli/commands.h"
#include "cli/forecast.h"

static bool save_picture(struct player *player, const char *path)
{
	struct image image;
	struct error error;
	player_read_screen(player, &image);
	bool saved = image_write_png(&image, path, &error);
	if (!saved)
		log_problem("%s", error.text);
	g_free(image.rgba);
	return saved;
}

static void print_stats(const struct player *player, int64_t frames, uint64_t drawn)
{
	const struct gfx *gfx = player_facts(player).gfx;
	const struct counts *counts = gfx_counts(gfx);
	json_t *stats = json_pack("{sI sI si so}", "frames", (json_int_t)frames, "frames_drawn",
				  (json_int_t)drawn, "precision_bits",
				  gfx_caps(gfx)->precision_bits, "status", player_status(player));
	counts_describe(counts, stats);
	if (counts->board)
		json_object_set_new(stats, "modelled_gpu_ms",
				    json_real(cost_of(counts, counts->board).gpu * 1000 /
					      (double)MAX(drawn, 1)));
	json_object_set_new(stats, "unwarmed", warmth_list_misses(player_facts(player).gfx));
	print_json(stats);
}

static bool render(struct player *player, const struct options *options)
{
	int64_t start = timebase_present(player_facts(player).time), fps = (int64_t)options->fps;
	int64_t last = llround(options->at * options->fps);
	int64_t first_counted = MIN(llround(options->stats_from * options->fps), last);
	uint64_t drawn_before = 0;
	const struct board *board = forecast_board(options);
	for (int64_t frame = 0; frame <= last; frame++) {
		if (frame == first_counted && options->stats) {
			gfx_start_counting(player_facts(player).gfx, board);
			drawn_before = player_facts(player).frames_drawn;
		}
		player_step(player, start + (frame * SECOND + fps - 1) / fps);
	}
	if (player_facts(player).has_failed && player_facts(player).scene < 0)
		return false;
	if (options->output && !save_picture(player, options->output))
		return false;
	if (options->stats)
		print_stats(player, last + 1 - first_counted,
			    player_facts(player).frames_drawn - drawn_before);
	return !player_facts(player).has_failed;
}

int render_main(const struct options *options)
{
	struct player *player = player_create(options, &headless_backend);
	bool done = player && player_show(player)->errors->len == 0 &&
		    player_unit_problems(player)->len == 0 && render(player, options);
	player_destroy(player);
	return done ? 0 : EXIT_PROBLEM;
}
