/* A page as a browser drew it: the file that vitrine-bake writes, and that the player and
 * vitrine-tile read. It is a stored format, which docs/storage.md describes. */
#pragma once

#include <glib.h>
#include <jansson.h>

#include "wire/tiles.h"

#define BAKED_FOLDER "vitrine-baked"
#define BAKED_EXTENSION "baked"
#define BAKED_MAGIC "vitrine baked\n"
#define BAKED_DAMAGED "its baked file is damaged"
#define BAKED_ADVICE "; run: vitrine bake SHOW"
#define BAKED_SUM G_CHECKSUM_MD5

enum {
	BAKED_FORMAT = 1,
	BAKED_WIDEST = 16384,
	BAKED_LONGEST = 200000,
	BAKED_FAR = 1000000, /* a scroll position that is never reached */
	BAKED_MOST_STATES = 64,
	BAKED_MOST_LAYERS = 256, /* of a state */
	BAKED_MOST_TILES = 500000,
	BAKED_MOST_INDEX = 8 << 20,
	BAKED_MOST_BYTES = 512 << 20,
	BAKED_MOST_PACKED = 2 * TILE_BYTES,
	BAKED_LEVELS = 6, /* only the first is stored; each of the rest halves the one before */
};

/* The file has this, the tiles' pictures, a table of the tiles, and an index in JSON. */
struct baked_header {
	char magic[16];
	uint32_t format;
	uint32_t table_offset, tile_count, index_size;
	uint64_t checksum; /* of the table and the index */
};

/* A JPEG, or a PNG whose colour is premultiplied; or with no size, all of one colour. */
struct baked_tile {
	uint64_t checksum;
	uint32_t offset, size;
	uint8_t mean[4];  /* premultiplied; its alpha is 255 only if every pixel's is */
	uint8_t clear[4]; /* so many pixels at its left, top, right and bottom are */
};

/* Of scroll positions, or of rows. */
struct interval {
	int from, to;
};

/* A link, or the frame of a clip. */
struct baked_spot {
	const char *address;
	struct rect area;
	bool continues; /* it is another line of the link before */
	bool is_clip, muted, has_controls;
};

/* A picture that scrolls in a way of its own. Its clips lie beneath it, and show through holes. */
struct baked_layer {
	struct rect area;     /* on the page, while that is at its top */
	struct rect solid;    /* where it keeps fingers from what lies beneath */
	struct rect through;  /* unless empty, it is seen only behind this part of the next layer */
	struct interval held; /* while the page scrolls through these, it stands still */
	struct interval shown;  /* outside these it is not there */
	struct interval window; /* it is seen only in these rows of the page */
	int first_tile, first_spot, spot_count;
};

/* The page as one ending of its address makes it. */
struct baked_state {
	const char *ending; /* "#menu" or "?day=2"; empty for the first */
	int height;
	int first_layer, layer_count; /* from the bottom up */
	int body;                     /* which of those is the page itself */
	const json_t *anchors;        /* by name, a scroll position; below 0 to stay */
};

struct baked_source {
	const char *name; /* as the browser asked for it, from the show's folder */
	const char *sum;  /* empty if there was no such file */
};

struct baked {
	int width, height; /* of the view */
	bool right_to_left;
	GArray *sources, *states, *layers, *spots;
	GPtrArray *notes; /* what was lost or refused */
	struct baked_tile *tiles;
	int tile_count;
	json_t *index; /* which owns the texts */
};

#define BAKED_ITEM(baked, type, index) \
	(&g_array_index((baked)->type##s, struct baked_##type, index))

/* Checks all but the tiles' pictures. Blocks. */
struct baked *baked_read(int fd, struct error *error);
/* Takes NULL. */
void baked_destroy(struct baked *baked);
/* A tile's picture, into BAKED_MOST_PACKED bytes. Fails if it is not as it was written. */
bool baked_read_tile(const struct baked_tile *tile, int fd, uint8_t *packed);
/* Reads them all. */
bool baked_verify(const struct baked *baked, int fd, struct error *error);

/* The state that an address leads to: by its whole ending, else by its query, else the first. */
int baked_find_state(const struct baked *baked, const char *address);
/* The folder with a page's bakes, from the show's folder. `name` is the page's. */
char *baked_folder_of(const char *name);

/* As vitrine-tile is asked for it. */
static inline struct tile_key baked_key(int layer, int level, int column, int row)
{
	return (struct tile_key){layer * BAKED_LEVELS + level, column, row};
}

static inline const struct baked_tile *
baked_tile_at(const struct baked *baked, const struct baked_layer *layer, int column, int row)
{
	return &baked->tiles[layer->first_tile + row * pyramid_span(layer->area.width, 0) + column];
}
