/* How readily the paper takes paint: three octaves of value noise, fixed to the screen. */
#pragma once

#include <stdint.h>

#include "base/geometry.h"

struct grain;

/* For a grid whose points lie `step` of the screen apart. `columns` is in whole lanes. */
struct grain *grain_create(int columns, int rows, struct point step, double seconds);
/* Takes NULL. */
void grain_destroy(struct grain *grain);

/* From 0 to 65535, row by row. */
const uint16_t *grain_values(const struct grain *grain);

/* The pattern drifts slowly with `seconds`, however many they are. A new one is asked for ahead,
 * so that its work can be shared among frames: it shows when the one after it is asked for. */
void grain_ask(struct grain *grain, double seconds);
/* Optional, once a frame: does a share of that work. */
void grain_work_ahead(struct grain *grain);
