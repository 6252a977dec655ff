#include "programs/vitrine-load/sketch-flow.h"

static const float CELL = 4;
/* Any slope past this counts alike, so that the grain of a surface outweighs its outline. */
static const float CLEAR_SLOPE = 0.005f;

struct flow flow_of_grain(const struct subject *subject, const struct slopes *slopes)
{
	int side = (int)lroundf(CELL * subject->unit), width = subject->width;
	int columns = (width - 1) / side + 1, rows = (subject->height - 1) / side + 1;
	struct flow flow = {plane_create(columns, rows), plane_create(columns, rows), side};
	const float *across = slopes->across.values, *down = slopes->down.values;
	for (int y = 0; y < subject->height; y++) {
		size_t cell = (size_t)(y / side) * columns;
		for (int x = 0; x < width; cell++) {
			struct point sum = {0};
			for (int end = MIN(x + side, width); x < end; x++) {
				struct point slope = {*across++, *down++};
				sum = point_along(
					sum, point_doubled(point_normal(slope)),
					1 / (point_dot(slope, slope) + CLEAR_SLOPE * CLEAR_SLOPE));
			}
			flow.cosine.values[cell] += sum.x / (side * side);
			flow.sine.values[cell] += sum.y / (side * side);
		}
	}
	return flow;
}

struct flow flow_copy(const struct flow *flow)
{
	return (struct flow){plane_copy(&flow->cosine), plane_copy(&flow->sine), flow->cell};
}

void flow_finish(struct flow *flow)
{
	plane_finish(&flow->cosine);
	plane_finish(&flow->sine);
}

void flow_blur(struct flow *flow, float sigma)
{
	plane_blur(&flow->cosine, sigma / flow->cell);
	plane_blur(&flow->sine, sigma / flow->cell);
}

static struct point doubled_at(const struct flow *flow, struct point at)
{
	at = point_rescaled(at, 1.0f / flow->cell);
	return (struct point){plane_at(&flow->cosine, at), plane_at(&flow->sine, at)};
}

struct point flow_at(const struct flow *flow, struct point at)
{
	struct point twice = doubled_at(flow, at);
	float length = point_length(twice);
	return point_unit(twice.x >= 0 ? (struct point){length + twice.x, twice.y}
				       : (struct point){twice.y, length - twice.x});
}

bool flow_is_level(const struct flow *flow, struct point at)
{
	struct point twice = doubled_at(flow, at);
	return fabsf(twice.y) < 1e-5f * twice.x;
}
