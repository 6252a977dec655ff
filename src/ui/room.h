/* Where on the screen there is room for something that the player offers. */
#pragma once

#include "ui/canvas.h"

/* The view down to its floor, less a margin. With `reachable`, only what lies within reach. */
struct box room_of(const struct view *view, float margin, bool reachable);
/* Moves a box as little as it can, to lie inside `room` and off every obstacle. Failing that, it
 * covers as little of them as it can, and the result is false. */
bool room_find(struct box *box, struct box room, const struct box *obstacles, int count);
/* The button that opens the panel: in the top right corner of what is within reach. */
struct box room_for_opener(const struct view *view);
/* What the panel covers: `open`, which is tick.keep_clear, or else its opener, if it has one. */
struct box room_of_panel(const struct canvas *canvas, struct box open);
