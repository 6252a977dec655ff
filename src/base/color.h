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

/* A channel as an amount of light. */
static inline float color_linear(float channel)
{
	return channel <= 0.04045f ? channel / 12.92f : powf((channel + 0.055f) / 1.055f, 2.4f);
}

/* The reverse. */
static inline float color_encoded(float light)
{
	return light <= 0.0031308f ? light * 12.92f : 1.055f * powf(light, 1 / 2.4f) - 0.055f;
}

static inline float color_luminance(struct color color)
{
	return color_luma((struct color){color_linear(color.r), color_linear(color.g),
					 color_linear(color.b), 1});
}

/* WCAG's ratio, from 1 to 21, of two colours taken as opaque. Text wants 4.5, and shapes 3. */
static inline float color_contrast(struct color a, struct color b)
{
	float one = color_luminance(a) + 0.05f, other = color_luminance(b) + 0.05f;
	return fmaxf(one, other) / fminf(one, other);
}

/* WCAG's least, for large type. */
enum { LEAST_CONTRAST = 3 };

/* Whichever of the two stands out more on a ground; the first if they tie. */
static inline struct color color_clearer(struct color ground, struct color one, struct color other)
{
	return color_contrast(one, ground) >= color_contrast(other, ground) ? one : other;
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
