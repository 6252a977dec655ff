/* The frame loop alone, with nothing to draw on. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "compose/frame.h"

struct sitter {
	int updates, waits_left;
	int64_t wake;
	bool draws;
	struct frame_report report;
};

static void input(void *data G_GNUC_UNUSED)
{
}

static int64_t plan(void *data G_GNUC_UNUSED)
{
	return NEVER;
}

static int64_t update(void *data, bool *waiting)
{
	struct sitter *sitter = data;
	sitter->updates++;
	*waiting = sitter->waits_left-- > 0;
	return sitter->wake;
}

static bool draw(void *data)
{
	return ((struct sitter *)data)->draws;
}

static void shown(void *data, struct frame_report report)
{
	((struct sitter *)data)->report = report;
}

static void run_all(sd_event *loop, int64_t patience)
{
	while (sd_event_run(loop, patience / 1000) > 0)
		;
}

static void one_frame_is_in_flight_and_then_nothing_wakes(void **loop)
{
	struct sitter sitter = {.wake = NEVER, .draws = true};
	struct frames *frames = frames_create(
		*loop, NEVER, (struct frame_listener){input, plan, update, draw, shown, &sitter});
	frames_note_input(frames, 1);
	run_all(*loop, 50 * MILLISECOND);
	frames_request(frames);
	run_all(*loop, 50 * MILLISECOND);
	assert_int_equal(sitter.updates, 1);
	sitter.draws = false;
	int64_t at = clock_now();
	frames_shown(frames, at, false);
	run_all(*loop, 50 * MILLISECOND);
	assert_int_equal(sitter.report.input_delay, at - 1);
	assert_int_equal(sitter.updates, 2);
	assert_int_equal(frames_presented(frames), 1);
	frames_destroy(frames);
}

static void virtual_time_stands_still_while_something_loads(void **loop)
{
	struct sitter sitter = {.waits_left = 3, .wake = 5 * SECOND};
	struct frames *frames = frames_create(
		*loop, 0, (struct frame_listener){input, plan, update, draw, shown, &sitter});
	frames_begin(frames);
	frames_step(frames, 0);
	frames_step(frames, 4 * SECOND);
	assert_int_equal(sitter.updates, 4);
	frames_step(frames, 5 * SECOND);
	assert_int_equal(sitter.updates, 5);
	frames_destroy(frames);
}

#define REFRESH (40 * MILLISECOND)

static struct frames *start_moving(sd_event *loop, struct sitter *sitter, bool queues)
{
	*sitter = (struct sitter){.draws = true};
	struct frames *frames = frames_create(
		loop, NEVER, (struct frame_listener){input, plan, update, draw, shown, sitter});
	frames_set_screen(frames, REFRESH, queues);
	return frames;
}

static void a_distant_deadline_takes_one_wake_and_is_not_met_early(void **loop)
{
	struct sitter sitter;
	struct frames *frames = start_moving(*loop, &sitter, false);
	/* Halfway between two blanks. */
	sitter = (struct sitter){.wake = (clock_now() / REFRESH + 16) * REFRESH + REFRESH / 2};
	while (frames_time(frames)->now < sitter.wake)
		sd_event_run(*loop, UINT64_MAX);
	assert_in_range(sitter.updates, 1, 2);
	frames_destroy(frames);
}

static void a_late_flip_holds_up_only_a_screen_that_cannot_queue(void **loop)
{
	for (int queues = 0; queues < 2; queues++) {
		struct sitter sitter;
		struct frames *frames = start_moving(*loop, &sitter, queues);
		run_all(*loop, 3 * REFRESH);
		assert_int_equal(sitter.updates, 1 + queues);
		frames_destroy(frames);
	}
}

/* Gives how many frames begin at once on a flip. */
static int flip(sd_event *loop, struct frames *frames, const struct sitter *sitter, bool next_ready)
{
	int before = sitter->updates;
	frames_shown(frames, clock_now(), next_ready);
	run_all(loop, 0);
	return sitter->updates - before;
}

static void frames_overlap_until_enough_have_fitted_and_longer_the_next_time(void **loop)
{
	struct sitter sitter;
	struct frames *frames = start_moving(*loop, &sitter, true);
	for (int proof = 30; proof <= 60; proof *= 2) {
		frames_set_screen(frames, REFRESH, true);
		run_all(*loop, 3 * REFRESH);
		frames_set_screen(frames, 1000 * SECOND, true);
		for (int frame = 1; frame <= 100; frame++)
			assert_int_equal(flip(*loop, frames, &sitter, frame % 20 != 0), 1);
		for (int frame = 1; frame < proof; frame++)
			assert_int_equal(flip(*loop, frames, &sitter, true), 1);
		assert_int_equal(flip(*loop, frames, &sitter, true), 0);
		assert_true(sitter.report.follows_on);
		frames_request(frames);
		frames_set_screen(frames, REFRESH, true);
		assert_int_equal(flip(*loop, frames, &sitter, false), 1);
	}
	frames_destroy(frames);
}

static int set_up(void **loop)
{
	return sd_event_new((sd_event **)loop) < 0;
}

static int tear_down(void **loop)
{
	sd_event_unref(*loop);
	return 0;
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(one_frame_is_in_flight_and_then_nothing_wakes),
		cmocka_unit_test(a_distant_deadline_takes_one_wake_and_is_not_met_early),
		cmocka_unit_test(a_late_flip_holds_up_only_a_screen_that_cannot_queue),
		cmocka_unit_test(frames_overlap_until_enough_have_fitted_and_longer_the_next_time),
		cmocka_unit_test(virtual_time_stands_still_while_something_loads)};
	return cmocka_run_group_tests(tests, set_up, tear_down);
}
