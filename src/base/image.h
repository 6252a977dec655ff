/* Pixels in memory, top row first, with no padding between rows. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/error.h"

struct image {
	int width, height;
	uint8_t *rgba; /* premultiplied */
};

/* An opaque picture, as a screen shows it; free with g_free(). */
void *image_encode_png(const struct image *image, size_t *size, struct error *error);
/* The same as a file, which is replaced atomically. */
bool image_write_png(const struct image *image, const char *path, struct error *error);
