/* Chooses a quality level from real frame times. Pure: it is given the frames and the time. */
#pragma once

#include "layer/layer.h"

enum { LEVEL_FULL, LEVEL_LIGHT, LEVEL_LEANER, LEVEL_LEANEST, LEVEL_PLAIN };

struct governor {
	int level;
	int frames, late; /* in the present window */
	int64_t spent;
	int smooth_frames; /* in a row of good windows */
	int64_t changed;   /* when the level last did */
	int64_t patience;  /* before the next try at a higher level */
	bool on_trial;
};

enum tier level_tier(int level);
float level_detail(int level);
/* Where to start, from the GPU's name and the time that it takes to blend one full screen. */
int governor_first_level(const char *renderer, int64_t screen_cost);

void governor_init(struct governor *governor, int level, int64_t now);
/* One frame of an unbroken run, which took `cost` from its start to the screen. Returns whether
 * the level went down. */
bool governor_frame(struct governor *governor, int64_t now, int64_t cost, int64_t refresh);
/* At a moment when a change would disturb nobody. Returns whether the level went up. */
bool governor_rest(struct governor *governor, int64_t now);
