/* The baked file of one page at one size, in the making. */
#pragma once

#include "wire/baked.h"

struct loaf {
	int width, height;
	json_t *sources, *notes, *states; /* as the index has them */
	bool right_to_left;
	GByteArray *bytes;  /* the header's room, and the tiles' pictures */
	GArray *tiles;      /* of struct baked_tile */
	GHashTable *packed; /* the tiles so far, by a digest of their pixels */
};

struct loaf *loaf_create(int width, int height);
void loaf_destroy(struct loaf *loaf);

/* Unless it is there already, or there are very many. */
void loaf_note(struct loaf *loaf, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Stores TILE_BYTES of premultiplied RGBA. */
struct baked_tile loaf_add_tile(struct loaf *loaf, const uint8_t *rgba);
bool loaf_is_full(const struct loaf *loaf);
/* Replaces the file atomically, if the player would take it. Gives its size, or 0. */
size_t loaf_write(struct loaf *loaf, const char *path, struct error *error);
