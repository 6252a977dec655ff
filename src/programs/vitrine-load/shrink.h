/* Shrinks the usual picture, opaque and of 8 bits, in the processor's vectors. libvips has those
 * only by compiling them, which a confined decoder cannot; without, it takes five times as long. */
#pragma once

#include "base/geometry.h"
#include "programs/vitrine-load/original.h"

/* `width` and `height` are those that all of the image would have. */
bool shrink_suits(const VipsImage *image, int width, int height);
/* Gives only the pixels in `kept`, in memory. With `to_the_end` it reads on to the image's last
 * row, which finds a file that is cut short. NULL on failure. */
VipsImage *shrink(struct original *original, VipsImage *image, int width, int height,
		  struct rect kept, bool to_the_end);
