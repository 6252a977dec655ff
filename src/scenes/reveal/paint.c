#include "scenes/reveal/paint.h"

#include <math.h>
#include <string.h>

#include <glib.h>

#include "scenes/grain.h"
#include "scenes/lanes.h"

enum { CELLS_ON_SHORT_SIDE = 180, CLOSEST = UINT16_MAX };

/* The grid points that lie on or inside these pixels' bounds. */
static struct rect points_in(const struct paint *paint, struct rect pixels)
{
	int cell = paint->cell;
	pixels = rect_intersect(pixels,
				(struct rect){0, 0, paint->columns * cell, paint->rows * cell});
	if (rect_empty(pixels))
		return (struct rect){0};
	int left = (pixels.x + cell - 1) / cell, top = (pixels.y + cell - 1) / cell;
	return (struct rect){left, top, (pixels.x + pixels.width - 1) / cell + 1 - left,
			     (pixels.y + pixels.height - 1) / cell + 1 - top};
}

static struct rect everywhere(const struct paint *paint)
{
	return (struct rect){0, 0, paint->columns * paint->cell, paint->rows * paint->cell};
}

/* Widens a run of columns at both ends to whole lanes, inside the grid. */
static struct rect in_lanes(const struct paint *paint, struct rect points)
{
	int width = in_whole_lanes(points.width);
	int left = CLAMP(points.x - (width - points.width) / 2, 0, paint->columns - width);
	return (struct rect){left, points.y, width, points.height};
}

static void resize(struct paint *paint, int width, int height)
{
	struct paint old = *paint;
	int cell = MAX(MIN(width, height) / CELLS_ON_SHORT_SIDE, 2);
	cell = MAX(cell, width / (MAX_GRID_COLUMNS - 2 * CELLS_A_TILE) + 1);
	*paint = (struct paint){.width = width,
				.height = height,
				.cell = cell,
				.grain_seconds = old.wanted_seconds,
				.wanted_seconds = old.wanted_seconds};
	mosaic_init(&paint->mosaic, width, height, cell);
	paint->columns = paint->mosaic.grid_columns;
	paint->rows = paint->mosaic.grid_rows;
	size_t points = (size_t)paint->columns * paint->rows;
	paint->closeness = g_new0(uint16_t, points);
	paint->level = g_new0(uint8_t, points);
	paint->grain = grain_create(paint->columns, paint->rows,
				    (struct point){(float)cell / width, (float)cell / height},
				    paint->grain_seconds);
	if (!old.closeness)
		return;

	float across = (float)cell / width * old.width / old.cell;
	float down = (float)cell / height * old.height / old.cell;
	for (int y = 0; y < paint->rows; y++) {
		long row = MIN(lroundf(y * down), old.rows - 1) * old.columns;
		for (int x = 0; x < paint->columns; x++)
			paint->closeness[y * paint->columns + x] =
				old.closeness[row + MIN(lroundf(x * across), old.columns - 1)];
	}
	paint_finish(&old);
}

void paint_configure(struct paint *paint, int width, int height, enum edge edge, bool lasting)
{
	bool in_use = paint->closeness, resized = width != paint->width || height != paint->height;
	if (resized)
		resize(paint, width, height);
	if (in_use && (resized || edge != paint->edge)) {
		memset(paint->level, 0, (size_t)paint->columns * paint->rows);
		damage_add(&paint->unsettled, everywhere(paint));
	}
	paint->edge = edge;
	paint->lasting = lasting;
	mosaic_set_look(&paint->mosaic, edge, paint->colors);
}

void paint_finish(struct paint *paint)
{
	g_free(paint->closeness);
	g_free(paint->level);
	grain_destroy(paint->grain);
	mosaic_finish(&paint->mosaic);
	*paint = (struct paint){0};
}

void paint_set_colors(struct paint *paint, const struct pixels_range *colors)
{
	paint->colors = colors;
	mosaic_set_look(&paint->mosaic, paint->edge, colors);
	damage_add(&paint->unsettled, everywhere(paint));
}

/* A stroke's own axes, in units of closeness from its middle. Along it they are halved, because
 * x + |x| is twice the part of x above 0. */
struct axes {
	struct point middle, along, aside; /* the last two give the rise for each pixel */
	float half_length;
	float lane_along[LANES], lane_aside[LANES]; /* from the first lane to each */
};

