/* A brush's edge, in two steps: the CPU turns closeness to the brush's path into a level at each
 * point of a grid, and a shader turns the level between those points into a pixel's look. Levels
 * run nearly straight for a cell either side of the edge, or the grid would show in it. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "wire/pixels.h"

enum edge_kind { EDGE_ROUGH, EDGE_SOFT, EDGE_CRISP };
enum { CLOSEST = UINT16_MAX };

struct edge_spec {
	enum edge_kind kind;
	float radius;  /* in pixels */
	float feather; /* the share of a soft edge's radius that fades */
	float rim;     /* a crisp edge's, in pixels, or 0 */
};

struct edge {
	enum edge_kind kind;
	float reach;        /* pixels from the path to where closeness is 0 */
	float unseen;       /* the share of that in which no paint shows */
	float scale, start; /* of levels; one laid with other values means something else */
	float ramp;         /* levels from bare to painted */
	float rim;          /* its width in levels */
	float shape[4];     /* the shader's u_shape */
};

/* A grid of the usual fineness has its points `usual_cell` pixels apart, and this one `cell`. */
struct edge edge_for(struct edge_spec spec, int usual_cell, int cell);
/* One of `edge_shaders`, which end with NULL. */
const char *edge_shader(const struct edge *edge);
extern const char *const edge_shaders[];

/* Works out the levels of a grid's `points`, in whole lanes. If they are `lasting`, none falls. */
void edge_levels(const struct edge *edge, uint8_t *levels, const uint16_t *closeness,
		 const uint16_t *grain, int columns, struct rect points, bool lasting);

/* The levels beyond which a pixel is a plain copy of one picture. */
struct edge_limits {
	uint8_t bare_below, painted_above;
};

struct edge_limits edge_limits(const struct edge *edge, const struct pixels_range *colors);
