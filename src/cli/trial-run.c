/* The bench is a program of its own, so that reading the sensors costs it no frame. */
#include "cli/trial-run.h"

#include <fcntl.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/member.h"
#include "base/path.h"
#include "base/spawn.h"
#include "cli/forecast.h"
#include "doctor/sensors.h"
#include "doctor/survey.h"

#define USUAL_SECONDS 4.0
/* Else the governor would change what is being measured. */
#define FIXED_QUALITY "display.quality=full"
/* For each scene: a bench waits for ever for a screen that has gone. */
enum { LOADING_SECONDS = 60, SAMPLE_MS = 250 };

static bool screen_is_free(const json_t *facts)
{
	return !survey_status(facts) && member_is_true(survey_screen(facts), "free");
}

static GStrv bench_arguments(const json_t *facts, const struct options *options)
{
	g_autoptr(GStrvBuilder) words = g_strv_builder_new();
	const char *mode = *member_text(survey_status(facts), "output")
				   ? member_text(survey_status(facts), "mode")
				   : member_text(survey_screen(facts), "choice");
	g_autofree char *size = *mode ? g_strndup(mode, strcspn(mode, "@"))
				      : g_strdup_printf("%dx%d", options->width, options->height);
	char seconds[G_ASCII_DTOSTR_BUF_SIZE];
	g_strv_builder_add_many(words, "vitrine-player", "bench", options->operand, "--json",
				"--backend", screen_is_free(facts) ? "kms" : "headless", "--size",
				size, "--seconds",
				g_ascii_dtostr(seconds, sizeof seconds, options->seconds), NULL);
	if (options->unit)
		g_strv_builder_add_many(words, "--unit", options->unit, NULL);
	if (options->scene)
		g_strv_builder_add_many(words, "--scene", options->scene, NULL);
	for (unsigned i = 0; i < options->assignments->len; i++)
		g_strv_builder_add_many(words, "--set", options->assignments->pdata[i], NULL);
	return g_strv_builder_end(words);
}

/* Reads its output to the end, and the sensors whenever it is silent. */
static json_t *watch(pid_t bench, int output, int64_t deadline, const char *root, json_t *samples)
{
	g_autoptr(GString) text = g_string_new(NULL);
	for (;;) {
		char bytes[4096];
		if (poll(&(struct pollfd){output, POLLIN}, 1, SAMPLE_MS) <= 0) {
			json_array_append_new(samples, sensors_read(root));
			if (clock_now() > deadline)
				kill(bench, SIGTERM);
			continue;
		}
		ssize_t size = read(output, bytes, sizeof bytes);
		if (size <= 0)
			return json_loads(text->str, 0, NULL);
		g_string_append_len(text, bytes, size);
	}
}

static json_t *measure(const json_t *facts, const struct options *options, int scenes,
		       json_t *samples)
{
	g_auto(GStrv) arguments = bench_arguments(facts, options);
	struct error error;
	int ends[2], status = 0;
	if (pipe2(ends, O_CLOEXEC) < 0)
		return json_pack("{ss}", "problem", g_strerror(errno));
	pid_t pid = spawn_program((const char *const *)arguments, -1, ends[1], -1, &error);
	close(ends[1]);
	int64_t deadline =
		clock_now() + scenes * clock_from_seconds(options->seconds * 20 + LOADING_SECONDS);
	json_t *bench = pid ? watch(pid, ends[0], deadline, options->root, samples) : NULL;
	close(ends[0]);
	bench = bench ?: json_object();
	if (!pid || waitpid(pid, &status, 0) < 0 || status != 0)
		json_object_set_new(bench, "problem",
				    json_string(pid ? "the bench did not finish" : error.text));
	return bench;
}

/* The middle one: scenes load between their runs, and the GPU rests meanwhile. */
static void put_median(json_t *summary, const json_t *samples, const char *key)
{
	size_t count = json_array_size(samples), i, j;
	const json_t *candidate, *other;
	double median = INFINITY;
	json_array_foreach (samples, i, candidate) {
		size_t not_above = 0;
		json_array_foreach (samples, j, other)
			not_above += member_number(other, key) <= member_number(candidate, key);
		if (2 * not_above > count)
			median = fmin(median, member_number(candidate, key));
	}
	if (json_object_get(summary, key))
		json_object_set_new(summary, key, json_integer(llround(median)));
}

/* The usual clocks, and the worst of all else. */
static json_t *sum_up(const json_t *samples)
{
	json_t *summary = json_copy(json_array_get(samples, json_array_size(samples) - 1));
	size_t i;
	json_t *sample;
	json_array_foreach (samples, i, sample) {
		if (member_number(sample, "temperature") > member_number(summary, "temperature"))
			json_object_set(summary, "temperature",
					json_object_get(sample, "temperature"));
		if (member_is_true(sample, "undervoltage"))
			json_object_set_new(summary, "undervoltage", json_true());
		if (member_number(sample, "throttled"))
			json_object_set_new(summary, "throttled",
					    json_integer((int)member_number(sample, "throttled") |
							 (int)member_number(summary, "throttled")));
	}
	put_median(summary, samples, "cpu_mhz");
	put_median(summary, samples, "gpu_mhz");
	put_median(summary, samples, "core_mhz");
	return summary;
}

static void add_model(json_t *bench, struct options options, const struct show *show)
{
	options.command = COMMAND_CHECK;
	options.sized = true;
	options.width = (int)member_number(bench, "width");
	options.height = (int)member_number(bench, "height");
	size_t i;
	json_t *scene;
	json_array_foreach (json_object_get(bench, "scenes"), i, scene) {
		int index = show_find(show, member_text(scene, "name"), &(struct error){0});
		struct forecast_rate rate;
		if (index >= 0 && forecast_rate(&options, show, index, &rate))
			json_object_update_new(scene, json_pack("{sf sf}", "modelled_fps", rate.fps,
								"modelled_gpu_ms", rate.gpu_ms));
	}
}

json_t *trial_run(const json_t *facts, const struct options *given)
{
	struct options options = *given;
	g_autofree char *demo = path_installed("assets/demo");
	g_autoptr(GPtrArray) assignments = g_ptr_array_copy(given->assignments, NULL, NULL);
	g_ptr_array_add(assignments, FIXED_QUALITY);
	options.operand = demo;
	options.assignments = assignments;
	options.seconds = given->seconds ?: USUAL_SECONDS;
	options.like = gpu_profile_find(member_text(json_object_get(facts, "board"), "family"));

	const struct show *show = show_load(demo, &setup_catalog);
	json_auto_t *samples = json_array();
	json_t *bench = measure(facts, &options, show_length(show), samples);
	if (json_array_size(samples))
		json_object_set_new(bench, "sensors", sum_up(samples));
	add_model(bench, options, show);
	show_unref(show);
	return bench;
}
