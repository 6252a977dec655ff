/* The governor against simulated GPUs, each of which takes a set time for a frame at each level. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "stage/governor.h"

#define REFRESH (SECOND / 60)
#define MINUTE (60 * SECOND)

struct run {
	struct governor governor;
	int64_t now;
	int changes;
};

static void play(struct run *run, const int milliseconds[LEVEL_PLAIN + 1], int64_t length)
{
	for (int64_t end = run->now + length; run->now < end;) {
		int64_t work = milliseconds[run->governor.level] * MILLISECOND;
		int64_t cost = (work + REFRESH - 1) / REFRESH * REFRESH;
		run->now += cost;
		run->changes += governor_frame(&run->governor, run->now, cost, REFRESH) ||
				governor_rest(&run->governor, run->now);
	}
}

static struct run start(int level)
{
	struct run run = {0};
	governor_init(&run.governor, level, 0);
	return run;
}

static const int fast[] = {8, 5, 4, 3, 2}, slow[] = {45, 24, 15, 10, 4};

static void a_fast_gpu_climbs_to_full_and_stays(void **state)
{
	(void)state;
	struct run run = start(LEVEL_LEANEST);
	play(&run, fast, 60 * MINUTE);
	assert_int_equal(run.governor.level, LEVEL_FULL);
	assert_int_equal(run.changes, 3);
}

static void a_slow_gpu_settles_in_seconds_and_does_not_hunt(void **state)
{
	(void)state;
	struct run run = start(LEVEL_FULL);
	play(&run, slow, 3 * SECOND);
	assert_int_equal(run.governor.level, LEVEL_LEANER);
	play(&run, slow, 60 * MINUTE);
	run.changes = 0;
	play(&run, slow, MINUTE * 60 * 24);
	assert_in_range(run.changes, 2, 12);
}

/* Overlapping frames of 19 ms miss only one refresh in eight. */
static void a_steady_stutter_steps_down_too(void **state)
{
	(void)state;
	struct run run = start(LEVEL_FULL);
	for (int frame = 1; frame <= 70; frame++)
		governor_frame(&run.governor, frame * REFRESH, frame % 7 ? REFRESH : 2 * REFRESH,
			       REFRESH);
	assert_int_equal(run.governor.level, LEVEL_LIGHT);
}

static void a_throttled_gpu_steps_down_and_comes_back(void **state)
{
	(void)state;
	struct run run = start(LEVEL_FULL);
	play(&run, fast, MINUTE);
	play(&run, slow, 5 * MINUTE);
	assert_int_equal(run.governor.level, LEVEL_LEANER);
	play(&run, fast, 20 * MINUTE);
	assert_int_equal(run.governor.level, LEVEL_FULL);
}

static void motion_is_given_up_only_when_unwatchable(void **state)
{
	(void)state;
	struct run run = start(LEVEL_FULL);
	play(&run, (int[]){60, 40, 33, 30, 10}, MINUTE);
	assert_int_equal(run.governor.level, LEVEL_LEANEST);
	play(&run, (int[]){900, 600, 400, 200, 100}, 10 * SECOND);
	assert_int_equal(run.governor.level, LEVEL_PLAIN);
}

static void a_hitch_changes_nothing(void **state)
{
	(void)state;
	struct run run = start(LEVEL_FULL);
	for (int i = 0; i < 20; i++) {
		play(&run, fast, SECOND + i * REFRESH);
		play(&run, (int[]){2000, 0, 0, 0, 0}, 1);
	}
	assert_int_equal(run.changes, 0);
}

static void the_start_follows_the_name_and_the_probe(void **state)
{
	(void)state;
	assert_int_equal(governor_first_level("VC4 V3D 2.1", MILLISECOND), LEVEL_LIGHT);
	assert_int_equal(governor_first_level("Mali400", MILLISECOND), LEVEL_LEANEST);
	assert_int_equal(governor_first_level("V3D 4.2.14.0", 6 * MILLISECOND), LEVEL_FULL);
	assert_int_equal(governor_first_level("V3D 4.2.14.0", 24 * MILLISECOND), LEVEL_LIGHT);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_fast_gpu_climbs_to_full_and_stays),
		cmocka_unit_test(a_slow_gpu_settles_in_seconds_and_does_not_hunt),
		cmocka_unit_test(a_steady_stutter_steps_down_too),
		cmocka_unit_test(a_throttled_gpu_steps_down_and_comes_back),
		cmocka_unit_test(motion_is_given_up_only_when_unwatchable),
		cmocka_unit_test(a_hitch_changes_nothing),
		cmocka_unit_test(the_start_follows_the_name_and_the_probe),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
