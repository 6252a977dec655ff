#include "scenes/draw/glaze.h"

#include <math.h>

#include <glib.h>

#include "scenes/grain.h"
#include "scenes/lanes.h"

/* Distances inside a stroke are in 64ths of a pixel. The tooth moves its edge by half a pixel. */
enum { FINE = 64, HIGHEST_TOOTH = 5, ROUGHNESS = 6 };
/* Pigment gathers along the edge of wet paint: in sixteenths of a pixel, and 256ths of light. */
enum { WET_EDGE = 64, WET_SHADE = 54 };
#define BEYOND_RADIUS 1.0f

void tooth_init(struct tooth *tooth)
{
	enum { SIDE = TOOTH_SQUARES * SQUARE, COLUMNS = SIDE + LANES, RELIEF = 1500 };
	struct grain *grain =
		grain_create(COLUMNS, SIDE + 1, (struct point){1.0f / SIDE, 1.0f / SIDE}, 0);
	/* Its slopes, as if lit from one corner: unlike its heights, they repeat with no seam. */
	for (int y = 0; y < SIDE; y++) {
		const uint16_t *heights = grain_values(grain) + y * COLUMNS;
		for (int x = 0; x < SIDE; x++)
			tooth->squares[y / SQUARE][x / SQUARE][y % SQUARE * SQUARE + x % SQUARE] =
				(int8_t)CLAMP((heights[x + COLUMNS + 1] - heights[x]) / RELIEF,
					      -HIGHEST_TOOTH, HIGHEST_TOOTH);
	}
	grain_destroy(grain);
}

const int8_t *tooth_at(const struct tooth *tooth, int column, int row)
{
	return tooth->squares[row % TOOTH_SQUARES][column % TOOTH_SQUARES];
}

struct rect dash_bounds(const struct dash *dash)
{
	return rect_union(rect_around(box_about(dash->from, dash->from_radius + BEYOND_RADIUS)),
			  rect_around(box_about(dash->to, dash->to_radius + BEYOND_RADIUS)));
}

/* A dash, with axes along it and across it. */
struct course {
	struct point from, way;
	float length, radius, flare;
	float reach; /* from its middle line */
};

static struct course course_of(const struct dash *dash)
{
	float length = point_distance(dash->from, dash->to);
	float widest = MAX(dash->from_radius, dash->to_radius);
	if (length < 0.01f)
		return (struct course){dash->from, {0.8f, -0.6f},         0, widest,
				       0,          widest + BEYOND_RADIUS};
	return (struct course){
		dash->from,
		{(dash->to.x - dash->from.x) / length, (dash->to.y - dash->from.y) / length},
		length,
		dash->from_radius,
		(dash->to_radius - dash->from_radius) / length,
		widest + BEYOND_RADIUS};
}

static struct point on_course(const struct course *course, float x, float y)
{
	x -= course->from.x;
	y -= course->from.y;
	return (struct point){x * course->way.x + y * course->way.y,
			      x * course->way.y - y * course->way.x};
}

/* With no comparison, for the sake of the lanes. */
static float within(float value, float most)
{
	return (fabsf(value) - fabsf(value - most) + most) / 2;
}

static bool comes_near(const struct course *course, struct point at, float margin)
{
	float past = at.x - within(at.x, course->length), reach = course->reach + margin;
	return past * past + at.y * at.y < reach * reach;
}

bool dash_meets(const struct dash *dash, struct point corner)
{
	struct course course = course_of(dash);
	return comes_near(&course,
			  on_course(&course, corner.x + SQUARE / 2.0f, corner.y + SQUARE / 2.0f),
			  SQUARE * (float)M_SQRT1_2);
}

/* From 0 to 128 and back, in each turn of the phase. */
static uint8_t zigzag(uint16_t phase)
{
	uint8_t share = phase >> 8;
	return MIN(share, (uint8_t)-share);
}

/* Hairs about 12, 5 and 3 pixels apart, which slowly cross. */
static int8_t streak_at(uint16_t along, uint16_t across)
{
	uint16_t sum = zigzag(across * 350 + along * 23) + zigzag(across * 773 + along * 61) +
		       zigzag(across * 1321 - along * 47);
	return (int8_t)((sum >> 4) - 12);
}

/* Where some pixels lie on a course: in 64ths, quarters and sixteenths of a pixel. */
struct bearings {
	int16_t inside[LANES], along[LANES], across[LANES];
};

