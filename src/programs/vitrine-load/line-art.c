#include "programs/vitrine-load/line-art.h"

#include <glib.h>

/* A scanner gives paper as an uneven grey or cream, no darker than this. */
enum { DARKEST_PAPER = 160 };

struct census {
	int64_t solid, light, dark;
	int64_t levels[256]; /* of solid pixels, by their darkest channel */
};

static int darkest_channel(const uint8_t *pixel)
{
	return MIN(MIN(pixel[0], pixel[1]), pixel[2]);
}

static uint8_t *row_of(const struct image *image, struct rect area, int y)
{
	return image->rgba + 4 * ((size_t)(area.y + y) * image->width + area.x);
}

static void take_census(struct census *census, const struct image *image, struct rect area)
{
	for (int y = 0; y < area.height; y++) {
		const uint8_t *pixel = row_of(image, area, y);
		for (int x = 0; x < area.width; x++, pixel += 4)
			census->levels[darkest_channel(pixel)] += pixel[3] == 255;
	}
	for (int level = 0; level < 256; level++)
		*(level < DARKEST_PAPER ? &census->dark : &census->light) += census->levels[level];
	census->solid = census->light + census->dark;
}

/* A cut-out has paper if its shapes are filled with white; but white alone is its ink. */
static bool has_paper(const struct census *census, struct rect area)
{
	return census->solid > rect_area(area) * 9 / 10 ||
	       (census->light > census->dark && census->dark > census->solid / 100);
}

static int level_under(const struct census *census, int64_t lighter_pixels)
{
	int level = 255;
	while (level > DARKEST_PAPER && (lighter_pixels -= census->levels[level]) > 0)
		level--;
	return level;
}

/* The darkest that the paper gets. Noise seldom strays four times as far as its quartile. */
static int white_of(const struct census *census)
{
	int median = level_under(census, census->light / 2);
	int quartile = level_under(census, census->light * 3 / 4);
	return census->light ? MAX(median - 4 * (median - quartile), DARKEST_PAPER) : 255;
}

void line_art_lift(struct image *image, struct rect area)
{
	struct census census = {0};
	take_census(&census, image, area);
	if (!has_paper(&census, area))
		return;
	int white = white_of(&census);
	uint8_t bleached[256];
	for (int level = 0; level < 256; level++)
		bleached[level] = MIN(level * 255 / white, 255);
	for (int y = 0; y < area.height; y++) {
		uint8_t *pixel = row_of(image, area, y);
		for (int x = 0; x < area.width; x++, pixel += 4) {
			for (int i = 0; i < 3; i++)
				pixel[i] = MIN(bleached[pixel[i]], pixel[3]);
			int paper = darkest_channel(pixel);
			for (int i = 0; i < 4; i++)
				pixel[i] -= paper;
		}
	}
}
