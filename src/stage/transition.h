/* The layer that hides a change of scene: sheets that cover and withdraw, or a fading picture. */
#pragma once

#include "compose/compositor.h"

extern const struct layer_type transition_layer;

/* The sheets come down, and stay until they are withdrawn. */
void transition_cover(void *layer, int64_t now, struct color color);
bool transition_is_covered(const void *layer, int64_t now);
void transition_withdraw(void *layer, int64_t now);
/* Takes the picture over, and fades it away. */
void transition_fade(void *layer, int64_t now, struct texture picture);
bool transition_is_running(const void *layer);
