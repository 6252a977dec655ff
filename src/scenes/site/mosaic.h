/* The tiles of a baked page that are near the screen, in a fixed set of textures. */
#pragma once

#include "scenes/site/facsimile.h"
#include "scenes/site/quads.h"

struct mosaic;

/* `path` is the baked file's. */
struct mosaic *mosaic_create(const struct layer_env *env, const struct facsimile *facsimile,
			     const char *path);
/* Takes NULL. */
void mosaic_destroy(struct mosaic *mosaic);

/* Adds damage and a wake-up to `status`. Returns whether all that is in sight can be drawn. */
bool mosaic_update(struct mosaic *mosaic, int scroll, bool shown, struct layer_status *status);
/* `stretched` is for a frame in which the page is. */
void mosaic_prepare(struct mosaic *mosaic, bool stretched);
/* NULL, or why it has stopped. */
const char *mosaic_problem(const struct mosaic *mosaic);
size_t mosaic_bytes(const struct mosaic *mosaic);

/* The rows of the page, of those in sight, through which what lies beneath may show. */
struct interval mosaic_gaps(const struct mosaic *mosaic);
/* `offset` is from the leaf's y to the screen's. A tile that has yet to come is drawn flat. */
void mosaic_draw(const struct mosaic *mosaic, const struct leaf *leaf, int offset,
		 struct quads *quads);
