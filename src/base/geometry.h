/* Origin top left, y down. A rect is whole pixels; a box is anything finer. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <sys/param.h>

struct point {
	float x, y;
};

struct rect {
	int x, y, width, height;
};

struct box {
	float x, y, width, height;
};

#define BOX_UNIT ((struct box){0, 0, 1, 1})

enum fit { FIT_COVER, FIT_CONTAIN, FIT_AUTO };

/* Inline, as a frame of a page asks these of every piece. */
static inline bool rect_empty(struct rect rect)
{
	return rect.width <= 0 || rect.height <= 0;
}

static inline struct rect rect_intersect(struct rect a, struct rect b)
{
	int x = MAX(a.x, b.x), y = MAX(a.y, b.y);
	struct rect both = {x, y, MIN(a.x + a.width, b.x + b.width) - x,
			    MIN(a.y + a.height, b.y + b.height) - y};
	return rect_empty(both) ? (struct rect){0} : both;
}

int64_t rect_area(struct rect rect);
bool rect_equal(struct rect a, struct rect b);
bool rect_holds(struct rect outer, struct rect inner);
/* An empty rect adds nothing. */
struct rect rect_union(struct rect a, struct rect b);
struct rect rect_grow(struct rect rect, int margin);
/* The smallest rect that holds it, in pixels that are `factor` times as large. */
struct rect rect_shrunk(struct rect rect, int factor);
/* The smallest rect that holds the box. */
struct rect rect_around(struct box box);
/* With each edge at the nearest whole pixel. */
struct rect rect_nearest(struct box box);

struct box box_of(struct rect rect);
struct box box_grow(struct box box, float margin);
bool box_holds(struct box box, struct point point);
struct box box_mix(struct box from, struct box to, float amount);
/* The part of `whole` that these fractions of it name. */
struct box box_part(struct box whole, struct box fractions);
/* The reverse: the fractions of `whole` that `part` takes up. */
struct box box_within(struct box whole, struct box part);
/* Never FIT_AUTO: that covers, unless more than a sixth of the content would be lost. */
enum fit fit_choose(float width, float height, struct box frame, enum fit fit);
/* Where content of this size lies, centred on `frame`. With FIT_COVER it overhangs. */
struct box box_fit(float width, float height, struct box frame, enum fit fit);

/* Turns a point of the unit square clockwise about its centre. Any integer count will do. */
struct point point_turn(struct point point, int quarter_turns);
float point_distance(struct point a, struct point b);

static inline bool rect_meets(struct rect a, struct rect b)
{
	return a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height &&
	       b.y < a.y + a.height;
}

static inline struct rect rect_moved(struct rect rect, int across, int down)
{
	return (struct rect){rect.x + across, rect.y + down, rect.width, rect.height};
}

static inline bool box_equal(struct box a, struct box b)
{
	return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

static inline struct point box_centre(struct box box)
{
	return (struct point){box.x + box.width / 2, box.y + box.height / 2};
}

static inline struct box box_about(struct point centre, float radius)
{
	return (struct box){centre.x - radius, centre.y - radius, 2 * radius, 2 * radius};
}

/* One of the six vertices of the two triangles that cover a box. */
static inline struct point box_vertex(struct box box, int vertex)
{
	static const struct point corners[6] = {{0, 0}, {1, 0}, {0, 1}, {0, 1}, {1, 0}, {1, 1}};
	return (struct point){box.x + corners[vertex].x * box.width,
			      box.y + corners[vertex].y * box.height};
}

static inline float clampf(float value, float low, float high)
{
	return value < low ? low : value > high ? high : value;
}

static inline float mixf(float from, float to, float amount)
{
	return from + (to - from) * amount;
}

/* 0 to 1 with a gentle start and end; clamps its argument. */
static inline float ease(float amount)
{
	amount = clampf(amount, 0, 1);
	return amount * amount * (3 - 2 * amount);
}
