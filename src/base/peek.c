#include "base/peek.h"

#include <glib.h>
#include <string.h>
#include <unistd.h>

const uint8_t *peek_bytes(struct peek *peek, uint64_t at, unsigned count)
{
	if (at > PEEK_FARTHEST)
		return NULL;
	if (at < peek->start || at + count > peek->start + peek->size) {
		ssize_t size = pread(peek->fd, peek->window, PEEK_WINDOW, (off_t)at);
		peek->size = MAX(size, 0);
		peek->start = at;
	}
	return at + count <= peek->start + peek->size ? peek->window + (at - peek->start) : NULL;
}

uint64_t peek_number(struct peek *peek, uint64_t at, unsigned size)
{
	const uint8_t *bytes = peek_bytes(peek, at, size);
	uint64_t number = 0;
	for (unsigned i = 0; bytes && i < size; i++)
		number = number << 8 | bytes[peek->little ? size - 1 - i : i];
	return number;
}

bool peek_has(struct peek *peek, uint64_t at, const char *text)
{
	const uint8_t *bytes = peek_bytes(peek, at, strlen(text));
	return bytes && memcmp(bytes, text, strlen(text)) == 0;
}

bool peek_goes_on(struct peek *peek, uint64_t at)
{
	return peek->steps-- > 0 && peek_bytes(peek, at, 1);
}

uint64_t peek_png_chunk(struct peek *peek, const char *type)
{
	for (uint64_t at = 8; peek_goes_on(peek, at) && !peek_has(peek, at + 4, "IDAT");
	     at += 12 + peek_number(peek, at, 4))
		if (peek_has(peek, at + 4, type))
			return at + 8;
	return 0;
}

uint64_t peek_tiff_tag(struct peek *peek, uint64_t directory, unsigned tag, bool big)
{
	uint64_t count = directory ? peek_number(peek, directory, big ? 8 : 2) : 0;
	for (uint64_t at = directory + (big ? 8 : 2); count-- > 0 && peek_goes_on(peek, at);
	     at += big ? 20 : 12)
		if (peek_number(peek, at, 2) == tag)
			return at;
	return 0;
}

uint64_t peek_tiff_number(struct peek *peek, uint64_t directory, unsigned tag, bool big)
{
	enum { TYPE_SHORT = 3 };
	uint64_t entry = peek_tiff_tag(peek, directory, tag, big);
	unsigned size = peek_number(peek, entry + 2, 2) == TYPE_SHORT ? 2 : 4;
	return entry ? peek_number(peek, entry + (big ? 12 : 8), size) : 0;
}

uint64_t peek_tiff_begin(struct peek *peek, bool *big)
{
	peek->little = peek_has(peek, 0, "II");
	*big = peek_number(peek, 2, 2) == 43;
	return *big ? peek_number(peek, 8, 8) : peek_number(peek, 4, 4);
}
