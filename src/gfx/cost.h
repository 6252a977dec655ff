/* The model of how long a board takes over what was counted. No board has checked it. */
#pragma once

#include "gfx/count.h"

struct board {
	const char *name, *title;
	double shader_rate; /* fragment instructions a second: 70% of lanes x clock */
	double memory_rate; /* bytes a second, as assumed, less what the scanout takes */
};

/* "pi3", "pi4", "pi5" or "mali400"; else NULL. */
const struct board *board_find(const char *name);

struct cost {
	double shading, memory; /* in seconds; they run side by side */
	double gpu;             /* the longer of those, and the jobs' own time */
};

/* Every pass must have its instructions. */
struct cost cost_of(const struct counts *counts, const struct board *board);
