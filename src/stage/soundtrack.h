/* The common key `sound`, as a layer that draws nothing. Its scene never waits for it, and plays
 * on without it. */
#pragma once

#include "layer/layer.h"

extern const struct layer_type soundtrack_layer;
