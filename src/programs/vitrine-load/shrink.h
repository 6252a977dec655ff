/* Shrinks the usual picture, grey or RGB in 8 bits, in the processor's vectors. libvips has those
 * only by compiling them, which a confined decoder cannot; without, it is several times slower. */
#pragma once

#include "base/geometry.h"
#include "programs/vitrine-load/original.h"

struct shrinking {
	int width, height; /* that all of the image would have */
	struct rect kept;  /* of those */
	bool to_the_end;   /* reads on to the last row, which finds a file that is cut short */
};

bool shrink_suits(VipsImage *image, const struct shrinking *how);
/* Gives the kept pixels, in memory; NULL on failure. */
VipsImage *shrink(struct original *original, VipsImage *image, const struct shrinking *how);
