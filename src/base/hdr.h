/* How light that is brighter than white is fitted to the screen, in pictures and clips alike. */
#pragma once

#include <math.h>

/* In nits. HDR's diffuse white, by ITU-R BT.2408; and the screen that HLG is defined on. */
enum { HDR_WHITE = 203, HDR_USUAL_PEAK = 1000, HDR_HIGHEST_PEAK = 10000 };
/* Light up to this share of white is shown as it is. */
#define HDR_KNEE 0.5f

/* For a picture whose brightest light is `peak` whites, at least 1. */
static inline float hdr_bend(float peak)
{
	return 1 / (1 - HDR_KNEE) - 1 / (peak - HDR_KNEE);
}

/* Above the knee, a hyperbola that leaves it smoothly and takes the peak to white. A pixel's
 * channels share the factor of its brightest, so its hue stays. */
static inline float hdr_factor(float brightest, float bend)
{
	float over = (brightest - HDR_KNEE + fabsf(brightest - HDR_KNEE)) / 2;
	return 1 - over * over * bend / ((1 + over * bend) * (over + HDR_KNEE));
}
