/* Spellings, damage, the 60 Hz stepper and the turning of pointers. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "base/clock.h"
#include "base/damage.h"
#include "base/spelling.h"
#include "input/pointers.h"

static void numbers_and_durations(void **state)
{
	(void)state;
	static const struct {
		bool (*read)(const char *, double *);
		const char *text;
		double value; /* negative: refused */
	} cases[] = {
		{spelling_number, "0,5", 0.5},
		{spelling_number, ".5", 0.5},
		{spelling_number, "50 %", 0.5},
		{spelling_number, "0,125", 0.125},
		{spelling_number, "1e-2", 0.01},
		{spelling_number, "1,500", -1},
		{spelling_number, "nan", -1},
		{spelling_number, "0x10", -1},
		{spelling_number, "1e999", -1},
		{spelling_number, "", -1},
		{spelling_duration, "30", 30},
		{spelling_duration, "30S", 30},
		{spelling_duration, "1m30s", 90},
		{spelling_duration, "1 min 30", 90},
		{spelling_duration, "1,5 minutes", 90},
		{spelling_duration, "1:30", 90},
		{spelling_duration, "1h30", 5400},
		{spelling_duration, "250ms", 0.25},
		{spelling_duration, "never", 0},
		{spelling_duration, "30s 1m", -1},
		{spelling_duration, "3 weeks", -1},
		{spelling_duration, "1:75", -1},
		{spelling_ratio, "3 : 2", 1.5},
		{spelling_ratio, "Free", 0},
		{spelling_ratio, "1:0", -1},
	};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		double value;
		if (!cases[i].read(cases[i].text, &value))
			value = -1;
		if (value != cases[i].value)
			fail_msg("\"%s\" gave %g", cases[i].text, value);
	}
	bool flag = false;
	assert_true(spelling_flag("Yes", &flag) && flag && spelling_flag("OFF", &flag) && !flag);
	assert_false(spelling_flag("maybe", &flag));
}

static bool is_damaged(const struct damage *damage, int x, int y)
{
	for (int i = 0; i < damage->count; i++)
		if (box_holds(box_of(damage->rects[i]), (struct point){x, y}))
			return true;
	return false;
}

static void damage_loses_nothing_and_keeps_fingers_apart(void **state)
{
	(void)state;
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	const struct rect screen = {0, 0, 1920, 1080};
	for (int round = 0; round < 200; round++) {
		struct damage damage = {0};
		struct rect added[40];
		int count = round % 40 + 1;
		for (int i = 0; i < count; i++) {
			added[i] = (struct rect){
				g_rand_int_range(random, 0, 1800), g_rand_int_range(random, 0, 960),
				g_rand_int_range(random, 1, 120), g_rand_int_range(random, 1, 120)};
			damage_add(&damage, added[i]);
		}
		damage_clip(&damage, screen);
		int64_t area = 0;
		for (int i = 0; i < damage.count; i++)
			area += rect_area(damage.rects[i]);
		assert_true(count > 10 || area < count * 2 * 120 * 120);
		for (const struct rect *r = added; r < added + count; r++)
			assert_true(is_damaged(&damage, r->x, r->y) &&
				    is_damaged(&damage, r->x + r->width - 1, r->y + r->height - 1));
	}
}

static void sparse_damage_keeps_its_oldest_version_until_it_is_spread(void **state)
{
	(void)state;
	const struct rect spot = {100, 100, 300, 300}, cursor = {200, 200, 20, 30};
	struct damage old = {0}, new = {0}, both = {0}, spread = {0};
	damage_add_sparse(&old, spot, 7);
	damage_add_sparse(&new, spot, 8);
	damage_add(&new, cursor);
	damage_join(&both, &new, 0);
	damage_join(&both, &old, 0);
	assert_int_equal(both.stale.since, 7);
	assert_memory_equal(&both.stale.all, &cursor, sizeof cursor);

	damage_join(&spread, &old, 5);
	assert_true(rect_holds(spread.stale.all, rect_grow(spot, 5)));

	both.count = 0;
	damage_add_sparse(&both, spot, 9);
	assert_true(both.stale.since == 9 && rect_empty(both.stale.all));
}

