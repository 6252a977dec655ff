/* A sheet that has run out of room, which would take a player minutes to reach. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "base/clock.h"
#include "scenes/draw/sheet.h"

/* A dot of a few pixels in a square, in a colour and a place that go by its number. */
static void dot(struct sheet *sheet, int pen, int square, int number)
{
	struct rect place = sheet_place(sheet, square);
	struct point at = {place.x + 4 + number % 24, place.y + 4 + number / 24 % 24};
	sheet_lay(sheet, pen, &(struct dash){at, at, 2, 2}, number * SECOND);
}

/* Each stroke marks so many squares, from a first that moves on. */
static struct sheet *paint(int side, int strokes, int squares)
{
	struct sheet *sheet = sheet_create(side * SQUARE, side * SQUARE);
	for (int number = 0; number < strokes; number++) {
		sheet_begin(sheet, 0, (struct pigment){{number * 37, number * 91, number, 255}});
		for (int i = 0; i < squares; i++)
			dot(sheet, 0, (number * 7 + i) % (side * side), number);
		sheet_end(sheet, 0);
	}
	return sheet;
}

static void assert_same(struct sheet *sheet, struct sheet *wanted)
{
	struct image ours = sheet_flatten(sheet), theirs = sheet_flatten(wanted);
	assert_memory_equal(ours.rgba, theirs.rgba, 4 * (size_t)ours.width * ours.height);
	g_free(ours.rgba);
	g_free(theirs.rgba);
	sheet_destroy(sheet);
	sheet_destroy(wanted);
}

static void undo_goes_back_exactly_until_the_paint_has_dried(void **state G_GNUC_UNUSED)
{
	/* The limits: washes on one square, strokes, and washes in all. */
	static const struct {
		int side, strokes, squares, undoable;
	} cases[] = {{1, 80, 1, 64}, {8, 270, 1, 256}, {8, 54, 40, 2048 / 40}};
	for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
		int side = cases[i].side, strokes = cases[i].strokes, squares = cases[i].squares;
		struct sheet *sheet = paint(side, strokes, squares);
		assert_int_equal(sheet_undoable(sheet), cases[i].undoable);
		for (int undone = 0; undone < strokes; undone++)
			sheet_undo(sheet);
		assert_same(sheet, paint(side, strokes - cases[i].undoable, squares));
	}
}

static void a_stroke_that_dries_under_its_finger_is_never_half_undone(void **state G_GNUC_UNUSED)
{
	struct sheet *sheet = sheet_create(2 * SQUARE, SQUARE);
	struct pigment ink = {{0, 0, 0, 255}};
	sheet_begin(sheet, 1, ink);
	dot(sheet, 1, 0, 0);
	for (int number = 1; number <= 64; number++) {
		sheet_begin(sheet, 0, ink);
		dot(sheet, 0, 0, number);
		sheet_end(sheet, 0);
	}
	dot(sheet, 1, 1, 65);
	sheet_end(sheet, 1);
	assert_int_equal(sheet_undoable(sheet), 0);
	sheet_destroy(sheet);
}

static void a_great_undo_is_shared_among_frames(void **state G_GNUC_UNUSED)
{
	struct sheet *sheet = paint(12, 1, 144);
	sheet_forget_changes(sheet);
	sheet_undo(sheet);
	int mended = 0;
	for (bool more = true; more; sheet_forget_changes(sheet)) {
		more = sheet_mend(sheet);
		assert_in_range(sheet_changes(sheet).count, 1, 60);
		mended += sheet_changes(sheet).count;
	}
	assert_int_equal(mended, 144);
	assert_same(sheet, paint(12, 0, 0));
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(undo_goes_back_exactly_until_the_paint_has_dried),
		cmocka_unit_test(a_stroke_that_dries_under_its_finger_is_never_half_undone),
		cmocka_unit_test(a_great_undo_is_shared_among_frames),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
