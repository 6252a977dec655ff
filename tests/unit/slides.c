/* The order of slides, and the dates that files give. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/recording.h"
#include "scenes/slides/sequence.h"

enum { MOST = 40, LAPS = 30 };

static struct card cards[MOST];

static struct deck deck_of(int count)
{
	for (int i = 0; i < count; i++)
		cards[i] = (struct card){.mark = deck_mark("talk.pdf", i)};
	return (struct deck){cards, count};
}

static void walk_laps(struct sequence *sequence, int working)
{
	struct place place = sequence_first(sequence);
	for (int lap = 0; lap < LAPS; lap++) {
		uint64_t seen = 0;
		for (int i = 0; i < working; i++) {
			assert_int_equal(place.lap, lap);
			assert_false(seen >> place.card & 1 || cards[place.card].broken);
			seen |= UINT64_C(1) << place.card;
			if (working == sequence->deck->count)
				assert_int_equal(sequence_rank(sequence, place), i);
			struct place next = sequence_step(sequence, place, 1);
			assert_true(next.card >= 0 && next.card != place.card);
			assert_int_equal(sequence_step(sequence, next, -1).card, place.card);
			place = next;
		}
	}
}

static void a_shuffle_repeats_nothing_in_a_lap_nor_at_a_seam(void **state G_GNUC_UNUSED)
{
	for (int count = 2; count <= 12; count++) {
		for (uint32_t seed = 0; seed < 8; seed++) {
			struct deck deck = deck_of(count);
			cards[0].broken = count > 3 && seed % 2;
			walk_laps(&(struct sequence){&deck, true, true, seed},
				  count - cards[0].broken);
		}
	}
}

static void laps_and_seeds_differ(void **state G_GNUC_UNUSED)
{
	struct deck deck = deck_of(MOST);
	struct sequence one = {&deck, true, true, 1}, other = {&deck, true, true, 2};
	int as_named = 0, as_before = 0, as_other = 0;
	for (int card = 0; card < MOST; card++) {
		int rank = sequence_rank(&one, (struct place){card, 1});
		as_named += rank == card;
		as_before += rank == sequence_rank(&one, (struct place){card, 0});
		as_other += rank == sequence_rank(&other, (struct place){card, 1});
	}
	assert_true(as_named < 6 && as_before < 6 && as_other < 6);
}

static void two_that_are_left_take_turns_and_one_stays(void **state G_GNUC_UNUSED)
{
	struct deck deck = deck_of(4);
	struct sequence sequence = {&deck, true, true};
	cards[0].broken = cards[3].broken = true;
	struct place place = sequence_first(&sequence);
	for (int i = 0; i < LAPS; i++) {
		int before = place.card;
		place = sequence_step(&sequence, place, 1);
		assert_int_equal(place.card, 3 - before);
	}
	cards[3 - place.card].broken = true;
	assert_int_equal(sequence_step(&sequence, place, 1).card, -1);
}

static void a_lap_goes_on_when_its_slide_is_removed(void **state G_GNUC_UNUSED)
{
	for (int shuffled = 0; shuffled < 2; shuffled++) {
		struct deck deck = deck_of(MOST);
		struct sequence before = {&deck, shuffled, true}, after = before;
		struct place place = {7};
		uint64_t gone = cards[7].mark;
		uint64_t next = cards[sequence_step(&before, place, 1).card].mark;
		memmove(cards + 7, cards + 8, (--deck.count - 7) * sizeof *cards);
		assert_int_equal(cards[sequence_find(&after, gone, place).card].mark, next);
	}
}

/* Each says 10:30:05 UTC on 1 June 2024. The TIFF has no zone, and the photos a quarter more. */
static void every_format_gives_its_date(void **state G_GNUC_UNUSED)
{
	static const struct {
		const char *name;
		int milliseconds, length;
	} files[] = {{"jpg", 250}, {"png", 250}, {"webp", 250}, {"heic", 250}, {"avif", 250},
		     {"jxl", 250}, {"tif"},      {"mov", 0, 2}, {"mkv"}};
	g_autoptr(GTimeZone) zone = g_time_zone_new_offset(3600);
	for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
		g_autofree char *path =
			g_strconcat("tests/fuzz/seeds/recording/", files[i].name, NULL);
		int fd = open(path, O_RDONLY);
		struct recording recording = recording_read(fd, zone);
		close(fd);
		if (recording.taken != INT64_C(1717237805000) + files[i].milliseconds ||
		    recording.length != files[i].length)
			fail_msg("%s: %jd, %g s", path, (intmax_t)recording.taken,
				 recording.length);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(a_shuffle_repeats_nothing_in_a_lap_nor_at_a_seam),
		cmocka_unit_test(laps_and_seeds_differ),
		cmocka_unit_test(two_that_are_left_take_turns_and_one_stays),
		cmocka_unit_test(a_lap_goes_on_when_its_slide_is_removed),
		cmocka_unit_test(every_format_gives_its_date),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
