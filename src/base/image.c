#include "base/image.h"

#include <glib.h>
#include <png.h>

#include "base/text.h"

void *image_encode_png(const struct image *image, size_t *size, struct error *error)
{
	size_t pixels = (size_t)image->width * image->height;
	g_autofree uint8_t *rgb = g_malloc(pixels * 3);
	for (size_t i = 0; i < pixels; i++)
		memcpy(&rgb[i * 3], &image->rgba[i * 4], 3);

	png_image png = {.version = PNG_IMAGE_VERSION,
			 .width = image->width,
			 .height = image->height,
			 .format = PNG_FORMAT_RGB,
			 .flags = PNG_IMAGE_FLAG_FAST};
	*size = PNG_IMAGE_PNG_SIZE_MAX(png);
	g_autofree void *bytes = g_malloc(*size);
	if (png_image_write_to_memory(&png, bytes, size, 0, rgb, 0, NULL))
		return g_steal_pointer(&bytes);
	error_set(error, "cannot make a PNG: %s", png.message);
	return NULL;
}

bool image_write_png(const struct image *image, const char *path, struct error *error)
{
	size_t size;
	g_autofree void *bytes = image_encode_png(image, &size, error);
	return bytes && text_write(path, bytes, size, 0666, error);
}
