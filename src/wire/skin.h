/* A model's texture: what the player asks of vitrine-load, and the form of its answer. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Where a picture lies in a larger file. Zeroed means all of it. */
struct skin_span {
	uint32_t text_at,
		text_size; /* if not 0, the rest counts within this base64, once decoded */
	uint32_t at, size;
};

/* Told from other requests by its size. No padding: these bytes are part of the cache's key. */
struct skin_request {
	struct skin_span span;
	uint32_t longest_side, most_texels; /* a larger picture is shrunk */
	uint32_t keeps_alpha;               /* else it is opaque, whatever its alpha says */
};

/* Followed by each mipmap's premultiplied RGBA, top row first, down to 1 x 1. */
struct skin_header {
	int32_t width, height;
};

static inline int skin_side(int side, int level)
{
	return side >> level ?: 1;
}

int skin_level_count(struct skin_header header);
/* With the header. */
size_t skin_size(struct skin_header header);
bool skin_valid(const void *bytes, size_t size);
/* The bytes that base64 in a JSON string stands for. Free with g_free(). */
uint8_t *skin_decode_text(const char *text, size_t length, size_t *size);
