#include "base/ink.h"

#include <glib.h>

enum { FAINTEST = 16, REACH = 2, BLEND_STEP = 24, GROUNDS = GROUND_GREY + 1 };
enum { LEVELS = 16, INKS = LEVELS * LEVELS * LEVELS };
#define LEAST_CONTRAST 1.6f
#define LEAST_TINT 0.6f

struct color ground_color(enum ground ground)
{
	return ground == GROUND_SLATE  ? (struct color){0.09f, 0.086f, 0.1f, 1}
	       : ground == GROUND_GREY ? (struct color){0.5f, 0.5f, 0.5f, 1}
				       : (struct color){0.957f, 0.945f, 0.918f, 1};
}

static const uint8_t *pixel_at(const struct image *image, int x, int y)
{
	x = CLAMP(x, 0, image->width - 1), y = CLAMP(y, 0, image->height - 1);
	return image->rgba + ((size_t)y * image->width + x) * 4;
}

static int alpha_at(const struct image *image, int x, int y)
{
	return pixel_at(image, x, y)[3];
}

static int lightness(const uint8_t *pixel)
{
	return (pixel[0] + pixel[1] + pixel[2]) * 85 / pixel[3];
}

/* Where a fine line meets the fill behind it, a pixel has a colour that is in neither. */
static bool is_blend(const struct image *image, int x, int y)
{
	int own = lightness(pixel_at(image, x, y));
	bool lighter = false, darker = false;
	for (int i = 0; i < 9; i++) {
		const uint8_t *beside = pixel_at(image, x + i % 3 - 1, y + i / 3 - 1);
		if (beside[3] < FAINTEST)
			continue;
		lighter |= lightness(beside) > own + BLEND_STEP;
		darker |= lightness(beside) < own - BLEND_STEP;
	}
	return lighter && darker;
}

static bool is_outline(const struct image *image, int x, int y)
{
	int alpha = alpha_at(image, x, y);
	return alpha >= FAINTEST && (4 * alpha_at(image, x - REACH, y) < alpha ||
				     4 * alpha_at(image, x + REACH, y) < alpha ||
				     4 * alpha_at(image, x, y - REACH) < alpha ||
				     4 * alpha_at(image, x, y + REACH) < alpha);
}

/* Yellow on white has little contrast, and is seen by its colour. */
static bool is_lost(int ink, struct color ground)
{
	int red = ink / LEVELS / LEVELS, green = ink / LEVELS % LEVELS, blue = ink % LEVELS;
	const float top = LEVELS - 1;
	struct color color = {red / top, green / top, blue / top, 1};
	return color_contrast(color, ground) < LEAST_CONTRAST &&
	       fabsf(color.r - ground.r) < LEAST_TINT && fabsf(color.g - ground.g) < LEAST_TINT &&
	       fabsf(color.b - ground.b) < LEAST_TINT;
}

static int ink_of(const uint8_t *pixel)
{
	int ink = 0;
	for (int i = 0; i < 3; i++)
		ink = ink * LEVELS +
		      MIN((pixel[i] * (LEVELS - 1) + pixel[3] / 2) / pixel[3], LEVELS - 1);
	return ink;
}

enum ground ink_ground(const struct image *artwork, const uint8_t background[3])
{
	int64_t counts[INKS] = {0}, all = 0, lost[GROUNDS] = {0};
	for (int y = 0; y < artwork->height; y++) {
		const uint8_t *pixel = artwork->rgba + (size_t)y * artwork->width * 4;
		for (int x = 0; x < artwork->width; x++, pixel += 4) {
			if (!is_outline(artwork, x, y) || is_blend(artwork, x, y))
				continue;
			counts[ink_of(pixel)]++;
			all++;
		}
	}
	const struct color own = {background[0] / 255.0f, background[1] / 255.0f,
				  background[2] / 255.0f};
	enum ground best = GROUND_OWN;
	for (enum ground ground = GROUND_OWN; ground <= GROUND_GREY; ground++) {
		struct color color = ground == GROUND_OWN ? own : ground_color(ground);
		for (int ink = 0; ink < INKS; ink++)
			if (counts[ink] && is_lost(ink, color))
				lost[ground] += counts[ink];
		if (4 * lost[best] > all && 2 * lost[ground] < lost[best])
			best = ground;
	}
	return best;
}
