#pragma once

#include <stdbool.h>

#include <math.h>
#include <stdint.h>

/* sRGB, 0 to 1, not premultiplied. */
struct color {
	float r, g, b, a;
};

static inline float color_luma(struct color color)
{
	return 0.2126f * color.r + 0.7152f * color.g + 0.0722f * color.b;
}

static inline struct color color_mix(struct color from, struct color to, float amount)
{
	return (struct color){from.r + (to.r - from.r) * amount, from.g + (to.g - from.g) * amount,
			      from.b + (to.b - from.b) * amount, from.a + (to.a - from.a) * amount};
}

static inline struct color color_with_alpha(struct color color, float alpha)
{
	color.a = alpha;
	return color;
}

/* Its first `count` channels. */
static inline void color_to_bytes(struct color color, uint8_t *bytes, int count)
{
	const float channels[] = {color.r, color.g, color.b, color.a};
	for (int i = 0; i < count; i++)
		bytes[i] = (uint8_t)lroundf(fminf(fmaxf(channels[i], 0), 1) * 255);
}

static inline bool color_equal(struct color a, struct color b)
{
	return a.r == b.r && a.g == b.g && a.b == b.b && a.a == b.a;
}
