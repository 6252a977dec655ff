/* The grid's inner loops each take LANES points through `restrict` pointers, with no branch and no
 * table. At -O2 that is the shape that GCC and clang turn into SSE2 or NEON; `make gpu-budget`
 * fails if one of them stops being so. Limits are applied to integers, since a compiler may not
 * turn a choice between floats into a minimum. */
#pragma once

enum { LANES = 16 };

static inline int in_whole_lanes(int count)
{
	return (count + LANES - 1) / LANES * LANES;
}
