/* The plate that a sketch is cut in. It is the picture's own pixels, so it takes no memory: until
 * it is printed, each holds its tone and the ink of three cuts. */
#pragma once

#include "programs/vitrine-load/sketch-strokes.h"
#include "programs/vitrine-load/sketch-tone.h"

enum cut { CUT_HATCH, CUT_CROSS, CUT_CONTOUR };

/* Where the tone passes this, strokes are crossed. */
#define PLATE_CROSSED 0.42f

struct plate {
	int width, height;
	uint8_t *pixels;
	size_t stride;
	float scale; /* its pixels to one of the tone's and the strokes' */
};

void plate_prepare(const struct plate *plate, const struct tone *tone);
/* A contour takes its knots' width; the others as much of it as the tone asks. */
void plate_cut(const struct plate *plate, enum cut cut, const GArray *strokes);
void plate_print(const struct plate *plate, const uint8_t paper[3], const uint8_t ink[3]);
