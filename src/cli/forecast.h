/* What a board is modelled not to keep up with, and what to change. */
#pragma once

#include "gfx/cost.h"
#include "player/player.h"

/* A rate within a tenth of the one wanted is let pass. */
#define FORECAST_LEEWAY 1.1

/* That of --like, if its speed can be forecast; else NULL. */
const struct board *forecast_board(const struct options *options);
/* For a scene that loads, on a unit with that `display.quality`. No other player may be alive. */
void forecast_scene(const struct options *options, int quality, const struct show *show, int index,
		    GPtrArray *warnings);
