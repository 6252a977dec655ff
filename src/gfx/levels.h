/* Finds a picture's black, middle and white, and the curve that spreads them from ink to paper. It
 * all stays on the GPU, so nothing waits for it. */
#pragma once

#include "gfx/gfx.h"

/* Zeroed means none. Textures other than `map` hold the darkest, the mean, the lightest and the
 * weight of what lies under each texel. */
struct levels {
	struct rect view;
	int cell; /* pixels to a texel of the survey and the map */
	struct texture survey, summaries[2];
	struct texture held[2]; /* one texel: the levels in force, and then those before */
	struct texture map;     /* for shaders/levels-map.glsl to fill, and the pen to read */
	struct rect unsurveyed;
	int passes_done; /* of the next measurement */
};

struct levels_style {
	bool followed; /* if not, the picture's brightness is taken as it is */
	float gain;    /* a factor on the tone */
	float solid;   /* black is no lower than this brightness */
};

/* Keeps the levels in force, but not the survey or the map. `scale` is the view's. */
bool levels_init(struct levels *levels, struct gfx *gfx, struct rect view, float scale,
		 struct error *error);
void levels_finish(struct levels *levels, struct gfx *gfx);
/* How many pixels away a change in the picture can alter the map. */
int levels_reach(const struct levels *levels);

/* This part of the picture has changed. */
void levels_spoil(struct levels *levels, struct rect changed);

/* The rest are for study(). `picture` is smooth and covers the view, of which `part` is measured.
 * A pass costs the CPU far more than its pixels suggest, so this takes one off the next
 * levels_follow(), at the price of an older measurement. */
void levels_measure_ahead(struct levels *levels, struct gfx *gfx, const struct texture *picture,
			  struct box part);
/* Moves the levels toward the picture's, by a share of the way and a greater one if they are far
 * off. With a share of 1, nothing that went before makes a difference. */
void levels_follow(struct levels *levels, struct gfx *gfx, const struct texture *picture,
		   struct box part, float share);
/* For a picture that is smaller than the view, a draft is made in one pass. */
void levels_map(struct levels *levels, struct gfx *gfx, const struct texture *picture,
		struct levels_style style);
