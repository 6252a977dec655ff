#include "effects/noise.h"

#include <math.h>
#include <stddef.h>

enum { SIDE = 64 };

/* A few plane waves that fit the texture a whole number of times, and so leave no seam. */
bool noise_init(struct texture *noise, struct gfx *gfx, struct error *error)
{
	static const struct {
		int across, down, phase;
	} WAVES[] = {{6, 1, 3},  {4, 4, 41},  {1, 7, 22}, {-3, 5, 57}, {-6, 3, 12},
		     {7, 5, 30}, {-2, 8, 48}, {3, -2, 7}, {-8, 2, 19}};
	float sine[SIDE];
	for (int i = 0; i < SIDE; i++)
		sine[i] = sinf(2 * (float)M_PI * i / SIDE);

	uint8_t pixels[SIDE][SIDE];
	for (int y = 0; y < SIDE; y++)
		for (int x = 0; x < SIDE; x++) {
			float sum = 0;
			for (size_t i = 0; i < sizeof(WAVES) / sizeof(*WAVES); i++)
				sum += sine[(unsigned)(WAVES[i].across * x + WAVES[i].down * y +
						       WAVES[i].phase) %
					    SIDE];
			float value = sum / sqrtf(16 + sum * sum);
			pixels[y][x] = (uint8_t)lroundf(127.5f * (1 + value));
		}
	return texture_init(noise, gfx,
			    &(struct texture_spec){SIDE, SIDE, TEXTURE_LUMINANCE, .smooth = true,
						   .repeat = true, .pixels = pixels},
			    error);
}
