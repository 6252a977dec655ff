#include "programs/vitrine-load/sketch-strokes.h"

int stroke_count(const GArray *strokes, unsigned first)
{
	const struct knot *knots = knots_of(strokes);
	unsigned end = first;
	while (end < strokes->len && knots[end].stroke == knots[first].stroke)
		end++;
	return (int)(end - first);
}

struct point stroke_way(const struct knot *knots, int count, int index)
{
	return point_unit(
		point_between(knots[MAX(index - 1, 0)].at, knots[MIN(index + 1, count - 1)].at));
}

void stroke_reverse(struct knot *knots, int count)
{
	for (int i = 0; i < count / 2; i++) {
		struct knot kept = knots[i];
		knots[i] = knots[count - 1 - i];
		knots[count - 1 - i] = kept;
	}
}

void stroke_smooth(struct knot *knots, int count, int course_passes, int width_passes)
{
	for (int pass = 0; count > 2 && pass < MAX(course_passes, width_passes); pass++) {
		struct knot before = knots[0];
		for (int i = 1; i < count - 1; i++) {
			struct knot own = knots[i], after = knots[i + 1];
			if (pass < course_passes)
				knots[i].at =
					(struct point){(before.at.x + own.at.x + after.at.x) / 3,
						       (before.at.y + own.at.y + after.at.y) / 3};
			if (pass < width_passes)
				knots[i].width = (before.width + own.width + after.width) / 3;
			before = own;
		}
	}
}

void stroke_taper(struct knot *knots, int count, float over, float tip)
{
	for (int i = 0; i < count; i++) {
		float left = 1 - MIN(MIN(i, count - 1 - i) / over, 1);
		knots[i].width *= mixf(1, tip, left * left);
	}
}
