/* Brightness as four layers of diagonal pen lines: for the hatch scene and effect. */
#pragma once

#include <stdint.h>

/* Pixels between one layer's lines along a row. `spacing` is that at 1080p; `scale` the view's. */
int tone_period(int spacing, float scale);
/* The brightness, 0 to 255, below which some layer inks the pixel x from the left and y from the
 * bottom, both within one period. */
uint8_t tone_threshold(int period, int stroke, int x, int y);

/* In an engraving, a pixel goes from paper to ink over this much of the range of brightness. */
#define TONE_RAMP 0.125f
/* The first two layers as an engraver cuts them: each begins as a hairline, and they swell until
 * black is solid. Fills a period's rows, from the bottom, with the brightness at which each pixel
 * begins to be inked. */
void tone_engrave(int period, uint8_t *thresholds);
