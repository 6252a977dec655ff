#include "base/geometry.h"

#include <math.h>
#include <sys/param.h>

/* Far beyond any screen, and small enough that sums and areas cannot overflow. */
#define FAR 1e7f

int64_t rect_area(struct rect rect)
{
	return rect_empty(rect) ? 0 : (int64_t)rect.width * rect.height;
}

bool rect_equal(struct rect a, struct rect b)
{
	return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

struct rect rect_nearest(struct box box)
{
	int x = (int)floorf(box.x + 0.5f), y = (int)floorf(box.y + 0.5f);
	return (struct rect){x, y, (int)floorf(box.x + box.width + 0.5f) - x,
			     (int)floorf(box.y + box.height + 0.5f) - y};
}

bool rect_holds(struct rect outer, struct rect inner)
{
	return rect_area(rect_intersect(outer, inner)) == rect_area(inner);
}

struct rect rect_union(struct rect a, struct rect b)
{
	if (rect_empty(a) || rect_empty(b))
		return rect_empty(a) ? b : a;
	int x = MIN(a.x, b.x), y = MIN(a.y, b.y);
	return (struct rect){x, y, MAX(a.x + a.width, b.x + b.width) - x,
			     MAX(a.y + a.height, b.y + b.height) - y};
}

struct rect rect_grow(struct rect rect, int margin)
{
	if (rect_empty(rect))
		return rect;
	return (struct rect){rect.x - margin, rect.y - margin, rect.width + 2 * margin,
			     rect.height + 2 * margin};
}

static float within_reach(float coordinate)
{
	return fminf(fmaxf(coordinate, -FAR), FAR);
}

struct rect rect_shrunk(struct rect rect, int factor)
{
	float by = (float)factor;
	return rect_around(
		(struct box){rect.x / by, rect.y / by, rect.width / by, rect.height / by});
}

struct rect rect_around(struct box box)
{
	int x = (int)floorf(within_reach(box.x)), y = (int)floorf(within_reach(box.y));
	if (!(box.width > 0 && box.height > 0))
		return (struct rect){x, y, 0, 0};
	return (struct rect){x, y, (int)ceilf(within_reach(box.x + box.width)) - x,
			     (int)ceilf(within_reach(box.y + box.height)) - y};
}

struct box box_of(struct rect rect)
{
	return (struct box){rect.x, rect.y, rect.width, rect.height};
}

struct box box_grow(struct box box, float margin)
{
	return (struct box){box.x - margin, box.y - margin, box.width + 2 * margin,
			    box.height + 2 * margin};
}

bool box_holds(struct box box, struct point point)
{
	return point.x >= box.x && point.x < box.x + box.width && point.y >= box.y &&
	       point.y < box.y + box.height;
}

struct box box_mix(struct box from, struct box to, float amount)
{
	return (struct box){mixf(from.x, to.x, amount), mixf(from.y, to.y, amount),
			    mixf(from.width, to.width, amount),
			    mixf(from.height, to.height, amount)};
}

struct box box_part(struct box whole, struct box fractions)
{
	return (struct box){whole.x + fractions.x * whole.width,
			    whole.y + fractions.y * whole.height, fractions.width * whole.width,
			    fractions.height * whole.height};
}

struct box box_within(struct box whole, struct box part)
{
	return (struct box){(part.x - whole.x) / whole.width, (part.y - whole.y) / whole.height,
			    part.width / whole.width, part.height / whole.height};
}

enum fit fit_choose(float width, float height, struct box frame, enum fit fit)
{
	if (fit != FIT_AUTO)
		return fit;
	double across = (double)frame.width * height, down = (double)frame.height * width;
	return 6 * fmin(across, down) >= 5 * fmax(across, down) ? FIT_COVER : FIT_CONTAIN;
}

struct box box_fit(float width, float height, struct box frame, enum fit fit)
{
	float across = frame.width / width, down = frame.height / height;
	bool covers = fit_choose(width, height, frame, fit) == FIT_COVER;
	float scale = covers ? fmaxf(across, down) : fminf(across, down);
	return (struct box){frame.x + (frame.width - width * scale) / 2,
			    frame.y + (frame.height - height * scale) / 2, width * scale,
			    height * scale};
}

struct point point_turn(struct point point, int quarter_turns)
{
	switch (quarter_turns & 3) {
	case 1:
		return (struct point){1 - point.y, point.x};
	case 2:
		return (struct point){1 - point.x, 1 - point.y};
	case 3:
		return (struct point){point.y, 1 - point.x};
	default:
		return point;
	}
}

float point_distance(struct point a, struct point b)
{
	return hypotf(a.x - b.x, a.y - b.y);
}
