/* Ghosts' springs, moods and comings and goings, driven by events as the player would. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>
#include <glib.h>

#include "effects/ghost-motion.h"

#define YEAR (SECOND * 365 * 86400)

struct room {
	struct fingers fingers;
	struct ghosts ghosts;
	struct haunt haunt;
	int64_t start, now;
	int fps, frame;
};

static struct room room_at(int fps, int64_t start)
{
	return (struct room){
		.haunt = {.view = {0, 0, 1920, 1080},
			  .radius = 108,
			  .most = 10,
			  .linger = 6 * SECOND},
		.start = start,
		.now = start,
		.fps = fps,
	};
}

static void send(struct room *room, enum event_type type, int pointer, float x, float y)
{
	fingers_note(&room->fingers, &(struct event){type, room->now, pointer, {x, y}});
}

static void play_frame(struct room *room)
{
	fingers_begin(&room->fingers, room->now);
	while (fingers_step(&room->fingers))
		ghosts_step(&room->ghosts, &room->haunt, &room->fingers);
	room->now = room->start + ++room->frame * SECOND / room->fps;
}

static void play(struct room *room, double seconds)
{
	for (int i = 0; i < lround(seconds * room->fps); i++)
		play_frame(room);
}

static int present(const struct room *room)
{
	int count = 0;
	for (int i = 0; i < MOST_GHOSTS; i++)
		count += room->ghosts.of[i].presence > 0;
	return count;
}

/* There and back in straight lines, for two seconds, and then at rest. */
static struct point zigzag(double seconds)
{
	return (struct point){1500 - 1200 * fabs(fmin(seconds, 2) - 1),
			      300 + 250 * fmin(seconds, 2)};
}

/* Plays up to and including the frame at `tenths` of a second. */
static void lead_until(struct room *room, int tenths)
{
	while (room->frame * 10 <= tenths * room->fps) {
		double seconds = (double)room->frame / room->fps;
		if (seconds <= 2)
			send(room, room->frame ? EVENT_MOVE : EVENT_DOWN, 0, zigzag(seconds).x,
			     zigzag(seconds).y);
		play_frame(room);
	}
}

static void the_path_is_the_same_at_any_frame_rate_and_uptime(void **state G_GNUC_UNUSED)
{
	struct room model = room_at(60, 0);
	struct room others[] = {room_at(30, 0), room_at(20, 0), room_at(60, YEAR),
				room_at(30, YEAR)};
	for (int tenths = 0; tenths < 50; tenths++) {
		lead_until(&model, tenths);
		for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
			lead_until(&others[i], tenths);
			const struct ghost *a = &model.ghosts.of[0], *b = &others[i].ghosts.of[0];
			for (int dot = 0; dot < GHOST_DOTS; dot++)
				assert_true(point_distance(a->dots[dot], b->dots[dot]) < 0.01f);
			assert_float_equal(a->smile, b->smile, 1e-6);
		}
	}
}

/* At a steady speed v the head lags by 9 v, and each dot by v x (0.7 / 0.42 - 1) more. */
static void a_moving_ghost_trails_tilts_and_is_startled(void **state G_GNUC_UNUSED)
{
	struct room room = room_at(60, 0);
	for (int i = 0; i <= 150; i++) {
		send(&room, i ? EVENT_MOVE : EVENT_DOWN, 0, 100 + 10.0f * i, 600);
		play_frame(&room);
	}
	const struct ghost *ghost = &room.ghosts.of[0];
	assert_float_equal(ghost->dots[0].x, 1600 - 90, 0.1);
	assert_float_equal(ghost->dots[0].y, 600 - 0.6 * 108, 0.1);
	assert_float_equal(ghost->dots[0].x - ghost->dots[24].x, 24 * 10 * (0.7 / 0.42 - 1), 0.1);
	assert_float_equal(ghost->tilt, 5 * 90 / 1920.0, 0.002);
	assert_float_equal(ghost->smile, -0.1, 1e-6);

	/* At rest a gravity g of 2.5 to 3.5 pixels hangs each dot g / 0.42 under the last. */
	play(&room, 2.5);
	assert_float_equal(ghost->smile, 1, 1e-6);
	float shortest = INFINITY, longest = 0;
	for (int i = 0; i < 200; i++) {
		play_frame(&room);
		shortest = fminf(shortest, ghost->dots[24].y - ghost->dots[0].y);
		longest = fmaxf(longest, ghost->dots[24].y - ghost->dots[0].y);
	}
	assert_float_equal(shortest, 24 * 2.5 / 0.42, 2);
	assert_float_equal(longest, 24 * 3.5 / 0.42, 2);
}

/* Whether the quadrilateral between two ribs is the right way out at both of its sides. */
static bool lies_flat(const struct sheet_rib *above, const struct sheet_rib *below)
{
	for (int side = -1; side <= 1; side += 2) {
		float x = below->middle.x - above->middle.x +
			  side * (below->across.x - above->across.x);
		float y = below->middle.y - above->middle.y +
			  side * (below->across.y - above->across.y);
		if (y * above->across.x - x * above->across.y <= 0)
			return false;
	}
	return true;
}

