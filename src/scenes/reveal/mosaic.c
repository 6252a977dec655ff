#include "scenes/reveal/mosaic.h"

#include <string.h>

#include <glib.h>

#include "scenes/lanes.h"

/* Damage is gathered in blocks, so that a long stroke is not one great box. At 1080p their sides
 * fall on those of a GPU's tiles, so that none is loaded twice. */
enum { BLOCK = 16, BLOCK_COLUMNS = BLOCK * CELLS_A_TILE + LANES };

/* For each column of the grid in a block, over the points of one row of tiles. */
struct summary {
	uint8_t least[BLOCK_COLUMNS], most[BLOCK_COLUMNS], moved[BLOCK_COLUMNS];
};

void mosaic_init(struct mosaic *mosaic, int width, int height, int cell)
{
	int side = cell * CELLS_A_TILE;
	int columns = (width + side - 1) / side, rows = (height + side - 1) / side;
	*mosaic = (struct mosaic){.width = width,
				  .height = height,
				  .columns = columns,
				  .rows = rows,
				  .side = side,
				  .tiles = g_new0(struct tile, (size_t)columns * rows),
				  .grid_columns = in_whole_lanes(columns * CELLS_A_TILE + 1),
				  .grid_rows = in_whole_bands(rows * CELLS_A_TILE + 1)};
	mosaic->levels_before = g_malloc0_n(mosaic->grid_rows, mosaic->grid_columns);
}

void mosaic_finish(struct mosaic *mosaic)
{
	g_free(mosaic->tiles);
	g_free(mosaic->levels_before);
	*mosaic = (struct mosaic){0};
}

/* Of the blocks that a tile overlaps. */
static struct pixels_range colors_in(const struct mosaic *mosaic, int index,
				     const struct pixels_range *colors, int block)
{
	int side = mosaic->side, blocks_across = (mosaic->width + block - 1) / block;
	if (side == block)
		return colors[index];
	int left = index % mosaic->columns * side, right = MIN(left + side, mosaic->width);
	int top = index / mosaic->columns * side, bottom = MIN(top + side, mosaic->height);
	struct pixels_range all = {.least = {255, 255, 255, 255}};
	for (int y = top / block; y * block < bottom; y++)
		for (int x = left / block; x * block < right; x++)
			for (int i = 0; i < 4; i++) {
				const struct pixels_range *one = &colors[y * blocks_across + x];
				all.least[i] = MIN(all.least[i], one->least[i]);
				all.most[i] = MAX(all.most[i], one->most[i]);
			}
	return all;
}

void mosaic_set_look(struct mosaic *mosaic, const struct edge *edge,
		     const struct pixels_range *colors, int block)
{
	static const struct pixels_range any = {.most = {255, 255, 255, 255}};
	mosaic->new_look = true;
	for (int i = 0; i < mosaic->columns * mosaic->rows; i++) {
		struct pixels_range range = colors ? colors_in(mosaic, i, colors, block) : any;
		mosaic->tiles[i].limits = edge_limits(edge, &range);
	}
}

static void sum_up_lanes(struct summary *restrict summary, int at, const uint8_t *restrict levels,
			 const uint8_t *restrict before, size_t stride)
{
	for (int i = 0; i < LANES; i++) {
		uint8_t least = 255, most = 0, moved = 0;
#pragma GCC unroll 8
		for (size_t row = 0; row <= CELLS_A_TILE; row++) {
			uint8_t level = levels[row * stride + i];
			least = MIN(least, level);
			most = MAX(most, level);
			moved |= level ^ before[row * stride + i];
		}
		summary->least[at + i] = least;
		summary->most[at + i] = most;
		summary->moved[at + i] = moved;
	}
}

/* Sorts one tile afresh by the points on and inside its border. Returns whether it may look new. */
static bool review_tile(struct tile *tile, const struct summary *summary, int at, bool new_look)
{
	uint32_t moved;
	G_STATIC_ASSERT(sizeof moved == CELLS_A_TILE);
	memcpy(&moved, summary->moved + at, sizeof moved);
	moved |= summary->moved[at + CELLS_A_TILE];
	if (!moved && !new_look)
		return false;
	uint8_t least = 255, most = 0;
#pragma GCC unroll 8
	for (int i = 0; i <= CELLS_A_TILE; i++) {
		least = MIN(least, summary->least[at + i]);
		most = MAX(most, summary->most[at + i]);
	}
	enum tile_kind was = tile->kind;
	tile->kind = most < tile->limits.bare_below       ? TILE_BARE
		     : least > tile->limits.painted_above ? TILE_PAINTED
							  : TILE_EDGE;
	return tile->kind != was || (tile->kind == TILE_EDGE && moved);
}

/* Returns the pixels of the tiles that may look new. */
static struct rect review_block(struct mosaic *mosaic, const uint8_t *levels, struct rect block)
{
	int end = block.x + block.width, side = mosaic->side;
	int first_point = block.x * CELLS_A_TILE / LANES * LANES;
	size_t stride = mosaic->grid_columns;
	struct summary summary = {0};
	struct rect changed = {0};
	for (int y = block.y; y < block.y + block.height; y++) {
		size_t start = stride * y * CELLS_A_TILE;
		for (int x = first_point; x <= end * CELLS_A_TILE; x += LANES)
			sum_up_lanes(&summary, x - first_point, levels + start + x,
				     mosaic->levels_before + start + x, stride);
		struct tile *tiles = mosaic->tiles + (size_t)y * mosaic->columns;
		int left = end, right = 0;
		for (int x = block.x; x < end; x++) {
			if (!review_tile(&tiles[x], &summary, x * CELLS_A_TILE - first_point,
					 mosaic->new_look))
				continue;
			tiles[x].changed = mosaic->version;
			left = MIN(left, x);
			right = x + 1;
		}
		changed = rect_union(
			changed, (struct rect){left * side, y * side, (right - left) * side, side});
	}
	return changed;
}

static void review_box(struct mosaic *mosaic, const uint8_t *levels, struct rect points,
		       struct damage *damage)
{
	int left = MAX(points.x - 1, 0) / CELLS_A_TILE, top = MAX(points.y - 1, 0) / CELLS_A_TILE;
	int right = MIN((points.x + points.width - 1) / CELLS_A_TILE + 1, mosaic->columns);
	int bottom = MIN((points.y + points.height - 1) / CELLS_A_TILE + 1, mosaic->rows);
	struct rect tiles = {left, top, right - left, bottom - top};
	for (int y = top / BLOCK * BLOCK; y < bottom; y += BLOCK)
		for (int x = left / BLOCK * BLOCK; x < right; x += BLOCK) {
			struct rect block =
				rect_intersect(tiles, (struct rect){x, y, BLOCK, BLOCK});
			damage_add_sparse(damage, review_block(mosaic, levels, block),
					  mosaic->version);
		}
}

void mosaic_review(struct mosaic *mosaic, const uint8_t *levels, const struct rect *boxes,
		   int count, struct damage *damage)
{
	mosaic->version++;
	for (int i = 0; i < count; i++)
		review_box(mosaic, levels, boxes[i], damage);
	mosaic->new_look = false;
	struct rect all = {0};
	for (int i = 0; i < count; i++)
		all = rect_union(all, boxes[i]);
	size_t stride = mosaic->grid_columns, start = stride * all.y;
	memcpy(mosaic->levels_before + start, levels + start, stride * all.height);
}
