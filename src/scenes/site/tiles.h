/* The text near the screen, as coverage in a fixed set of textures, however long the page. A tile
 * is one row of a layout, or part of one on a screen wider than a texture may be. */
#pragma once

#include "layer/layer.h"
#include "process/worker.h"
#include "text/layout.h"

struct tiles;

struct tile {
	struct texture texture;
	struct rect area; /* of the layout; the texture has one pixel more on each side */
};

/* `error` is filled later, if the textures cannot be made. */
struct tiles *tiles_create(const struct layer_env *env, struct worker *worker,
			   const struct view *view, struct error *error);
void tiles_destroy(struct tiles *tiles);

/* In each update(): begin, then ask for rows, the most urgent first. Returns whether tiles will be
 * uploaded in this frame or are queueing for it, and so whether another frame is due. */
bool tiles_begin(struct tiles *tiles);
/* Returns whether the row can be drawn in this frame. One that is not `urgent` may take longer. */
bool tiles_want(struct tiles *tiles, const struct layout *layout, int row, bool urgent);
/* Before a layout is freed. */
void tiles_forget(struct tiles *tiles, const struct layout *layout);
/* `smooth` is for a frame in which the text is stretched. */
void tiles_prepare(struct tiles *tiles, bool smooth);

/* The tile of a row after `previous`, which is NULL at first; NULL when there are no more. */
const struct tile *tiles_next(const struct tiles *tiles, const struct layout *layout, int row,
			      const struct tile *previous);
size_t tiles_bytes(const struct tiles *tiles);
