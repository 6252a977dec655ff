#include "wire/skin.h"

#include <glib.h>
#include <string.h>

#include "wire/pixels.h"

int skin_level_count(struct skin_header header)
{
	return (int)g_bit_storage(MAX(header.width, header.height));
}

size_t skin_size(struct skin_header header)
{
	size_t size = sizeof header;
	for (int level = 0; level < skin_level_count(header); level++)
		size += (size_t)4 * skin_side(header.width, level) *
			skin_side(header.height, level);
	return size;
}

bool skin_valid(const void *bytes, size_t size)
{
	struct skin_header header;
	if (size < sizeof header)
		return false;
	memcpy(&header, bytes, sizeof header);
	return MIN(header.width, header.height) >= 1 &&
	       MAX(header.width, header.height) <= PIXELS_MAX_SIDE && size == skin_size(header);
}

uint8_t *skin_decode_text(const char *text, size_t length, size_t *size)
{
	uint8_t *bytes = g_malloc(length / 4 * 3 + 3);
	*size = g_base64_decode_step(text, length, bytes, &(int){0}, &(unsigned){0});
	return bytes;
}
