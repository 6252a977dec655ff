/* Ten painters at one 1080p sheet for an hour, with all that a frame does for them short of GL.
 * They do the same in every minute, and a line gives that minute's CPU for a frame, in ms: the mean
 * and the 99th percentile; and then the process's peak memory, in MiB. */
#include <math.h>
#include <stdio.h>
#include <sys/resource.h>

#include <glib.h>

#include "base/clock.h"
#include "scenes/draw/brush.h"

enum { WIDTH = 1920, HEIGHT = 1080, MINUTE = 60 * 60 };

struct child {
	struct brush brush;
	struct point middle;
	float reach, pace;
	int frames_left;
};

static void play(struct child *child, int pen, struct sheet *sheet, GRand *dice, int64_t now)
{
	static const float sizes[] = {6, 16, 34};
	bool lands = child->frames_left-- == 0;
	if (lands) {
		brush_lift(&child->brush, now);
		if (g_rand_int_range(dice, 0, 8) == 0)
			sheet_undo(sheet);
		child->middle = (struct point){g_rand_int_range(dice, 0, WIDTH),
					       g_rand_int_range(dice, 0, HEIGHT)};
		child->reach = g_rand_int_range(dice, 20, 200);
		child->pace = (float)g_rand_double_range(dice, 0.02, 0.1);
		child->frames_left = g_rand_int_range(dice, 5, 240);
	}
	float turn = child->pace * child->frames_left;
	struct point at = {child->middle.x + child->reach * sinf(turn),
			   child->middle.y + child->reach * cosf(1.3f * turn)};
	if (lands) {
		uint32_t bits = g_rand_int(dice);
		struct pigment color = {{bits >> 8, bits >> 16, bits >> 24, 255}};
		brush_land(&child->brush, sheet, pen, bits % 10 ? color : (struct pigment){0},
			   sizes[bits % 3], at, now);
	}
	brush_move(&child->brush, at, now);
	brush_update(&child->brush, now);
}

static int ascending(const void *a, const void *b)
{
	return (*(const double *)a > *(const double *)b) -
	       (*(const double *)a < *(const double *)b);
}

static void play_a_minute(struct sheet *sheet, int64_t start)
{
	g_autoptr(GRand) dice = g_rand_new_with_seed(1);
	struct child children[MAX_FINGERS] = {0};
	double costs[MINUTE], sum = 0;
	for (int frame = 0; frame < MINUTE; frame++) {
		int64_t before = clock_read(CLOCK_THREAD_CPUTIME_ID);
		for (int pen = 0; pen < MAX_FINGERS; pen++)
			play(&children[pen], pen, sheet, dice, start + frame * SECOND / 60);
		sheet_mend(sheet);
		struct sheet_changes changes = sheet_changes(sheet);
		uint8_t rgba[4 * SQUARE_PIXELS];
		for (int i = 0; i < changes.count; i++)
			sheet_read(sheet, changes.squares[i], rgba);
		sheet_forget_changes(sheet);
		costs[frame] = (double)(clock_read(CLOCK_THREAD_CPUTIME_ID) - before) / MILLISECOND;
		sum += costs[frame];
	}
	for (int pen = 0; pen < MAX_FINGERS; pen++)
		brush_lift(&children[pen].brush, start + 60 * SECOND);
	qsort(costs, MINUTE, sizeof *costs, ascending);
	struct rusage usage;
	getrusage(RUSAGE_SELF, &usage);
	printf("%f %f %f\n", sum / MINUTE, costs[MINUTE * 99 / 100], usage.ru_maxrss / 1024.0);
}

int main(void)
{
	struct sheet *sheet = sheet_create(WIDTH, HEIGHT);
	for (int64_t minute = 0; minute < 60; minute++)
		play_a_minute(sheet, minute * 60 * SECOND);
	sheet_destroy(sheet);
}
