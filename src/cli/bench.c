/* Times each scene under moving fingers: flat out off-screen, or at the screen's own pace. */
#include <stdio.h>

#include "base/log.h"
#include "base/member.h"
#include "cli/commands.h"

#define WARM_UP (SECOND / 6)
#define USUAL_SECONDS 10.0

struct samples {
	GArray *costs, *delays; /* in milliseconds */
};

static void on_shown(void *data, struct frame_report frame)
{
	struct samples *samples = data;
	g_array_append_val(samples->costs, (double){(double)frame.cost / MILLISECOND});
	if (frame.input_delay > 0)
		g_array_append_val(samples->delays,
				   (double){(double)frame.input_delay / MILLISECOND});
}

static int ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static double quantile(GArray *values, double fraction)
{
	g_array_sort(values, ascending);
	return values->len ? g_array_index(values, double, (unsigned)(fraction * (values->len - 1)))
			   : 0;
}

/* Returns false if the player was told to stop. */
static bool play_for(struct player *player, int64_t length)
{
	int64_t start = timebase_present(player_facts(player).time);
	if (player_facts(player).time->virtual) {
		for (int64_t frame = 1; frame <= (length * 60 + SECOND / 2) / SECOND; frame++)
			player_step(player, start + (frame * SECOND + 59) / 60);
		return true;
	}
	for (int64_t left; (left = start + length - clock_now()) > 0;)
		if (sd_event_run(player_loop(player), left / 1000 + 1) < 0 ||
		    sd_event_get_state(player_loop(player)) == SD_EVENT_FINISHED)
			return false;
	return true;
}

static bool bring_up(struct player *player, int index)
{
	bool alive = true;
	while (alive && !player_facts(player).gfx)
		alive = play_for(player, SECOND / 60);
	if (alive)
		player_pin(player, index);
	while (alive && (player_facts(player).loading || !player_facts(player).output->active))
		alive = play_for(player, SECOND / 60);
	return alive;
}

static json_t *time_scene(struct player *player, struct replay *strokes, int64_t length)
{
	struct samples samples = {g_array_sized_new(false, false, sizeof(double), 1024),
				  g_array_sized_new(false, false, sizeof(double), 1024)};
	player_replay(player, strokes);
	bool alive = play_for(player, WARM_UP);

	player_watch_frames(player, on_shown, &samples);
	int64_t cpu = clock_read(CLOCK_PROCESS_CPUTIME_ID), wall = clock_now();
	alive = alive && play_for(player, length - WARM_UP);
	cpu = clock_read(CLOCK_PROCESS_CPUTIME_ID) - cpu;
	wall = clock_now() - wall;
	player_watch_frames(player, NULL, NULL);
	player_replay(player, NULL);

	json_auto_t *status = player_status(player);
	int frames = (int)samples.costs->len;
	json_t *figures = NULL;
	if (alive && player_facts(player).scene >= 0)
		figures = json_pack(
			"{sO sO sO si sf sf sf sf sf sf}", "name", json_object_get(status, "scene"),
			"type", json_object_get(status, "type"), "quality",
			json_object_get(status, "quality"), "frames", frames, "fps",
			frames / clock_seconds(wall), "cpu_ms_per_frame",
			(double)cpu / MILLISECOND / MAX(frames, 1), "median_ms",
			quantile(samples.costs, 0.5), "p99_ms", quantile(samples.costs, 0.99),
			"slowest_ms", quantile(samples.costs, 1), "touch_to_flip_ms",
			quantile(samples.delays, 0.5));
	g_array_unref(samples.costs);
	g_array_unref(samples.delays);
	return figures;
}

static json_t *describe_device(const struct player *player, const struct backend_type *backend)
{
	g_autofree char *board = NULL;
	g_file_get_contents("/proc/device-tree/model", &board, NULL, NULL);
	const struct output *output = player_facts(player).output;
	return json_pack("{ss ss? ss ss ss si si sb}", "version", VITRINE_VERSION, "board", board,
			 "gpu", gfx_caps(player_facts(player).gfx)->renderer, "backend",
			 backend->name, "output", output->name, "width", output->width, "height",
			 output->height, "paced", !player_facts(player).time->virtual);
}

static void print_report(const json_t *report)
{
	printf("vitrine %s, %s, %s\n%s %.0fx%.0f, %s; times in ms\n\n",
	       member_text(report, "version"),
	       member_text_or_null(report, "board") ?: "not a known board",
	       member_text(report, "gpu"), member_text(report, "output"),
	       member_number(report, "width"), member_number(report, "height"),
	       member_is_true(report, "paced") ? "at the screen's pace" : "flat out");
	printf("%-16s %-8s %-7s %7s %7s %7s %7s %7s %8s %13s\n", "scene", "type", "quality",
	       "frames", "fps", "CPU", "median", "99%", "slowest", "touch to flip");
	size_t i;
	const json_t *scene;
	json_array_foreach (json_object_get(report, "scenes"), i, scene)
		printf("%-16s %-8s %-7s %7.0f %7.1f %7.2f %7.2f %7.2f %8.2f %13.2f\n",
		       member_text(scene, "name"), member_text_or_null(scene, "type") ?: "zones",
		       member_text(scene, "quality"), member_number(scene, "frames"),
		       member_number(scene, "fps"), member_number(scene, "cpu_ms_per_frame"),
		       member_number(scene, "median_ms"), member_number(scene, "p99_ms"),
		       member_number(scene, "slowest_ms"),
		       member_number(scene, "touch_to_flip_ms"));
}

static bool bench(struct player *player, const struct options *options,
		  const struct backend_type *backend)
{
	struct replay *strokes = player_replay(player, NULL);
	double seconds = options->seconds ? options->seconds
			 : strokes        ? MAX(clock_seconds(replay_length(strokes)), 0.5)
					  : USUAL_SECONDS;
	if (!strokes)
		strokes = replay_sweep((int)options->fingers, seconds);
	int first = player_facts(player).position,
	    end = options->scene ? first + 1 : show_length(player_show(player));
	json_t *scenes = json_array();
	for (int index = first; index < end && bring_up(player, index); index++)
		if (player_facts(player).scene == index)
			json_array_append_new(
				scenes, time_scene(player, strokes, clock_from_seconds(seconds)));
	replay_destroy(strokes);

	bool whole = (int)json_array_size(scenes) == end - first;
	if (!player_facts(player).gfx) {
		json_decref(scenes);
		return false;
	}
	json_auto_t *report = describe_device(player, backend);
	json_object_set_new(report, "scenes", scenes);
	if (options->json)
		print_json(json_incref(report));
	else
		print_report(report);
	return whole;
}

int bench_main(const struct options *options, const struct backend_type *backend)
{
	struct player *player = player_create(options, backend);
	bool done =
		player && player_show(player)->errors->len == 0 && bench(player, options, backend);
	player_destroy(player);
	return done ? 0 : EXIT_PROBLEM;
}
