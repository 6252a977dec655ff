/* A picture redrawn as an engraver would: outlines, and strokes that swell with its shadows. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "base/geometry.h"
#include "base/image.h"

/* Redraws `area` of an opaque image in place. `detail` is from 0 to 1. */
bool sketch(struct image *image, struct rect area, const uint8_t paper[3], const uint8_t ink[3],
	    float detail);
