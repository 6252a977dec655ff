/* Painting's inner loops each take LANES points through `restrict` pointers, with no branch and no
 * table. That is the shape that GCC and clang turn into SSE2 or NEON at -O2, as -fopt-info-vec
 * shows. Limits are applied to integers, since a choice between floats may not become a minimum. */
#pragma once

enum { LANES = 16 };

static inline int in_whole_lanes(int count)
{
	return (count + LANES - 1) / LANES * LANES;
}
