/* One buffer view of EXT_meshopt_compression or KHR_meshopt_compression. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct packed {
	const uint8_t *bytes;
	size_t size;
	size_t count, stride; /* of its elements, once unpacked */
	const char *mode, *filter;
};

/* False for a mode, a filter or a version of the stream that came after those extensions. */
bool unpack_is_known(const struct packed *packed);
/* For one that is known. NULL if it is damaged. */
GBytes *unpack(const struct packed *packed);
