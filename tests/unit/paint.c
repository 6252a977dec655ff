/* The reveal's grid, which works in whole lanes, against its formulas taken a point at a time. */
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "scenes/grain.h"
#include "scenes/reveal/paint.h"

static const struct {
	int width, height;
} sizes[] = {{1, 1}, {7, 3}, {120, 33}, {129, 257}, {641, 359}, {5000, 9}, {1920, 1080}};

struct stroke {
	struct point from, to;
	float radius;
};

static void configure(struct paint *paint, int width, int height, enum edge_kind kind, float radius,
		      bool lasting)
{
	paint_configure(paint, width, height, (struct edge_spec){kind, radius, 0.8f}, lasting);
}

/* Each with a reach of its own, on the grid that is there. */
static void lay(struct paint *paint, struct stroke stroke)
{
	paint->edge.reach = stroke.radius;
	if (point_distance(stroke.from, stroke.to) > 0)
		paint_stroke(paint, stroke.from, stroke.to);
	else
		paint_spot(paint, stroke.from);
}

/* Dots and level, upright and slanting lines, some of which leave the screen. */
static struct stroke any_stroke(GRand *random, const struct paint *paint, int kind)
{
	struct point ends[2];
	for (int i = 0; i < 2; i++)
		ends[i] = (struct point){paint->width * g_rand_double_range(random, -0.2, 1.2),
					 paint->height * g_rand_double_range(random, -0.2, 1.2)};
	return (struct stroke){ends[0],
			       {ends[kind % 2].x, ends[kind / 2 % 2].y},
			       paint->height * g_rand_double_range(random, 0.01, 0.6)};
}

static double closeness_to(struct stroke stroke, double x, double y)
{
	double across = stroke.to.x - stroke.from.x, down = stroke.to.y - stroke.from.y;
	x -= stroke.from.x;
	y -= stroke.from.y;
	double along = (x * across + y * down) / fmax(across * across + down * down, 1e-12);
	along = CLAMP(along, 0, 1);
	return fmax(1 - hypot(x - along * across, y - along * down) / stroke.radius, 0);
}

static double level_for(enum edge_kind edge, double closeness, double grain)
{
	if (edge == EDGE_SOFT) {
		double share = fmin(closeness / 0.8, 1);
		return 255 * share * share * (3 - 2 * share);
	}
	double light = closeness * (0.0135 + 0.216) / 0.216, uptake = fmax(4 * grain - 0.4, 0.01);
	double need = fmax(0.5 - 0.7 * fmax(light - 0.3, 0), 0);
	return fmin(420 * light * uptake / (2 * need + light * uptake) - 0.5, 255);
}

static void strokes_are_the_distance_to_their_paths(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(1);
	for (size_t round = 0; round < 4 * G_N_ELEMENTS(sizes); round++) {
		struct paint paint = {0};
		configure(&paint, sizes[round / 4].width, sizes[round / 4].height, EDGE_ROUGH, 250,
			  true);
		struct stroke a = any_stroke(random, &paint, (int)round);
		struct stroke b = any_stroke(random, &paint, 3);
		lay(&paint, a);
		lay(&paint, b);
		for (int i = 0; i < paint.columns * paint.rows; i++) {
			int x = i % paint.columns * paint.cell, y = i / paint.columns * paint.cell;
			double expected = fmax(closeness_to(a, x, y), closeness_to(b, x, y));
			assert_true(fabs(paint.closeness[i] / 65535.0 - expected) < 2e-4);
		}
		paint_finish(&paint);
	}
}

static void a_spot_is_erased_without_a_trace(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(2);
	struct paint paint = {0};
	for (int round = 0; round < 300; round++) {
		configure(&paint, 333, 211, round < 150 ? EDGE_ROUGH : EDGE_CRISP, 50, false);
		struct stroke spot = any_stroke(random, &paint, 0);
		if (round % 2)
			spot.from = (struct point){roundf(spot.from.x), roundf(spot.from.y)};
		paint.edge.reach = ceilf(spot.radius);
		paint_erase(&paint, paint_spot(&paint, spot.from));
	}
	for (int i = 0; i < paint.columns * paint.rows; i++)
		assert_true(paint.closeness[i] <= 1);
	paint_finish(&paint);
}

static void every_closeness_has_its_level(void **state G_GNUC_UNUSED)
{
	for (enum edge_kind edge = EDGE_ROUGH; edge <= EDGE_SOFT; edge++) {
		struct paint paint = {0};
		configure(&paint, 701, 399, edge, 90, false);
		int points = paint.columns * paint.rows;
		assert_true(points > UINT16_MAX);
		for (int i = 0; i < points; i++)
			paint.closeness[i] = (uint16_t)(i * 40503u);
		paint_set_colors(&paint, NULL);
		paint_settle(&paint, &(struct damage){0});
		for (int i = 0; i < points; i++)
			assert_true(fabs(paint.level[i] -
					 level_for(edge, paint.closeness[i] / 65535.0,
						   grain_values(paint.grain)[i] / 65535.0)) < 1);
		paint_finish(&paint);
	}
}

static void drying_takes_the_same_from_every_point(void **state G_GNUC_UNUSED)
{
	struct paint paint = {0};
	configure(&paint, 301, 77, EDGE_SOFT, 30, false);
	paint_stroke(&paint, (struct point){290, 20}, (struct point){90, 70});
	size_t points = (size_t)paint.columns * paint.rows;
	for (int step = 1; step <= 4; step++) {
		g_autofree uint16_t *before = g_memdup2(paint.closeness, points * sizeof *before);
		assert_int_equal(paint_dry(&paint, 0.25f), step < 4);
		paint_settle(&paint, &(struct damage){0});
		for (size_t i = 0; i < points; i++) {
			assert_int_equal(paint.closeness[i], MAX(before[i] - 16384, 0));
			assert_true(fabs(paint.level[i] -
					 level_for(EDGE_SOFT, paint.closeness[i] / 65535.0, 0)) <
				    1);
		}
	}
	paint_finish(&paint);
}