static struct axes axes_of(struct point from, struct point to, float radius, int cell)
{
	float length = point_distance(from, to), scale = CLOSEST / radius;
	struct point unit = {scale, 0};
	if (length > 1e-3f)
		unit = (struct point){(to.x - from.x) / length * scale,
				      (to.y - from.y) / length * scale};
	struct axes axes = {{(from.x + to.x) / 2, (from.y + to.y) / 2},
			    {unit.x / 2, unit.y / 2},
			    {-unit.y, unit.x},
			    length * scale / 4};
	for (int i = 0; i < LANES; i++) {
		axes.lane_along[i] = i * cell * axes.along.x;
		axes.lane_aside[i] = i * cell * axes.aside.x;
	}
	return axes;
}

static void stroke_lanes(uint16_t *restrict closeness, const struct axes *axes, struct point first)
{
	float x = first.x - axes->middle.x, y = first.y - axes->middle.y;
	float first_along = x * axes->along.x + y * axes->along.y;
	float first_aside = x * axes->aside.x + y * axes->aside.y;
#pragma GCC unroll 2
	for (int i = 0; i < LANES; i++) {
		float past_end = fabsf(first_along + axes->lane_along[i]) - axes->half_length;
		past_end += fabsf(past_end);
		float aside = first_aside + axes->lane_aside[i];
		int distance = (int)sqrtf(past_end * past_end + aside * aside);
		uint16_t near = CLOSEST - MIN(distance, CLOSEST);
		closeness[i] = MAX(closeness[i], near);
	}
}

/* At least the points of one row that a stroke reaches; `top` is its upper end. */
static struct rect stroke_slice(const struct paint *paint, struct point top, struct point way,
				float radius, int row)
{
	float down = row * paint->cell - top.y, beyond = MAX(MAX(-down, down - way.y), 0);
	float reach = sqrtf(MAX(radius * radius - beyond * beyond, 0));
	float a = way.x * (down - radius <= 0 ? 0 : MIN((down - radius) / way.y, 1));
	float b = way.x * (down + radius >= way.y ? 1 : MAX((down + radius) / way.y, 0));
	int first = (int)clampf((top.x + MIN(a, b) - reach) / paint->cell + 1, 0, paint->columns);
	int end = (int)clampf((top.x + MAX(a, b) + reach) / paint->cell + 1, 0, paint->columns);
	return (struct rect){first, row, end - first, 1};
}

struct rect paint_stroke(struct paint *paint, struct point from, struct point to, float radius)
{
	struct point top = from.y < to.y ? from : to, bottom = from.y < to.y ? to : from;
	struct point way = {bottom.x - top.x, bottom.y - top.y};
	struct box path = {fminf(from.x, to.x), top.y, fabsf(way.x), way.y};
	struct rect pixels = rect_around(box_grow(path, radius));
	struct rect points = points_in(paint, pixels);
	int cell = paint->cell;
	struct axes axes = axes_of(from, to, radius, cell);
	for (int row = points.y; row < points.y + points.height; row++) {
		uint16_t *line = paint->closeness + (size_t)row * paint->columns;
		struct rect run = in_lanes(paint, stroke_slice(paint, top, way, radius, row));
		for (int column = run.x; column < run.x + run.width; column += LANES)
			stroke_lanes(line + column, &axes,
				     (struct point){column * cell, row * cell});
	}
	damage_add(&paint->unsettled, pixels);
	return pixels;
}

void paint_erase(struct paint *paint, struct rect pixels)
{
	struct rect points = points_in(paint, pixels);
	for (int row = points.y; row < points.y + points.height; row++)
		memset(paint->closeness + (size_t)row * paint->columns + points.x, 0,
		       points.width * sizeof *paint->closeness);
	damage_add(&paint->unsettled, pixels);
}

void paint_clear(struct paint *paint)
{
	paint_erase(paint, everywhere(paint));
	memset(paint->level, 0, (size_t)paint->columns * paint->rows);
}

/* Returns the most that any of them had. */
static uint16_t dry_lanes(uint16_t *restrict closeness, uint16_t loss)
{
	uint16_t most = 0;
	for (int i = 0; i < LANES; i++) {
		most = MAX(most, closeness[i]);
		closeness[i] = MAX(closeness[i], loss) - loss;
	}
	return most;
}

bool paint_dry(struct paint *paint, float amount)
{
	uint16_t loss = (uint16_t)ceilf(fminf(amount, 1) * CLOSEST), wettest = 0;
	struct rect wet = {0};
	for (int row = 0, cell = paint->cell; row < paint->rows; row++) {
		uint16_t *line = paint->closeness + (size_t)row * paint->columns;
		int first = paint->columns, end = 0;
		for (int column = 0; column < paint->columns; column += LANES) {
			uint16_t most = dry_lanes(line + column, loss);
			if (!most)
				continue;
			wettest = MAX(wettest, most);
			first = MIN(first, column);
			end = column + LANES;
		}
		wet = rect_union(
			wet, (struct rect){first * cell, row * cell, (end - first) * cell, cell});
	}
	damage_add(&paint->unsettled, wet);
	return wettest > loss;
}

