/* From declared colours, HDR among them, to 8-bit sRGB. */
#pragma once

#include "programs/vitrine-load/original.h"

/* Of floats. */
struct extremes {
	float colour, alpha;
};

/* Reads all of a picture of floats. */
bool grade_measure(VipsImage *image, struct extremes *most);
/* Grey or RGB, perhaps with alpha, in 8 or 16 bits; or with `most`, in floats. Lazy. */
VipsImage *grade(struct original *original, VipsImage *image, const struct extremes *most);
