#include "scenes/reveal/paint.h"

#include <math.h>
#include <string.h>

#include <glib.h>

#include "scenes/grain.h"
#include "scenes/lanes.h"

/* A brush of fewer cells than this in its radius gets a grid twice as fine. */
enum { CELLS_ON_SHORT_SIDE = 180, FEWEST_CELLS = 9 };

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

static int cell_for(int width, int height, int fineness)
{
	int cell = MAX(MIN(width, height) / CELLS_ON_SHORT_SIDE, 2);
	cell = MAX((cell + fineness - 1) / fineness, 2);
	return MAX(cell, width / (MAX_GRID_COLUMNS - 2 * CELLS_A_TILE) + 1);
}

static uint16_t closeness_between(const struct paint *paint, float x, float y)
{
	int left = MIN((int)x, paint->columns - 2), top = MIN((int)y, paint->rows - 2);
	const uint16_t *above = paint->closeness + (size_t)top * paint->columns + left;
	const uint16_t *below = above + paint->columns;
	float across = MIN(x - left, 1);
	return (uint16_t)mixf(mixf(above[0], above[1], across), mixf(below[0], below[1], across),
			      MIN(y - top, 1));
}

static void lay_grid(struct paint *paint, int width, int height, int cell)
{
	struct paint old = *paint;
	*paint = (struct paint){.width = width,
				.height = height,
				.cell = cell,
				.grain_seconds = old.wanted_seconds,
				.wanted_seconds = old.wanted_seconds};
	if (width == old.width && height == old.height)
		paint->colors = old.colors;
	mosaic_init(&paint->mosaic, width, height, cell);
	paint->mosaic.version = old.mosaic.version;
	paint->columns = paint->mosaic.grid_columns;
	paint->rows = paint->mosaic.grid_rows;
	size_t points = (size_t)paint->columns * paint->rows;
	paint->closeness = g_new0(uint16_t, points);
	paint->set = g_new0(uint16_t, points);
	paint->level = g_new0(uint8_t, points);
	paint->grain = grain_create(paint->columns, paint->rows,
				    (struct point){(float)cell / width, (float)cell / height},
				    paint->grain_seconds);
	if (!old.closeness)
		return;

	float across = (float)cell / width * old.width / old.cell;
	float down = (float)cell / height * old.height / old.cell;
	for (int y = 0; y < paint->rows; y++)
		for (int x = 0; x < paint->columns; x++)
			paint->closeness[y * paint->columns + x] =
				closeness_between(&old, x * across, y * down);
	paint_finish(&old);
}

static void move_lanes(uint16_t *restrict to, uint16_t *restrict from)
{
	for (int i = 0; i < LANES; i++) {
		to[i] = MAX(to[i], from[i]);
		from[i] = 0;
	}
}

static void move_closeness(const struct paint *paint, uint16_t *to, uint16_t *from,
			   struct rect points)
{
	points = in_lanes(paint, points);
	for (int row = points.y; row < points.y + points.height; row++) {
		size_t first = (size_t)row * paint->columns + points.x;
		for (size_t at = first; at < first + points.width; at += LANES)
			move_lanes(to + at, from + at);
	}
}

static void scale_closeness(struct paint *paint, float factor)
{
	for (int i = 0; i < paint->columns * paint->rows; i++)
		paint->closeness[i] = MIN((int)(paint->closeness[i] * factor + 0.5f), CLOSEST);
}

