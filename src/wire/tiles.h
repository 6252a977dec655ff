/* A picture cut into tiles at every halving of its size: the file in which vitrine-load stores
 * them, and how vitrine-tile hands them to the player. Level 0 is the picture's own pixels. */
#pragma once

#include "base/geometry.h"
#include "wire/wire.h"

enum {
	TILE_SIDE = 256,
	TILE_STEP = TILE_SIDE - 2, /* the rim repeats its neighbours, so filtering finds no seam */
	TILE_BYTES = TILE_SIDE * TILE_SIDE * 4, /* premultiplied RGBA */
	TILE_BUFFERS = 8,                       /* in the memory that the two share */
	PYRAMID_LONGEST = 1000000,
	PYRAMID_MOST_LEVELS = 13,
	PYRAMID_FORMAT = 2,
};

/* Upright. */
struct pyramid_shape {
	int32_t width, height, transparent;
};

struct tile_key {
	int32_t level, column, row;
};

enum tiles_message {
	/* From vitrine-load, before its answer. */
	PYRAMID_PROGRESS = WIRE_OWN, /* a float from 0 to 1 */
	PYRAMID_CRAMPED,             /* the problem that follows is want of room */
	/* To vitrine-tile, first, a tiles_request with the file and the buffers, and for a drawing
	   what has been mended in it; a pyramid_shape comes back. */
	TILES_OPEN_PYRAMID,
	TILES_OPEN_DRAWING,
	TILES_OPEN_BAKED,
	TILES_UNSEEN, /* before the shape: its ink is lost on the background that was given */
	TILES_SHAPE,
	/* A tile_key. The buffers are filled in turn, round and round. */
	TILES_WANT,
	TILES_FILLED,
};

struct tiles_request {
	uint8_t ground; /* an enum pixels_ground */
	uint8_t background[3];
};

/* A WIRE_REQUEST to vitrine-load, with the picture and an empty file to write. */
struct pyramid_request {
	int64_t most_bytes;
};

/* The file has this, an entry for each tile by pyramid_index(), and then the tiles. */
struct pyramid_header {
	uint64_t checksum; /* of the rest of the header */
	int64_t file_size;
	int32_t format;
	struct pyramid_shape shape;
};

/* A JPEG of the colours; then, unless the tile is opaque, a grey one of its alpha. */
struct pyramid_entry {
	uint64_t checksum;
	int64_t offset;
	uint32_t color_size, alpha_size;
};

static inline int pyramid_length(int full_length, int level)
{
	return ((full_length - 1) >> level) + 1;
}

/* How many tiles lie along a side. */
static inline int pyramid_span(int full_length, int level)
{
	return (pyramid_length(full_length, level) - 1) / TILE_STEP + 1;
}

static inline bool tile_key_equal(struct tile_key a, struct tile_key b)
{
	return a.level == b.level && a.column == b.column && a.row == b.row;
}

bool pyramid_shape_valid(struct pyramid_shape shape);
/* The first level that is a single tile. */
int pyramid_top(struct pyramid_shape shape);
int64_t pyramid_index(struct pyramid_shape shape, struct tile_key key);
int64_t pyramid_tile_count(struct pyramid_shape shape);
uint64_t pyramid_header_checksum(const struct pyramid_header *header);
/* Whether the file begins with a sound header, and is as long as that says. Blocks. */
bool pyramid_read_header(int fd, struct pyramid_header *header);
