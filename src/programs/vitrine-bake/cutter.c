#include "programs/vitrine-bake/cutter.h"

#include <string.h>

struct cutter *cutter_create(struct loaf *loaf, int width, int height)
{
	struct cutter cutter = {loaf, width, height,
				.ring = g_malloc_n(TILE_SIDE, 4 * (size_t)width),
				.tiles = g_array_new(FALSE, FALSE, sizeof(struct baked_tile))};
	return g_memdup2(&cutter, sizeof cutter);
}

void cutter_destroy(void *data)
{
	struct cutter *cutter = data;
	g_array_unref(cutter->tiles);
	g_free(cutter->ring);
	g_free(cutter);
}

static uint8_t *row_of(const struct cutter *cutter, int row)
{
	return cutter->ring + (size_t)(row % TILE_SIDE) * cutter->width * 4;
}

/* Past the picture's edge its last pixel is repeated. */
static void cut(struct cutter *cutter, int column)
{
	static uint8_t rgba[TILE_BYTES];
	uint8_t *to = rgba;
	for (int y = -1; y <= TILE_STEP; y++) {
		const uint8_t *row =
			row_of(cutter, CLAMP(cutter->bands * TILE_STEP + y, 0, cutter->height - 1));
		for (int x = -1; x <= TILE_STEP; x++, to += 4)
			memcpy(to, row + 4L * CLAMP(column * TILE_STEP + x, 0, cutter->width - 1),
			       4);
	}
	struct baked_tile tile = loaf_add_tile(cutter->loaf, rgba);
	g_array_append_val(cutter->tiles, tile);
}

void cutter_add_row(struct cutter *cutter, const uint8_t *row)
{
	memcpy(row_of(cutter, cutter->rows++), row, 4 * (size_t)cutter->width);
	for (; cutter->bands < pyramid_span(cutter->height, 0) &&
	       cutter->rows >= MIN((cutter->bands + 1) * TILE_STEP + 1, cutter->height);
	     cutter->bands++)
		for (int column = 0; column < pyramid_span(cutter->width, 0); column++)
			cut(cutter, column);
	if (cutter->rows == cutter->height)
		g_clear_pointer(&cutter->ring, g_free);
}