void paint_configure(struct paint *paint, int width, int height, struct edge_spec spec,
		     bool lasting)
{
	int usual = cell_for(width, height, 1);
	int cell = spec.radius < FEWEST_CELLS * usual ? cell_for(width, height, 2) : usual;
	struct edge old = paint->edge, edge = edge_for(spec, usual, cell);
	bool in_use = paint->closeness;
	bool new_grid = width != paint->width || height != paint->height || cell != paint->cell;
	bool new_levels = new_grid || edge.kind != old.kind || edge.scale != old.scale;
	if (in_use && new_levels)
		move_closeness(paint, paint->closeness, paint->set,
			       (struct rect){0, 0, paint->columns, paint->rows});
	if (new_grid)
		lay_grid(paint, width, height, cell);
	paint->fine = cell < usual;
	paint->color_block = usual * CELLS_A_TILE;
	paint->edge = edge;
	paint->lasting = lasting;

	/* A crisp edge lies a set number of pixels inside its reach, and old paint's must stay. */
	if (new_levels && edge.kind == EDGE_CRISP && old.kind == EDGE_CRISP)
		scale_closeness(paint, old.scale / edge.scale);
	if (new_levels)
		memset(paint->level, 0, (size_t)paint->columns * paint->rows);
	if (!new_levels && edge.reach == old.reach && edge.rim == old.rim)
		return;
	mosaic_set_look(&paint->mosaic, &paint->edge, paint->colors, paint->color_block);
	if (in_use)
		damage_add(&paint->unsettled, everywhere(paint));
}

void paint_finish(struct paint *paint)
{
	g_free(paint->closeness);
	g_free(paint->set);
	g_free(paint->level);
	grain_destroy(paint->grain);
	mosaic_finish(&paint->mosaic);
	*paint = (struct paint){0};
}

