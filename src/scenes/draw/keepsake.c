#include "scenes/draw/keepsake.h"

/* The eraser may leave a fringe of what it went over, too faint to be a drawing. */
enum { FAINTEST_PAINT = 128 };

static uint8_t over(const uint8_t *pixel, int channel, int under)
{
	return (uint8_t)MIN(pixel[channel] + (under * (255 - pixel[3]) + 127) / 255, 255);
}

static struct image develop(void *data)
{
	const struct keepsake *keepsake = data;
	struct image image = sheet_flatten(keepsake->sheet);
	const uint8_t *art = keepsake->art ? picture_pixels(keepsake->art) : NULL;
	uint8_t paper[3];
	color_to_bytes(keepsake->paper, paper, 3);
	bool painted = false;
	for (size_t at = 0; at < 4 * (size_t)image.width * image.height; at += 4) {
		uint8_t *pixel = image.rgba + at;
		painted |= pixel[3] >= FAINTEST_PAINT;
		for (int i = 0; i < 3; i++) {
			uint8_t level = over(pixel, i, paper[i]);
			pixel[i] = art ? over(art + at, i, level) : level;
		}
		pixel[3] = 255;
	}
	if (!painted)
		g_clear_pointer(&image.rgba, g_free);
	return image;
}

static void release(void *data)
{
	struct keepsake *keepsake = data;
	sheet_destroy(keepsake->sheet);
	picture_release(keepsake->art);
	g_free(keepsake);
}

void keepsake_save(struct keepsake keepsake, struct saver *saver, struct saving saving)
{
	saving.develop = develop;
	saving.release = release;
	saving.data = g_memdup2(&keepsake, sizeof keepsake);
	saver_add(saver, saving);
}
