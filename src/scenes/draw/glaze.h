/* The pixels of paint, a small square at a time. A glaze is what one stroke has left in a square.
 * It holds the most that any dash gave each pixel, so dashes may overlap without a trace. */
#pragma once

#include "base/geometry.h"

enum { SQUARE = 32, SQUARE_PIXELS = SQUARE * SQUARE, TOOTH_SQUARES = 4 };

/* Premultiplied RGBA. Where it is clear, the paper shows. */
struct square {
	uint8_t planes[4][SQUARE_PIXELS];
};

/* The paper's hills and hollows, which repeat every few squares. */
struct tooth {
	int8_t squares[TOOTH_SQUARES][TOOTH_SQUARES][SQUARE_PIXELS];
};

struct glaze {
	uint8_t cover[SQUARE_PIXELS];
	uint8_t depth[SQUARE_PIXELS]; /* from the stroke's edge, in sixteenths of a pixel */
	int8_t streak[SQUARE_PIXELS];
};

/* A short, straight piece of a stroke, with round ends. */
struct dash {
	struct point from, to;
	float from_radius, to_radius;
	float travel; /* along the stroke to `from`, which places the bristles' streaks */
};

/* Opaque; or zeroed, and then it erases. */
struct pigment {
	uint8_t rgba[4];
};

void tooth_init(struct tooth *tooth);
const int8_t *tooth_at(const struct tooth *tooth, int column, int row);

struct rect dash_bounds(const struct dash *dash);
/* Whether it may mark the square with this top left corner. */
bool dash_meets(const struct dash *dash, struct point corner);
void glaze_lay(struct glaze *glaze, const struct dash *dash, struct point corner,
	       const int8_t *tooth);
void glaze_apply(const struct glaze *glaze, struct pigment pigment, const int8_t *tooth,
		 struct square *square);
void square_interleave(const struct square *square, uint8_t *rgba);
