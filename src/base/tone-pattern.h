/* Brightness as four layers of diagonal pen lines: for the hatch scene and effect. */
#pragma once

#include <stdint.h>

/* Pixels between one layer's lines along a row. `spacing` is that at 1080p; `scale` the view's. */
int tone_period(int spacing, float scale);
/* The brightness, 0 to 255, below which some layer inks the pixel x from the left and y from the
 * bottom, both within one period. */
uint8_t tone_threshold(int period, int stroke, int x, int y);
