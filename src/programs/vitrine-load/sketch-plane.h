/* One number for each pixel, and the ways of smoothing them that a sketch needs. */
#pragma once

#include <math.h>

#include <glib.h>

#include "base/geometry.h"

struct plane {
	int width, height;
	float *values;
};

/* Zeroed. */
struct plane plane_create(int width, int height);
struct plane plane_copy(const struct plane *plane);
/* The mean of each square of this side. */
struct plane plane_shrunk(const struct plane *plane, int side);
void plane_finish(struct plane *plane);

void plane_blur(struct plane *plane, float sigma);
/* Smooths over `reach` pixels, but hardly across a change of `step` in the guides: the domain
 * transform of Gastal and Oliveira. All the planes are of one size. */
void planes_smooth_within(struct plane *planes, int count, const struct plane *guides,
			  int guide_count, float reach, float step);

static inline size_t plane_size(const struct plane *plane)
{
	return (size_t)plane->width * plane->height;
}

/* Pixels' centres are at whole numbers, and the rim goes on for ever. */
static inline float plane_at(const struct plane *plane, struct point at)
{
	float x = clampf(at.x, 0, plane->width - 1), y = clampf(at.y, 0, plane->height - 1);
	int column = (int)x, row = (int)y, next = column < plane->width - 1;
	const float *top = plane->values + (size_t)row * plane->width + column;
	const float *bottom = row < plane->height - 1 ? top + plane->width : top;
	return mixf(mixf(top[0], top[next], x - column), mixf(bottom[0], bottom[next], x - column),
		    y - row);
}

/* The same place among pixels that are `factor` times as many each way. */
static inline struct point point_rescaled(struct point at, float factor)
{
	return (struct point){(at.x + 0.5f) * factor - 0.5f, (at.y + 0.5f) * factor - 0.5f};
}

static inline struct point point_along(struct point from, struct point way, float distance)
{
	return (struct point){from.x + way.x * distance, from.y + way.y * distance};
}

static inline struct point point_between(struct point from, struct point to)
{
	return (struct point){to.x - from.x, to.y - from.y};
}

static inline struct point point_normal(struct point way)
{
	return (struct point){-way.y, way.x};
}

static inline float point_dot(struct point a, struct point b)
{
	return a.x * b.x + a.y * b.y;
}

static inline float point_length(struct point way)
{
	return sqrtf(point_dot(way, way));
}

/* At twice its angle, and the square of its length. */
static inline struct point point_doubled(struct point way)
{
	return (struct point){way.x * way.x - way.y * way.y, 2 * way.x * way.y};
}

static inline struct point point_unit(struct point way)
{
	float length = point_length(way);
	return length > 1e-12f ? (struct point){way.x / length, way.y / length}
			       : (struct point){1, 0};
}
