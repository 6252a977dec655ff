/* The two layers that show no content. */
#pragma once

#include "layer/layer.h"

/* The type of a section that has none: a hot spot, or a scene that is all zones. */
extern const struct layer_type blank_scene;
/* Fills its view with the background. */
extern const struct layer_type ground_layer;
