#include "base/ink.h"

#include <glib.h>

enum { FAINTEST = 16, REACH = 2, GROUNDS = GROUND_GREY + 1 };
#define LEAST_SEEN 1.6f

struct color ground_color(enum ground ground)
{
	return ground == GROUND_SLATE  ? (struct color){0.09f, 0.086f, 0.1f, 1}
	       : ground == GROUND_GREY ? (struct color){0.5f, 0.5f, 0.5f, 1}
				       : (struct color){0.957f, 0.945f, 0.918f, 1};
}

static int alpha_at(const struct image *image, int x, int y)
{
	x = CLAMP(x, 0, image->width - 1), y = CLAMP(y, 0, image->height - 1);
	return image->rgba[((size_t)y * image->width + x) * 4 + 3];
}

static bool is_outline(const struct image *image, int x, int y)
{
	int alpha = alpha_at(image, x, y);
	return alpha >= FAINTEST && (4 * alpha_at(image, x - REACH, y) < alpha ||
				     4 * alpha_at(image, x + REACH, y) < alpha ||
				     4 * alpha_at(image, x, y - REACH) < alpha ||
				     4 * alpha_at(image, x, y + REACH) < alpha);
}

enum ground ink_ground(const struct image *artwork, const uint8_t background[3])
{
	/* Contrast goes by luminance alone, so the outline is sorted by that. */
	int64_t counts[256] = {0}, all = 0, lost[GROUNDS] = {0};
	float light[256];
	for (int i = 0; i < 256; i++)
		light[i] = color_linear(i / 255.0f);
	for (int y = 0; y < artwork->height; y++) {
		const uint8_t *pixel = artwork->rgba + (size_t)y * artwork->width * 4;
		for (int x = 0; x < artwork->width; x++, pixel += 4) {
			if (!is_outline(artwork, x, y))
				continue;
			float channels[3];
			for (int i = 0; i < 3; i++)
				channels[i] = light[MIN(pixel[i] * 255 / pixel[3], 255)];
			float sum =
				color_luma((struct color){channels[0], channels[1], channels[2]});
			counts[MIN((int)(sqrtf(sum) * 255), 255)]++;
			all++;
		}
	}
	const struct color own = {background[0] / 255.0f, background[1] / 255.0f,
				  background[2] / 255.0f};
	enum ground best = GROUND_OWN;
	for (enum ground ground = GROUND_OWN; ground <= GROUND_GREY; ground++) {
		struct color color = ground == GROUND_OWN ? own : ground_color(ground);
		for (int i = 0; i < 256; i++) {
			float grey = color_encoded((float)(i * i) / (255 * 255));
			if (color_contrast((struct color){grey, grey, grey}, color) < LEAST_SEEN)
				lost[ground] += counts[i];
		}
		if (4 * lost[best] > all && 2 * lost[ground] < lost[best])
			best = ground;
	}
	return best;
}
