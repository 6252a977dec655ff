/* The mixer, on a clock of the test's own. Each stream's left channel counts its frames from 1. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <sys/socket.h>
#include <unistd.h>

#include <cmocka.h>
#include <glib.h>

#include "base/clock.h"
#include "sound/mixer.h"

#define START (100 * SECOND)
#define CHUNK (10 * MILLISECOND)

enum { LAST = SOUND_CHUNK_FRAMES - 1, FRAMES_A_MS = SOUND_RATE / 1000 };

static struct mixer *mixer;

static int begin(void **state G_GNUC_UNUSED)
{
	mixer = mixer_create();
	return 0;
}

static int end(void **state G_GNUC_UNUSED)
{
	mixer_destroy(mixer);
	return 0;
}

static void add(uint32_t id, int64_t origin, float volume, int16_t right)
{
	int ends[2];
	assert_int_equal(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends), 0);
	assert_true(wire_send(ends[1], SOUND_CHUNK, "bad", 3, NULL, 0));
	for (int i = 0, frame = 1; i < 30; i++) {
		struct sound_chunk chunk = {i * CHUNK};
		for (int j = 0; j <= LAST; j++) {
			chunk.samples[j][0] = (int16_t)frame++;
			chunk.samples[j][1] = right;
		}
		assert_true(wire_send(ends[1], SOUND_CHUNK, &chunk, sizeof chunk, NULL, 0));
	}
	close(ends[1]);
	mixer_add(mixer, &(struct sound_order){id, {true, origin, volume}}, ends[0]);
}

static struct sound_chunk heard_at(int64_t time)
{
	struct sound_chunk chunk = {time};
	mixer_fill(mixer, &chunk);
	return chunk;
}

static void streams_start_on_time_and_add_up_to_a_limit(void **state G_GNUC_UNUSED)
{
	add(1, START, 1, -30000);
	add(2, START + 5 * MILLISECOND, 0.5f, -30000);
	assert_int_equal(heard_at(START - CHUNK).samples[LAST][1], 0);
	struct sound_chunk chunk = heard_at(START);
	assert_int_equal(chunk.samples[0][0], 1);
	assert_int_equal(chunk.samples[239][1], -30000);
	assert_int_equal(chunk.samples[240][1], INT16_MIN);
	assert_int_equal(chunk.samples[LAST][0], 480 + 240 / 2);
	mixer_remove(mixer, 2);
	for (int i = 1; i < 30; i++)
		assert_int_equal(heard_at(START + i * CHUNK).samples[0][0], 1 + 480 * i);
	assert_int_equal(heard_at(START + 30 * CHUNK).samples[0][1], 0);
}

static void a_start_behind_the_queue_loses_nothing_and_creeps_up(void **state G_GNUC_UNUSED)
{
	add(1, START - 50 * MILLISECOND, 1, 0);
	assert_in_range(heard_at(START).samples[0][0], 1, 2);
	assert_int_equal(heard_at(START + CHUNK).samples[0][0], 483);
}

static void a_stream_that_runs_ahead_repeats_a_frame(void **state G_GNUC_UNUSED)
{
	add(1, START, 1, 0);
	heard_at(START);
	assert_int_equal(heard_at(START - CHUNK).samples[LAST][0], 959);
}

static void a_stream_far_behind_skips_to_the_present(void **state G_GNUC_UNUSED)
{
	add(1, START - 200 * MILLISECOND, 1, 0);
	assert_in_range(heard_at(START).samples[0][0], 190 * FRAMES_A_MS, 200 * FRAMES_A_MS + 1);
}

static void a_pause_is_silent_and_keeps_its_place(void **state G_GNUC_UNUSED)
{
	add(1, START, 1, 7);
	heard_at(START);
	mixer_set_clock(mixer, &(struct sound_order){1, {false, START, 1}});
	assert_int_equal(heard_at(START + CHUNK).samples[0][1], 0);
	mixer_set_clock(mixer, &(struct sound_order){1, {true, START + SECOND, 1}});
	assert_int_equal(heard_at(START + SECOND + CHUNK).samples[0][0], 481);
}

int main(void)
{
#define TEST(name) cmocka_unit_test_setup_teardown(name, begin, end)
	const struct CMUnitTest tests[] = {
		TEST(streams_start_on_time_and_add_up_to_a_limit),
		TEST(a_start_behind_the_queue_loses_nothing_and_creeps_up),
		TEST(a_stream_that_runs_ahead_repeats_a_frame),
		TEST(a_stream_far_behind_skips_to_the_present),
		TEST(a_pause_is_silent_and_keeps_its_place),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
