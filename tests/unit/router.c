/* The router alone, over layers that only take notes. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <xkbcommon/xkbcommon-keysyms.h>

#include "compose/router.h"

enum { MANY = 100 };
static const struct rect SCREEN = {0, 0, 200, 100};

struct note {
	bool takes;
	int seen[EVENT_KEY + 1];
	struct point at;
};

static struct layer layers[MANY];
static struct note notes[MANY];
static GPtrArray *targets;
static struct swipe swiped;
static const char *stepped;

static bool take_note(void *self, const struct event *event)
{
	struct note *note = self;
	note->seen[event->type]++;
	note->at = event->at;
	return note->takes;
}

static bool shortcut(void *data G_GNUC_UNUSED, const struct event *event)
{
	return event->key == XKB_KEY_Home;
}

static void step(void *data G_GNUC_UNUSED, const char *direction)
{
	stepped = direction;
}

static void swipe(void *data G_GNUC_UNUSED, struct swipe how)
{
	swiped = how;
}

/* The service menu, then widgets, then a scene. */
static int set_up(void **state)
{
	static const struct layer_type type = {.event = take_note};
	targets = g_ptr_array_new();
	for (int i = 0; i < MANY; i++) {
		notes[i] = (struct note){0};
		layers[i] = (struct layer){&type, &notes[i],
					   i == 0         ? ROLE_SERVICE
					   : i < MANY - 1 ? ROLE_WIDGET
							  : ROLE_SCENE,
					   .place = SCREEN};
		g_ptr_array_add(targets, &layers[i]);
	}
	swiped = (struct swipe){0};
	stepped = NULL;
	*state = router_create(targets, (struct router_listener){shortcut, step, swipe});
	router_set_bounds(*state, SCREEN);
	return 0;
}

static int tear_down(void **state)
{
	router_destroy(*state);
	g_ptr_array_unref(targets);
	return 0;
}

static void stroke(struct router *router, bool withheld)
{
	router_deliver(router, &(struct event){EVENT_DOWN, .at = {0.75f, 0.5f}}, withheld);
	router_deliver(router, &(struct event){EVENT_UP, .at = {0.25f, 0.5f}}, withheld);
}

static void a_gesture_stops_at_the_layer_that_takes_it(void **state)
{
	notes[60].takes = true;
	stroke(*state, false);
	assert_int_equal(notes[60].seen[EVENT_UP], 1);
	assert_true(notes[60].at.x == 50 && notes[60].at.y == 50);
	assert_int_equal(notes[61].seen[EVENT_DOWN] + notes[61].seen[EVENT_UP], 0);
	assert_false(swiped.forward);
}

static void what_nothing_wants_is_told(void **state)
{
	stroke(*state, false);
	assert_true(swiped.forward && swiped.ignored && !swiped.from_edge);
	router_deliver(*state, &(struct event){EVENT_KEY, .key = XKB_KEY_Home}, false);
	assert_null(stepped);
	router_deliver(*state, &(struct event){EVENT_KEY, .key = XKB_KEY_Left}, false);
	assert_string_equal(stepped, "previous");
}

static void what_is_withheld_reaches_only_the_service_menu(void **state)
{
	stroke(*state, true);
	assert_int_equal(notes[0].seen[EVENT_UP], 1);
	assert_int_equal(notes[1].seen[EVENT_DOWN], 0);
	assert_false(swiped.forward);
}

static void a_scene_can_leave_under_a_finger(void **state)
{
	router_deliver(*state, &(struct event){EVENT_DOWN}, false);
	router_cancel(*state, ROLE_WIDGET, 0);
	g_ptr_array_set_size(targets, 1);
	router_deliver(*state, &(struct event){EVENT_UP}, false);
	assert_int_equal(notes[MANY - 1].seen[EVENT_CANCEL], 1);
	assert_int_equal(notes[MANY - 1].seen[EVENT_UP], 0);
	assert_int_equal(notes[0].seen[EVENT_UP], 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {TEST(a_gesture_stops_at_the_layer_that_takes_it),
					   TEST(what_nothing_wants_is_told),
					   TEST(what_is_withheld_reaches_only_the_service_menu),
					   TEST(a_scene_can_leave_under_a_finger)};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
