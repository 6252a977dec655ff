#include "scenes/site/tiles.h"

enum {
	TEXTURE_HEIGHT = LAYOUT_ROW_HEIGHT + 2,
	WIDEST_TEXTURE = 2048,
	/* The page, and what lies around it or else the next page and a card. */
	SCREENS_HELD = 3,
	RASTERS = 4,
};

enum slot_state { SLOT_WANTED, SLOT_RASTERING, SLOT_READY };

struct slot {
	struct tile tile;
	const struct layout *layout; /* NULL if it is free */
	enum slot_state state;
	uint64_t wanted_in; /* the frame */
};

/* A tile on its way through the worker. */
struct raster {
	const struct layer_env *env; /* NULL once there is nobody to wake */
	bool busy, done, upload_due;
	struct slot *slot; /* NULL if no longer wanted */
	const struct layout *layout;
	struct rect area; /* of the layout */
	uint8_t *coverage;
};

struct tiles {
	struct gfx *gfx;
	struct worker *worker;
	struct error *failure;
	int texture_width, slot_count, furnished;
	struct slot *slots;
	struct raster rasters[RASTERS];
	uint64_t frame;
	bool upload_chosen; /* in this frame */
};

static void rasterise(void *data)
{
	struct raster *raster = data;
	layout_raster(raster->layout, raster->area, raster->coverage);
}

static void after_rasterising(void *data)
{
	struct raster *raster = data;
	raster->done = true;
	if (raster->env)
		raster->env->calls->wake(raster->env->host);
}

static void dispose(void *data)
{
	struct tiles *tiles = data;
	for (int i = 0; i < RASTERS; i++)
		g_free(tiles->rasters[i].coverage);
	g_free(tiles->slots);
}

static int round_up_to_4(int number)
{
	return (number + 3) & ~3;
}

struct tiles *tiles_create(const struct layer_env *env, struct worker *worker,
			   const struct view *view, struct error *error)
{
	struct gfx *gfx = env->gfx;
	int widest = MIN(gfx_caps(gfx)->max_texture, WIDEST_TEXTURE) - 4;
	int columns = (view->width + widest - 1) / widest;
	struct tiles *tiles = g_new(struct tiles, 1);
	*tiles = (struct tiles){
		.gfx = gfx,
		.worker = worker,
		.failure = error,
		.texture_width = round_up_to_4((view->width + columns - 1) / columns + 2),
		.slot_count = SCREENS_HELD * columns * (view->height / LAYOUT_ROW_HEIGHT + 3),
	};
	tiles->slots = g_new0(struct slot, tiles->slot_count);
	for (int i = 0; i < RASTERS; i++) {
		tiles->rasters[i].env = env;
		tiles->rasters[i].coverage = g_malloc(tiles->texture_width * TEXTURE_HEIGHT);
	}
	return tiles;
}

/* For the first text, since a baked page has none. */
static bool furnish(struct tiles *tiles)
{
	struct texture_spec spec = {tiles->texture_width, TEXTURE_HEIGHT, TEXTURE_ALPHA};
	for (; tiles->furnished < tiles->slot_count; tiles->furnished++)
		if (!texture_init(&tiles->slots[tiles->furnished].tile.texture, tiles->gfx, &spec,
				  tiles->failure))
			return false;
	return true;
}

void tiles_destroy(struct tiles *tiles)
{
	if (!tiles)
		return;
	for (int i = 0; i < tiles->slot_count; i++)
		texture_finish(&tiles->slots[i].tile.texture, tiles->gfx);
	for (int i = 0; i < RASTERS; i++)
		tiles->rasters[i].env = NULL;
	worker_run(tiles->worker, dispose, g_free, tiles);
}

static void free_slot(struct tiles *tiles, struct slot *slot)
{
	for (int i = 0; i < RASTERS; i++)
		if (tiles->rasters[i].slot == slot)
			tiles->rasters[i].slot = NULL;
	slot->layout = NULL;
	slot->wanted_in = 0;
}

void tiles_forget(struct tiles *tiles, const struct layout *layout)
{
	for (int i = 0; tiles && i < tiles->slot_count; i++)
		if (tiles->slots[i].layout == layout)
			free_slot(tiles, &tiles->slots[i]);
}

bool tiles_begin(struct tiles *tiles)
{
	bool arrived = false;
	for (int i = 0; i < RASTERS; i++) {
		struct raster *raster = &tiles->rasters[i];
		if (!raster->busy || !raster->done)
			continue;
		if (raster->slot && raster->slot->wanted_in != tiles->frame)
			free_slot(tiles, raster->slot);
		raster->busy = raster->slot != NULL;
		arrived |= raster->busy;
	}
	tiles->frame++;
	tiles->upload_chosen = false;
	return arrived;
}