static struct damage planned(int width, bool sparse, bool tiled)
{
	struct damage damage = {0};
	if (sparse)
		damage_add_sparse(&damage, (struct rect){0, 0, width, 1080}, 1);
	else
		damage_add(&damage, (struct rect){0, 0, width, 1080});
	damage_plan(&damage, (struct rect){0, 0, 2000, 1080}, tiled);
	return damage;
}

static void a_frame_is_drawn_whole_when_that_moves_fewer_bytes(void **state)
{
	(void)state;
	assert_int_equal(planned(1200, false, true).rects[0].width, 1200);
	assert_int_equal(planned(1400, false, true).rects[0].width, 2000);
	assert_int_equal(planned(1700, false, false).rects[0].width, 1700);
	assert_int_equal(planned(1700, true, true).rects[0].width, 1700);
	assert_int_equal(planned(1850, true, true).stale.all.width, 2000);
	assert_int_equal(planned(1850, true, false).stale.all.width, 0);
}

static void near_rectangles_share_a_job_on_a_tiled_gpu(void **state)
{
	(void)state;
	for (int tiled = 0; tiled <= 1; tiled++) {
		struct damage damage = {0};
		damage_add(&damage, (struct rect){100, 100, 200, 200});
		damage_add(&damage, (struct rect){340, 100, 200, 200});
		damage_add(&damage, (struct rect){1500, 700, 200, 200});
		damage_plan(&damage, (struct rect){0, 0, 1920, 1080}, tiled);
		assert_int_equal(damage.count, tiled ? 2 : 3);
		assert_true(is_damaged(&damage, 100, 100) && is_damaged(&damage, 539, 299) &&
			    is_damaged(&damage, 1699, 899));
	}
}

static void sixty_steps_a_second_at_any_frame_rate(void **state)
{
	(void)state;
	for (int fps = 20; fps <= 144; fps++) {
		struct stepper stepper = {0};
		int steps = 0;
		for (int frame = 0; frame <= 10 * fps; frame++)
			steps += stepper_advance(
				&stepper, SECOND * 3600 * 24 * 365 + SECOND * frame / fps, 4);
		assert_int_equal(steps, 601);
	}
}

static struct point touch(struct pointers *pointers, float x, float y)
{
	struct event event;
	assert_true(pointers_translate(
		pointers, &(struct device_event){DEVICE_TOUCH_DOWN, .at = {x, y}}, &event));
	return event.at;
}

static void touches_turn_with_the_picture_and_take_a_correction(void **state)
{
	(void)state;
	struct pointers pointers;
	pointers_init(&pointers);
	pointers.view_width = pointers.view_height = 1000;
	pointers.display_turns = 1;
	/* Turned clockwise, the picture's top left lies at the panel's top right. */
	assert_true(point_distance(touch(&pointers, 0.9f, 0.2f), (struct point){0.2f, 0.1f}) <
		    1e-5f);
	pointers_correct(&pointers, (float[]){1, 0, 0.1f, 0, 2, 0});
	pointers_correct(&pointers, (float[]){2, 0, 0, 0, 1, 0.1f});
	assert_true(point_distance(touch(&pointers, 0.9f, 0.2f), (struct point){0.6f, 0.3f}) <
		    1e-5f);

	struct event event;
	for (int slot = 100; slot < 110; slot++)
		assert_int_equal(
			pointers_translate(&pointers,
					   &(struct device_event){DEVICE_TOUCH_DOWN, .slot = slot},
					   &event),
			slot < 109);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(numbers_and_durations),
		cmocka_unit_test(damage_loses_nothing_and_keeps_fingers_apart),
		cmocka_unit_test(sparse_damage_keeps_its_oldest_version_until_it_is_spread),
		cmocka_unit_test(near_rectangles_share_a_job_on_a_tiled_gpu),
		cmocka_unit_test(a_frame_is_drawn_whole_when_that_moves_fewer_bytes),
		cmocka_unit_test(sixty_steps_a_second_at_any_frame_rate),
		cmocka_unit_test(touches_turn_with_the_picture_and_take_a_correction),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
