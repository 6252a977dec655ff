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

/* Moves `at` past a JSON escape, and gives its character if base64 has that. */
static char unescape(const char **at, const char *end)
{
	enum { NUMBERED = sizeof "\\u002b" - 1 };
	const char *escape = *at;
	if (end - escape >= NUMBERED && escape[1] == 'u') {
		*at += NUMBERED;
		return (char)(g_ascii_xdigit_value(escape[4]) * 16 +
			      g_ascii_xdigit_value(escape[5]));
	}
	*at += MIN(2, end - escape);
	return (*at)[-1] == '/' ? '/' : ' ';
}

uint8_t *skin_decode_text(const char *text, size_t length, size_t *size)
{
	uint8_t *bytes = g_malloc(length / 4 * 3 + 3);
	int state = 0;
	unsigned saved = 0;
	*size = 0;
	for (const char *end = text + length; text < end;) {
		const char *escape = memchr(text, '\\', end - text) ?: end;
		*size += g_base64_decode_step(text, escape - text, bytes + *size, &state, &saved);
		text = escape;
		if (text < end)
			*size += g_base64_decode_step(&(char){unescape(&text, end)}, 1,
						      bytes + *size, &state, &saved);
	}
	return bytes;
}
