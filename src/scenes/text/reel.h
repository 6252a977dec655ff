/* Which pieces of an edition are in view, and how that changes: a ribbon runs, and pages turn. */
#pragma once

#include "scenes/text/press.h"

struct reel {
	int64_t distance; /* along the galley: the page's start, or what a visitor is reading */
	int64_t moved;    /* when it last changed */
};

/* Where it should be by now. `speed` is the key's. */
struct reel reel_advance(struct reel reel, const struct galley *galley, int64_t now, double speed);
/* When reel_advance() will next move it, or NEVER. */
int64_t reel_due(struct reel reel, const struct galley *galley, int64_t now, double speed);
/* Fetches what is in view and foresees what comes next. Returns whether it can be drawn. */
bool reel_fetch(struct reel reel, struct edition *edition, double speed);
struct rect reel_extent(struct reel reel, const struct galley *galley);
void reel_draw(struct reel reel, const struct edition *edition, struct gfx *gfx);
