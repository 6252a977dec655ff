/* Turns one pointer's samples into a stroke: a curve through them all, whose width follows the
 * speed. Its tip is always at the last sample, and tapered; it fills out as the pointer goes on. */
#pragma once

#include "scenes/draw/sheet.h"

enum { MOST_NODES = 32 };

struct node {
	struct point at;
	float radius, travel;
	int64_t time;
};

/* Zeroed, it is lifted. */
struct brush {
	struct sheet *sheet; /* NULL while it is lifted */
	int pen;
	float size;
	bool erases;

	struct point finger;
	struct point chord, heading; /* unit vectors: to the last sample, and of the curve there */
	float chord_length, speed, pressure;
	struct node nodes[MOST_NODES]; /* the tip; the stroke has its full width up to the first */
	int count;
	bool moved, unlaid;
};

/* `size` is the radius of a slow stroke, in pixels. */
void brush_land(struct brush *brush, struct sheet *sheet, int pen, struct pigment pigment,
		float size, struct point at, int64_t time);
/* These do nothing to one that is lifted. */
void brush_move(struct brush *brush, struct point at, int64_t time);
void brush_lift(struct brush *brush, int64_t time);
/* Once a frame, to lay the tip. Returns whether it is needed in the next one too. */
bool brush_update(struct brush *brush, int64_t now);
