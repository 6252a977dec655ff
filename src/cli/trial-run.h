/* `doctor --bench`: the demo's scenes, measured on this machine and modelled for its board. */
#pragma once

#include "player/player.h"

/* What `bench --json` prints, with `modelled_fps` and `modelled_gpu_ms` in each scene if the board
 * has a model, the `sensors` under load, and perhaps a `problem`. */
json_t *trial_run(const json_t *facts, const struct options *given);
