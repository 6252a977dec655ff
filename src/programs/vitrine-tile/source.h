/* Where tiles come from. A program has just one source, for as long as it runs. */
#pragma once

#include "wire/tiles.h"

struct source {
	/* Each confines the program as far as it can. */
	bool (*open)(const struct wire_message *request, struct pyramid_shape *shape,
		     struct error *error);
	bool (*fill)(struct tile_key key, uint8_t *rgba, struct error *error);
};

extern const struct source stored_source, drawn_source, baked_source;