/* The panel's slider, down to a brush that has a finer grid and back. */
static void a_new_radius_leaves_a_crisp_edge_where_it_was(void **state G_GNUC_UNUSED)
{
	struct paint paint = {0};
	configure(&paint, 1280, 720, EDGE_CRISP, 100, true);
	paint_stroke(&paint, (struct point){0, 300}, (struct point){1280, 300});
	for (int step = 0; step < 3; step++) {
		configure(&paint, 1280, 720, EDGE_CRISP, (float[]){60, 10, 300}[step], true);
		paint_settle(&paint, &(struct damage){0});
		assert_int_equal(paint.cell, step == 1 ? 2 : 4);
		assert_in_range(paint.level[400 / paint.cell * paint.columns + 99], 126, 129);
	}
	paint_finish(&paint);
}

static void grain_is_the_same_however_its_work_is_shared(void **state G_GNUC_UNUSED)
{
	enum { COLUMNS = 48, ROWS = 31, BYTES = 2 * COLUMNS * ROWS };
	const struct point step = {1.0f / 41, 1.0f / 29};
	struct grain *grain = grain_create(COLUMNS, ROWS, step, 0);
	for (int shares = 0; shares < 6; shares++) {
		g_autofree void *before = g_memdup2(grain_values(grain), BYTES);
		for (int i = 0; i < shares; i++)
			grain_work_ahead(grain);
		assert_memory_equal(grain_values(grain), before, BYTES);
		grain_ask(grain, 7.0 * (shares + 1));
		struct grain *at_once = grain_create(COLUMNS, ROWS, step, 7.0 * shares);
		assert_memory_equal(grain_values(grain), grain_values(at_once), BYTES);
		if (shares)
			assert_memory_not_equal(grain_values(grain), before, BYTES);
		grain_destroy(at_once);
	}
	grain_destroy(grain);
}

static bool is_damaged(const struct damage *damage, struct rect pixels)
{
	for (int i = 0; i < damage->count; i++)
		if (rect_holds(damage->rects[i], pixels))
			return true;
	return false;
}

/* With a soft edge, where a tile's kind goes by its levels alone. Returns whether it changed. */
static bool check_tile(const struct paint *paint, int index, const uint8_t *levels_before,
		       const struct damage *damage)
{
	const struct mosaic *mosaic = &paint->mosaic;
	int x = index % mosaic->columns, y = index / mosaic->columns, side = mosaic->side;
	int bare = 0, painted = 0, moved = 0;
	for (int i = 0; i < 25; i++) {
		int at = (y * 4 + i / 5) * paint->columns + x * 4 + i % 5;
		bare += paint->level[at] == 0;
		painted += paint->level[at] == 255;
		moved += paint->level[at] != levels_before[at];
	}
	const struct tile *tile = &mosaic->tiles[index];
	assert_int_equal(tile->kind, bare == 25      ? TILE_BARE
				     : painted == 25 ? TILE_PAINTED
						     : TILE_EDGE);
	if (moved)
		assert_true(is_damaged(damage, (struct rect){x * side, y * side, side, side}));
	assert_int_equal(damage->count && tile->changed >= damage->stale.since, moved > 0);
	return moved;
}

static void exactly_the_tiles_that_change_are_stale(void **state G_GNUC_UNUSED)
{
	g_autoptr(GRand) random = g_rand_new_with_seed(3);
	int changed = 0;
	for (size_t size = 0; size < G_N_ELEMENTS(sizes); size++) {
		struct paint paint = {0};
		configure(&paint, sizes[size].width, sizes[size].height, EDGE_SOFT,
			  size % 3 ? 250 : 40, size % 2);
		size_t bytes = sizeof *paint.colors * paint.mosaic.columns * paint.mosaic.rows;
		g_autofree void *white = memset(g_malloc(bytes), 255, bytes);
		paint_set_colors(&paint, white);
		for (int round = 0; round < 8; round++) {
			g_autofree uint8_t *before =
				g_memdup2(paint.level, (size_t)paint.columns * paint.rows);
			for (int i = 0; i <= round % 3; i++)
				lay(&paint, any_stroke(random, &paint, round + i));
			if (round % 4 == 3)
				paint_dry(&paint, 0.3f);
			struct damage damage = {0};
			paint_settle(&paint, &damage);
			for (int i = 0; i < paint.mosaic.columns * paint.mosaic.rows; i++)
				changed += check_tile(&paint, i, before, &damage);
		}
		paint_finish(&paint);
	}
	assert_true(changed > 1000);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(strokes_are_the_distance_to_their_paths),
		cmocka_unit_test(a_spot_is_erased_without_a_trace),
		cmocka_unit_test(every_closeness_has_its_level),
		cmocka_unit_test(drying_takes_the_same_from_every_point),
		cmocka_unit_test(a_new_radius_leaves_a_crisp_edge_where_it_was),
		cmocka_unit_test(grain_is_the_same_however_its_work_is_shared),
		cmocka_unit_test(exactly_the_tiles_that_change_are_stale),
	};
	return cmocka_run_group_tests(tests, NULL, NULL);
}