/* The slot that holds this tile, else the one least recently wanted, else NULL. */
static struct slot *claim_slot(struct tiles *tiles, const struct layout *layout, struct rect area,
			       bool urgent)
{
	struct slot *oldest = NULL;
	for (struct slot *slot = tiles->slots; slot < tiles->slots + tiles->slot_count; slot++) {
		if (slot->layout == layout && slot->tile.area.x == area.x &&
		    slot->tile.area.y == area.y)
			return slot;
		if (!oldest || slot->wanted_in < oldest->wanted_in)
			oldest = slot;
	}
	/* Spare what the last frame wanted, which this one may not have got round to yet. */
	if (!oldest || (oldest->layout && oldest->wanted_in + !urgent >= tiles->frame))
		return NULL;
	free_slot(tiles, oldest);
	oldest->layout = layout;
	oldest->tile.area = area;
	oldest->state = SLOT_WANTED;
	return oldest;
}

/* Only the stretch that has text is rasterised and uploaded; no quad samples the rest. */
static struct rect inked_area(const struct tiles *tiles, const struct slot *slot, struct rect text)
{
	struct rect whole = rect_grow(slot->tile.area, 1);
	struct rect inked = rect_intersect(rect_grow(text, 1), whole);
	inked.width = round_up_to_4(inked.width);
	inked.x = MIN(inked.x, whole.x + tiles->texture_width - inked.width);
	return inked;
}

static void advance(struct tiles *tiles, struct slot *slot, struct rect text, bool urgent)
{
	for (struct raster *raster = tiles->rasters; raster < tiles->rasters + RASTERS; raster++) {
		if (slot->state == SLOT_WANTED && !raster->busy) {
			raster->busy = true;
			raster->done = false;
			raster->slot = slot;
			raster->layout = slot->layout;
			raster->area = inked_area(tiles, slot, text);
			slot->state = SLOT_RASTERING;
			worker_run(tiles->worker, rasterise, after_rasterising, raster);
			return;
		}
		if (slot->state == SLOT_RASTERING && raster->slot == slot && raster->done &&
		    (urgent || !tiles->upload_chosen)) {
			raster->upload_due = tiles->upload_chosen = true;
			slot->state = SLOT_READY;
		}
	}
}

bool tiles_want(struct tiles *tiles, const struct layout *layout, int row, bool urgent)
{
	struct rect area = {0, row * LAYOUT_ROW_HEIGHT, tiles->texture_width - 2,
			    LAYOUT_ROW_HEIGHT};
	bool ready = true;
	for (; area.x < layout->width; area.x += area.width) {
		struct rect text = layout_text_bounds(layout, area);
		struct slot *slot = rect_empty(text) || !furnish(tiles)
					    ? NULL
					    : claim_slot(tiles, layout, area, urgent);
		if (!slot)
			continue;
		slot->wanted_in = tiles->frame;
		advance(tiles, slot, text, urgent);
		ready &= slot->state == SLOT_READY;
	}
	return ready;
}

void tiles_prepare(struct tiles *tiles, bool smooth)
{
	for (struct raster *raster = tiles->rasters; raster < tiles->rasters + RASTERS; raster++) {
		if (!raster->upload_due)
			continue;
		if (raster->slot) {
			struct tile *tile = &raster->slot->tile;
			struct rect texels = raster->area;
			texels.x -= tile->area.x - 1;
			texels.y -= tile->area.y - 1;
			texture_upload(&tile->texture, tiles->gfx, texels, raster->coverage);
		}
		raster->busy = raster->upload_due = false;
		raster->slot = NULL;
	}
	for (struct slot *slot = tiles->slots; slot < tiles->slots + tiles->slot_count; slot++)
		if (slot->layout && slot->tile.texture.smooth != smooth)
			texture_set_smooth(&slot->tile.texture, smooth);
}

const struct tile *tiles_next(const struct tiles *tiles, const struct layout *layout, int row,
			      const struct tile *previous)
{
	const struct slot *slot = previous ? (const struct slot *)previous + 1 : tiles->slots;
	for (; slot < tiles->slots + tiles->slot_count; slot++)
		if (slot->layout == layout && slot->state == SLOT_READY &&
		    slot->tile.area.y == row * LAYOUT_ROW_HEIGHT)
			return &slot->tile;
	return NULL;
}

size_t tiles_bytes(const struct tiles *tiles)
{
	return (size_t)tiles->furnished * tiles->texture_width * TEXTURE_HEIGHT;
}