void paint_set_colors(struct paint *paint, const struct pixels_range *colors)
{
	paint->colors = colors;
	mosaic_set_look(&paint->mosaic, &paint->edge, colors, paint->color_block);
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

static inline uint16_t closeness_of(float along, float aside)
{
	int distance = (int)sqrtf(along * along + aside * aside);
	return CLOSEST - MIN(distance, CLOSEST);
}

static void stroke_lanes(uint16_t *restrict closeness, const struct axes *axes, struct point first)
{
	float x = first.x - axes->middle.x, y = first.y - axes->middle.y;
	float first_along = x * axes->along.x + y * axes->along.y;
	float first_aside = x * axes->aside.x + y * axes->aside.y;
#pragma GCC unroll 2
	for (int i = 0; i < LANES; i++) {
		float past_end = fabsf(first_along + axes->lane_along[i]) - axes->half_length;
		uint16_t near =
			closeness_of(past_end + fabsf(past_end), first_aside + axes->lane_aside[i]);
		closeness[i] = MAX(closeness[i], near);
	}
}

/* `first` and the lanes' `steps` from it are in units of closeness from the spot's centre. */
static void spot_lanes(uint16_t *restrict closeness, struct point first,
		       const float *restrict steps)
{
#pragma GCC unroll 2
	for (int i = 0; i < LANES; i++) {
		uint16_t near = closeness_of(first.x + steps[i], first.y);
		closeness[i] = MAX(closeness[i], near);
	}
}

/* Adding squares rounds the notch between two spots, and leaves one that is alone as it is. */
static void melt_lanes(uint16_t *restrict closeness, struct point first,
		       const float *restrict steps)
{
	for (int i = 0; i < LANES; i++)
		closeness[i] = CLOSEST - closeness_of(closeness[i],
						      closeness_of(first.x + steps[i], first.y));
}

/* At least the points of one row that a stroke reaches; `top` is its upper end. */
static inline struct rect stroke_slice(const struct paint *paint, struct point top,
				       struct point way, float radius, int row)
{
	float down = row * paint->cell - top.y, beyond = MAX(MAX(-down, down - way.y), 0);
	float reach = sqrtf(MAX(radius * radius - beyond * beyond, 0));
	float a = way.x * (down - radius <= 0 ? 0 : MIN((down - radius) / way.y, 1));
	float b = way.x * (down + radius >= way.y ? 1 : MAX((down + radius) / way.y, 0));
	int first = (int)clampf((top.x + MIN(a, b) - reach) / paint->cell + 1, 0, paint->columns);
	int end = (int)clampf((top.x + MAX(a, b) + reach) / paint->cell + 1, 0, paint->columns);
	return (struct rect){first, row, end - first, 1};
}

void paint_stroke(struct paint *paint, struct point from, struct point to)
{
	float reach = paint->edge.reach;
	struct point top = from.y < to.y ? from : to, bottom = from.y < to.y ? to : from;
	struct point way = {bottom.x - top.x, bottom.y - top.y};
	struct box path = {fminf(from.x, to.x), top.y, fabsf(way.x), way.y};
	struct rect pixels = rect_around(box_grow(path, reach));
	struct rect points = points_in(paint, pixels);
	int cell = paint->cell;
	struct axes axes = axes_of(from, to, reach, cell);
	for (int row = points.y; row < points.y + points.height; row++) {
		uint16_t *line = paint->closeness + (size_t)row * paint->columns;
		struct rect run = in_lanes(paint, stroke_slice(paint, top, way, reach, row));
		for (int column = run.x; column < run.x + run.width; column += LANES)
			stroke_lanes(line + column, &axes,
				     (struct point){column * cell, row * cell});
	}
	damage_add(&paint->unsettled, pixels);
}

struct rect paint_spot(struct paint *paint, struct point at)
{
	float reach = paint->edge.reach, scale = CLOSEST / reach, steps[LANES];
	struct rect pixels = rect_around(box_grow((struct box){at.x, at.y}, reach));
	struct rect points = points_in(paint, pixels);
	int cell = paint->cell;
	for (int i = 0; i < LANES; i++)
		steps[i] = i * cell * scale;
	for (int row = points.y; row < points.y + points.height; row++) {
		uint16_t *line = paint->closeness + (size_t)row * paint->columns;
		struct rect run =
			in_lanes(paint, stroke_slice(paint, at, (struct point){0}, reach, row));
		for (int column = run.x; column < run.x + run.width; column += LANES) {
			struct point first = {(column * cell - at.x) * scale,
					      (row * cell - at.y) * scale};
			if (paint->edge.kind == EDGE_CRISP)
				melt_lanes(line + column, first, steps);
			else
				spot_lanes(line + column, first, steps);
		}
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
	memset(paint->set, 0, (size_t)paint->columns * paint->rows * sizeof *paint->set);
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
	float unseen = paint->edge.unseen * CLOSEST;
	uint16_t loss = (uint16_t)ceilf(fminf(amount, 1) * (CLOSEST - unseen)), wettest = 0;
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
	bool shows = wettest > loss + unseen;
	if (!shows)
		paint_erase(paint, wet);
	return shows;
}

void paint_drift(struct paint *paint, double next_seconds)
{
	paint->wanted_seconds = next_seconds;
}

void paint_settle(struct paint *paint, struct damage *damage)
{
	const struct damage *work = &paint->unsettled;
	if (!work->count)
		return;
	bool drifts = paint->grain_seconds != paint->wanted_seconds;
	if (drifts) {
		paint->grain_seconds = paint->wanted_seconds;
		grain_ask(paint->grain, paint->grain_seconds);
	} else {
		grain_work_ahead(paint->grain);
	}
	struct rect boxes[DAMAGE_MAX_RECTS];
	for (int i = 0; i < work->count; i++) {
		boxes[i] = in_lanes(paint, points_in(paint, work->rects[i]));
		edge_levels(&paint->edge, paint->level, paint->closeness,
			    grain_values(paint->grain), paint->columns, boxes[i], paint->lasting);
		paint->changed_points = rect_union(paint->changed_points, boxes[i]);
	}
	paint->unset = rect_union(paint->unset, paint->changed_points);
	if (drifts && paint->lasting) {
		move_closeness(paint, paint->set, paint->closeness, paint->unset);
		paint->unset = (struct rect){0};
	}
	mosaic_review(&paint->mosaic, paint->level, boxes, work->count, damage);
	paint->unsettled.count = 0;
}
