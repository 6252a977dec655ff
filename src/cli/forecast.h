/* What a board is modelled not to keep up with, and what to change. */
#pragma once

#include "gfx/cost.h"
#include "player/player.h"

/* A rate within a tenth of the one wanted is let pass. */
#define FORECAST_LEEWAY 1.1

/* That of --like, if its speed can be forecast; else NULL. */
const struct board *forecast_board(const struct options *options);
struct forecast_rate {
	double fps;    /* at most those that the scene asks for */
	double gpu_ms; /* for each frame that GL draws */
};

/* At the quality that the options set. False if the board has no model, or the scene fails. */
bool forecast_rate(const struct options *options, const struct show *show, int index,
		   struct forecast_rate *rate);
/* For a scene that loads, on a unit with that `display.quality`. No other player may be alive. */
void forecast_scene(const struct options *options, int quality, const struct show *show, int index,
		    GPtrArray *warnings);
