/* The tiles in and around the view, in a set of textures whose number follows the view's size
 * alone. Where a tile has not come, the nearest coarser one stands in, and the tile fades in over
 * that. */
#pragma once

#include "media/scan.h"
#include "scenes/zoom/camera.h"

struct quilt;

/* For a scan that is ready. `overview` is the scale of a copy of the whole picture that may be
 * drawn at any time. */
struct quilt *quilt_create(const struct layer_env *env, struct scan *scan, const struct view *view,
			   double overview);
/* Takes NULL. */
void quilt_destroy(struct quilt *quilt);

struct quilt_wish {
	struct placing placing;
	struct point focus; /* tiles near it come first */
	bool hurried;       /* a coarser level will do, to spare a small GPU */
	bool abrupt;        /* tiles do not fade in */
	bool unpaced;       /* time may stand still, so this is no reason to hold uploads back */
};

/* In each update(). Adds the damage of tiles that change, and a wake while any do. Returns whether
 * all of the view is as sharp as it will get. */
bool quilt_update(struct quilt *quilt, const struct quilt_wish *wish, int64_t now,
		  struct layer_status *status);
void quilt_prepare(struct quilt *quilt);
/* Why it cannot go on, or NULL. */
const char *quilt_problem(const struct quilt *quilt);

/* The pixels of the view that the picture covers. */
struct rect quilt_area(const struct quilt *quilt);
/* Each sets a pixel once. */
void quilt_draw(const struct quilt *quilt, struct gfx *gfx);
void quilt_draw_overview(const struct quilt *quilt, struct gfx *gfx, struct rect place);

size_t quilt_bytes(const struct quilt *quilt);