void paint_drift(struct paint *paint, double next_seconds)
{
	paint->wanted_seconds = next_seconds;
}

/* With light running from 0 at the brush's radius to 1 at the rim of its core, the level is
 *     ROUGH_THRESHOLD x light x uptake / (0.5 - 0.7 x max(light - 0.3, 0))
 * where uptake is 4 x grain - 0.4. Its floor keeps the very centre solid on the most unwilling
 * paper. The constants are those, in units of closeness and of grain. */
#define FULL_LIGHT (CLOSEST * 0.216 / (0.216 + 0.0135))
static const uint16_t GLOW_STARTS = 0.3 * FULL_LIGHT, GLOW_ENDS = (0.71 - 1e-3) / 0.7 * FULL_LIGHT;
static const uint16_t NOTHING_NEEDED = 0.71 / 0.7 * FULL_LIGHT;
static const uint16_t NO_UPTAKE = 0.4 / 4 * UINT16_MAX, LEAST_GRAIN = 0.41 / 4 * UINT16_MAX;
static const float ROUGH_SCALE = ROUGH_THRESHOLD / 0.7 * 4 / UINT16_MAX;

/* `kept` masks the level that was there before. */
static void rough_lanes(uint8_t *restrict levels, const uint16_t *restrict closeness,
			const uint16_t *restrict grain, uint8_t kept)
{
	for (int i = 0; i < LANES; i++) {
		uint16_t glow = MAX(closeness[i], GLOW_STARTS);
		uint16_t needed = NOTHING_NEEDED - MIN(glow, GLOW_ENDS);
		uint16_t uptake = MAX(grain[i], LEAST_GRAIN) - NO_UPTAKE;
		int exact = (int)((float)closeness[i] * uptake / needed * ROUGH_SCALE + 0.5f);
		uint8_t level = MIN(exact, 255), before = levels[i] & kept;
		levels[i] = MAX(level, before);
	}
}

static void soft_lanes(uint8_t *restrict levels, const uint16_t *restrict closeness, uint8_t kept)
{
	const uint16_t solid = 0.8 * CLOSEST;
	for (int i = 0; i < LANES; i++) {
		uint16_t within = MIN(closeness[i], solid);
		float share = within * (1.0f / solid);
		float half_over = share * share * (3 * 255 - 2 * 255 * share) + 0.5f;
		uint8_t level = (int)half_over, before = levels[i] & kept;
		levels[i] = MAX(level, before);
	}
}

static bool all_solid(const uint8_t levels[LANES])
{
	uint64_t halves[2];
	G_STATIC_ASSERT(sizeof halves == LANES);
	memcpy(halves, levels, sizeof halves);
	return (halves[0] & halves[1]) == UINT64_MAX;
}

static void work_out_levels(struct paint *paint, struct rect points)
{
	const uint16_t *closeness = paint->closeness, *grain = grain_values(paint->grain);
	uint8_t *levels = paint->level, kept = paint->lasting ? 255 : 0;
	bool rough = paint->edge == EDGE_ROUGH;
	for (int row = points.y; row < points.y + points.height; row++) {
		size_t start = (size_t)row * paint->columns + points.x;
		for (size_t at = start; at < start + points.width; at += LANES) {
			if (kept && all_solid(levels + at))
				continue;
			if (rough)
				rough_lanes(levels + at, closeness + at, grain + at, kept);
			else
				soft_lanes(levels + at, closeness + at, kept);
		}
	}
}

void paint_settle(struct paint *paint, struct damage *damage)
{
	const struct damage *work = &paint->unsettled;
	if (!work->count)
		return;
	if (paint->grain_seconds != paint->wanted_seconds) {
		paint->grain_seconds = paint->wanted_seconds;
		grain_ask(paint->grain, paint->grain_seconds);
	} else {
		grain_work_ahead(paint->grain);
	}
	struct rect boxes[DAMAGE_MAX_RECTS];
	for (int i = 0; i < work->count; i++) {
		boxes[i] = in_lanes(paint, points_in(paint, work->rects[i]));
		work_out_levels(paint, boxes[i]);
		paint->changed_points = rect_union(paint->changed_points, boxes[i]);
	}
	mosaic_review(&paint->mosaic, paint->level, boxes, work->count, damage);
	paint->unsettled.count = 0;
}
