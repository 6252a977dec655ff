/* The strokes of a sketch, as lines through knots. */
#pragma once

#include "programs/vitrine-load/sketch-plane.h"

struct knot {
	struct point at;
	float width;
	int stroke; /* the knots of one stroke are together, in order */
};

static inline struct knot *knots_of(const GArray *strokes)
{
	return (struct knot *)(void *)strokes->data;
}

/* How many knots the stroke has that starts at `first`. */
int stroke_count(const GArray *strokes, unsigned first);
/* Of length 1, at a knot of the stroke. */
struct point stroke_way(const struct knot *knots, int count, int index);
void stroke_reverse(struct knot *knots, int count);
/* Evens out its course, and its width, so many times over. The ends stay where they are. */
void stroke_smooth(struct knot *knots, int count, int course_passes, int width_passes);
/* Narrows each end to `tip` of its width, over so many knots. */
void stroke_taper(struct knot *knots, int count, float over, float tip);
