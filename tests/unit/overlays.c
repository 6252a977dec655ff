/* What a render cannot reach: the cursor, which needs a display, and hours of guessing. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "ui/overlays.h"
#include "ui/service/keypad.h"
#include "ui/tap.h"

static struct layer_status after(void *cursor, enum event_type type, int pointer, int64_t wait)
{
	struct event event = {type, 0, pointer, {100, 200}};
	struct layer_status status = {.wake = NEVER};

	assert_false(cursor_layer.event(cursor, &event));
	cursor_layer.update(cursor, &(struct tick){.now = wait}, &status);
	return status;
}

static void the_cursor_shows_only_while_the_mouse_is_in_use(void **state G_GNUC_UNUSED)
{
	struct layer_env env = {0};
	void *cursor = cursor_layer.create(&env);

	cursor_layer.configure(cursor, &(struct view){1920, 1080, 1});
	assert_true(after(cursor, EVENT_DOWN, 0, 0).hidden);

	struct layer_status status = after(cursor, EVENT_HOVER, POINTER_MOUSE, 0);

	assert_false(status.hidden);
	assert_int_equal(status.damage.count, 1);
	assert_true(box_holds(box_of(status.damage.rects[0]), (struct point){100, 200}));
	assert_true(rect_area(status.damage.rects[0]) < 60 * 60);
	assert_int_equal(after(cursor, EVENT_HOVER, POINTER_MOUSE, 0).damage.count, 0);

	status = after(cursor, EVENT_HOVER, POINTER_MOUSE, status.wake);
	assert_true(status.hidden && status.damage.count == 1 && status.wake == NEVER);
	assert_false(after(cursor, EVENT_DOWN, POINTER_MOUSE, 60 * SECOND).hidden);
	assert_false(after(cursor, EVENT_UP, POINTER_MOUSE, 0).hidden);
	assert_true(after(cursor, EVENT_DOWN, 0, 0).hidden);
	assert_false(after(cursor, EVENT_HOVER, POINTER_MOUSE, 0).hidden);
	assert_true(after(cursor, EVENT_CANCEL, POINTER_MOUSE, 0).hidden);
	cursor_layer.destroy(cursor);
}

static enum keypad_result guess(struct keypad *keypad, const char *digits, int64_t now)
{
	struct event event = {EVENT_KEY, now};

	for (; *digits; digits++) {
		event.key = (unsigned char)*digits;
		keypad_event(keypad, &event, &(struct action){0}, "4821");
	}
	event.key = XKB_KEY_Return;
	return keypad_event(keypad, &event, &(struct action){0}, "4821");
}

static void a_day_of_guessing_tries_about_a_hundred_pins(void **state G_GNUC_UNUSED)
{
	struct keypad keypad = {0};
	int64_t now = 0;
	int tried = 0;

	for (; now < 86400 * SECOND; now += SECOND)
		tried += guess(&keypad, "0000", now) != KEYPAD_NOTHING;
	assert_in_range(tried, 96, 104);
	assert_int_equal(guess(&keypad, "4821", now + 900 * SECOND), KEYPAD_ACCEPTED);
}

static void an_hour_forgives(void **state G_GNUC_UNUSED)
{
	struct keypad keypad = {0};

	for (int i = 0; i < 3; i++)
		guess(&keypad, "00000000000000000000", 0);
	assert_int_equal(guess(&keypad, "4821", 29 * SECOND), KEYPAD_NOTHING);
	guess(&keypad, "0000", 3601 * SECOND);
	assert_int_equal(guess(&keypad, "4821", 3601 * SECOND), KEYPAD_ACCEPTED);
}

/* A press at `x` that goes `travel` pixels out, comes back, and ends. */
static enum tap_result press(struct tap *tap, int milliseconds, float x, float travel,
			     enum event_type end)
{
	int64_t time = milliseconds * MILLISECOND;

	tap_follow(tap, &(struct event){EVENT_DOWN, time, .at = {x}}, TAP_REACH);
	tap_follow(tap, &(struct event){EVENT_MOVE, time, .at = {x, travel}}, TAP_REACH);
	return tap_follow(tap, &(struct event){end, time, .at = {x}}, TAP_REACH);
}

static void taps_stay_put_and_pair_up_when_near_and_soon(void **state G_GNUC_UNUSED)
{
	struct tap tap = {0};

	assert_int_equal(press(&tap, 0, 0, 17, EVENT_UP), TAP_NONE);
	assert_int_equal(press(&tap, 0, 0, 0, EVENT_CANCEL), TAP_NONE);
	assert_int_equal(tap_follow(&tap, &(struct event){EVENT_UP}, TAP_REACH), TAP_NONE);
	assert_int_equal(press(&tap, 100, 0, 15, EVENT_UP), TAP_SINGLE);
	assert_int_equal(press(&tap, 400, 40, 0, EVENT_UP), TAP_DOUBLE);
	assert_int_equal(press(&tap, 500, 40, 0, EVENT_UP), TAP_SINGLE);
	assert_int_equal(press(&tap, 600, 100, 0, EVENT_UP), TAP_SINGLE);
	assert_int_equal(press(&tap, 1100, 100, 0, EVENT_UP), TAP_SINGLE);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_cursor_shows_only_while_the_mouse_is_in_use),
		cmocka_unit_test(a_day_of_guessing_tries_about_a_hundred_pins),
		cmocka_unit_test(an_hour_forgives),
		cmocka_unit_test(taps_stay_put_and_pair_up_when_near_and_soon),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