static void find_bearings(struct bearings *restrict bearings, struct course course,
			  struct point first)
{
	for (int i = 0; i < LANES; i++) {
		float along = first.x + i * course.way.x, across = first.y + i * course.way.y;
		float nearest = within(along, course.length), past = along - nearest;
		float inside = course.radius + 0.5f + course.flare * nearest -
			       sqrtf(past * past + across * across);
		bearings->inside[i] = (int16_t)(int)(inside * FINE);
		bearings->along[i] = (int16_t)(int)(along * 4);
		bearings->across[i] = (int16_t)(int)(across * 16);
	}
}

static void lay_lanes(struct glaze *restrict glaze, size_t at, const int8_t *restrict tooth,
		      const struct bearings *restrict bearings, uint16_t travel)
{
	for (size_t i = 0; i < LANES; i++) {
		int16_t fine = (int16_t)(bearings->inside[i] + tooth[at + i] * ROUGHNESS);
		fine = MAX(fine, 0);
		int16_t edge = MIN(fine, FINE), far = MIN(fine, 255 * (FINE / 16));
		uint8_t cover = (uint8_t)((uint16_t)(edge * 255) / FINE), depth = far / (FINE / 16);
		uint8_t had_cover = glaze->cover[at + i], had_depth = glaze->depth[at + i];
		/* The round end that lies behind it leaves the streaks of the dash before. */
		int8_t ahead = (int8_t) ~(bearings->along[i] >> 15);
		int8_t fresh = (int8_t)((cover ? -1 : 0) & (ahead | (had_cover ? 0 : -1)));
		int8_t streak = streak_at(travel + bearings->along[i], bearings->across[i]);
		glaze->streak[at + i] =
			(int8_t)((streak & fresh) | (glaze->streak[at + i] & ~fresh));
		glaze->cover[at + i] = MAX(had_cover, cover);
		glaze->depth[at + i] = MAX(had_depth, depth);
	}
}

void glaze_lay(struct glaze *glaze, const struct dash *dash, struct point corner,
	       const int8_t *tooth)
{
	struct course course = course_of(dash);
	uint16_t travel = (uint16_t)(int64_t)(dash->travel * 4);
	struct rect area =
		rect_intersect(rect_moved(dash_bounds(dash), -(int)corner.x, -(int)corner.y),
			       (struct rect){0, 0, SQUARE, SQUARE});
	for (int y = area.y; y < area.y + area.height; y++) {
		for (int x = area.x / LANES * LANES; x < area.x + area.width; x += LANES) {
			struct point first = {corner.x + x + 0.5f, corner.y + y + 0.5f};
			if (!comes_near(&course,
					on_course(&course, first.x + LANES / 2.0f, first.y),
					LANES / 2.0f))
				continue;
			struct bearings bearings;
			find_bearings(&bearings, course, on_course(&course, first.x, first.y));
			lay_lanes(glaze, (size_t)y * SQUARE + x, tooth, &bearings, travel);
		}
	}
}

static uint8_t blend(uint8_t under, uint8_t over, uint8_t cover)
{
	uint16_t sum = (uint16_t)(under * (uint8_t)~cover + over * cover + 128);
	return (uint16_t)(sum + (sum >> 8)) >> 8;
}

static uint8_t toned(uint8_t channel, uint8_t shade, int16_t tone)
{
	int16_t level = (int16_t)(channel - (uint8_t)((uint16_t)(channel * shade) >> 8) + tone);
	level = MAX(level, 0);
	return MIN(level, 255);
}

void glaze_apply(const struct glaze *restrict glaze, struct pigment pigment,
		 const int8_t *restrict tooth, struct square *restrict square)
{
	uint8_t red = pigment.rgba[0], green = pigment.rgba[1], blue = pigment.rgba[2];
	uint8_t alpha = pigment.rgba[3];
	int16_t grained = alpha ? -1 : 0; /* the eraser leaves no streaks */
	for (int i = 0; i < SQUARE_PIXELS; i++) {
		uint8_t cover = glaze->cover[i], rim = WET_EDGE - MIN(glaze->depth[i], WET_EDGE);
		uint8_t shade = (uint16_t)(rim * WET_SHADE) / WET_EDGE;
		int16_t tone = (int16_t)((glaze->streak[i] + tooth[i]) & grained);
		square->planes[0][i] = blend(square->planes[0][i], toned(red, shade, tone), cover);
		square->planes[1][i] =
			blend(square->planes[1][i], toned(green, shade, tone), cover);
		square->planes[2][i] = blend(square->planes[2][i], toned(blue, shade, tone), cover);
		square->planes[3][i] = blend(square->planes[3][i], alpha, cover);
	}
}

void square_interleave(const struct square *restrict square, uint8_t *restrict rgba)
{
	for (size_t i = 0; i < SQUARE_PIXELS; i++) {
#pragma GCC unroll 4
		for (size_t plane = 0; plane < 4; plane++)
			rgba[4 * i + plane] = square->planes[plane][i];
	}
}
