/* Moves the keyboard's focus about the screen by the arrow keys, which are all that a remote
 * control has. The layers hold the focus; `layers` is the router's, the topmost first. */
#pragma once

#include "compose/stack.h"

/* The depth of the layer whose stop has the focus, or -1. */
int focus_holder(const GPtrArray *layers);
/* Ahead of the scene: moves the focus, or brings it to a menu of tiles. Returns whether the key
 * was taken. */
bool focus_steer(const GPtrArray *layers, uint32_t key);
/* For a key that nothing wants: Up or Down brings the focus. */
void focus_summon(const GPtrArray *layers, uint32_t key);
