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

static void drain(sd_event *loop)
{
	while (sd_event_run(loop, 50000) > 0)
		;
}

static void one_frame_is_in_flight_and_then_nothing_wakes(void **loop)
{
	struct sitter sitter = {.wake = NEVER, .draws = true};
	struct frames *frames = frames_create(
		*loop, NEVER, (struct frame_listener){input, plan, update, draw, shown, &sitter});
	frames_note_input(frames, 1);
	drain(*loop);
	frames_request(frames);
	drain(*loop);
	assert_int_equal(sitter.updates, 1);
	sitter.draws = false;
	int64_t at = clock_now();
	frames_shown(frames, at);
	drain(*loop);
	assert_int_equal(sitter.report.input_delay, at - 1);
	assert_int_equal(sitter.updates, 2);
	assert_int_equal(frames_drawn(frames), 1);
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
		cmocka_unit_test(virtual_time_stands_still_while_something_loads)};
	return cmocka_run_group_tests(tests, set_up, tear_down);
}