static void the_sheet_never_crumples_or_jumps_and_hangs_again(void **state G_GNUC_UNUSED)
{
	struct room room = room_at(60, 0);
	const struct ghost_sheet *sheet = &room.ghosts.of[0].sheet;
	g_autoptr(GRand) dice = g_rand_new_with_seed(1);
	send(&room, EVENT_DOWN, 0, 900, 500);
	play(&room, 1);
	for (int i = 0; i < 3000; i++) {
		if (g_rand_int_range(dice, 0, 12) == 0)
			send(&room, EVENT_MOVE, 0, g_rand_int_range(dice, 0, 1920),
			     g_rand_int_range(dice, 0, 1080));
		struct ghost_sheet before = *sheet;
		play_frame(&room);
		assert_true(fabsf(remainderf(sheet->leans[0] - before.leans[0], 2 * M_PI)) < 0.21f);
		assert_true(fabsf(sheet->flight - before.flight) < 0.21f);
		for (int rib = CROWN_RIBS; rib + 1 < SHEET_RIBS; rib++)
			assert_true(lies_flat(&sheet->ribs[rib], &sheet->ribs[rib + 1]));
	}
	play(&room, 3);
	for (int i = 0; i < 1200; i++) {
		play_frame(&room);
		struct box bounds = ghost_bounds(&room.ghosts.of[0], &room.haunt);
		struct point head = room.ghosts.of[0].dots[0];
		assert_true(sheet->flight < 0.01f);
		assert_true(fmaxf(head.x - bounds.x, bounds.x + bounds.width - head.x) <
			    SHEET_SIDE * 108);
		assert_true(bounds.y + bounds.height - head.y < SHEET_DROP * 108);
	}
}

static void the_tail_follows_a_dive(void **state G_GNUC_UNUSED)
{
	struct room room = room_at(60, 0);
	for (int i = 0; i <= 60; i++) {
		send(&room, i ? EVENT_MOVE : EVENT_DOWN, 0, 900, 200 + 12.0f * i);
		play_frame(&room);
	}
	struct box bounds = ghost_bounds(&room.ghosts.of[0], &room.haunt);
	assert_true(box_centre(bounds).y < room.ghosts.of[0].dots[0].y - 0.5f * 108);
}

static void each_finger_gets_a_ghost_up_to_the_limit(void **state G_GNUC_UNUSED)
{
	struct room room = room_at(60, 0);
	room.haunt.most = 3;
	for (int finger = 0; finger < 5; finger++) {
		send(&room, EVENT_DOWN, finger, 300.0f * finger, 500);
		play_frame(&room);
		assert_int_equal(present(&room), MIN(finger + 1, 3));
	}
	send(&room, EVENT_CANCEL, 2, 0, 0);
	play_frame(&room);
	send(&room, EVENT_MOVE, 4, 1300, 500);
	play(&room, 2);
	assert_int_equal(present(&room), 3);
	assert_float_equal(room.ghosts.of[2].dots[0].x, 1300, 1);
}

static void taps_lead_one_ghost_which_then_leaves(void **state G_GNUC_UNUSED)
{
	struct room room = room_at(60, 0);
	for (int tap = 1; tap <= 4; tap++) {
		send(&room, EVENT_DOWN, tap, 400.0f * tap, 500);
		send(&room, EVENT_UP, tap, 400.0f * tap, 500);
		play(&room, 2);
		assert_int_equal(present(&room), 1);
		assert_float_equal(room.ghosts.of[0].dots[0].x, 400 * tap, 1);
	}
	play(&room, 3.9);
	assert_float_equal(room.ghosts.of[0].presence, 1, 0);
	play(&room, 1.1);
	assert_int_equal(present(&room), 0);
}

static void a_parked_mouse_or_a_stuck_finger_does_not_keep_it(void **state G_GNUC_UNUSED)
{
	struct room room = room_at(60, 0);
	send(&room, EVENT_DOWN, 0, 300, 300);
	send(&room, EVENT_HOVER, POINTER_MOUSE, 900, 300);
	send(&room, EVENT_HOVER, POINTER_MOUSE, 910, 300);
	play(&room, 5);
	assert_int_equal(present(&room), 2);
	play(&room, 5);
	assert_int_equal(present(&room), 1);
	play(&room, 60);
	assert_int_equal(present(&room), 0);
}

static void it_keeps_clear_of_a_panel(void **state G_GNUC_UNUSED)
{
	struct room room = room_at(60, 0);
	send(&room, EVENT_DOWN, 0, 1800, 300);
	play(&room, 1);
	room.haunt.keep_clear = (struct box){1500, 12, 408, 700};
	play(&room, 2);
	struct rect body = rect_around(ghost_bounds(&room.ghosts.of[0], &room.haunt));
	struct rect panel = rect_around(box_grow(room.haunt.keep_clear, -1));
	assert_true(rect_empty(rect_intersect(body, panel)));
	assert_true(box_holds(room.haunt.view, room.ghosts.of[0].dots[0]));
}

static void a_flood_of_events_loses_no_landing(void **state G_GNUC_UNUSED)
{
	struct room room = room_at(60, 0);
	play_frame(&room);
	send(&room, EVENT_DOWN, 1, 200, 500);
	send(&room, EVENT_UP, 1, 200, 500);
	for (int i = 0; i < 10 * FINGERS_QUEUE; i++)
		send(&room, i ? EVENT_MOVE : EVENT_DOWN, 0, (float)i, 700);
	play_frame(&room);
	assert_int_equal(present(&room), 2);
	assert_float_equal(room.fingers.of[0].at.x, 10 * FINGERS_QUEUE - 1, 0);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_path_is_the_same_at_any_frame_rate_and_uptime),
		cmocka_unit_test(a_moving_ghost_trails_tilts_and_is_startled),
		cmocka_unit_test(the_sheet_never_crumples_or_jumps_and_hangs_again),
		cmocka_unit_test(the_tail_follows_a_dive),
		cmocka_unit_test(each_finger_gets_a_ghost_up_to_the_limit),
		cmocka_unit_test(taps_lead_one_ghost_which_then_leaves),
		cmocka_unit_test(a_parked_mouse_or_a_stuck_finger_does_not_keep_it),
		cmocka_unit_test(it_keeps_clear_of_a_panel),
		cmocka_unit_test(a_flood_of_events_loses_no_landing),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
