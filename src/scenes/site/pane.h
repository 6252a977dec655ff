/* One layout in its part of the screen: the page or a layer of it, its header, or a card. */
#pragma once

#include "scenes/site/exhibits.h"
#include "scenes/site/mosaic.h"
#include "scenes/site/quads.h"
#include "scenes/site/tiles.h"

/* A link that is lit, or fading. */
struct glow {
	int link;
	float amount;
};

/* A scroll position at which nothing is in sight. */
enum { PANE_AWAY = -100000000 };

struct pane {
	const struct layout *layout; /* NULL if there is none */
	const struct leaf *leaf;     /* these two are set for a layer of a baked page */
	const struct mosaic *mosaic;
	struct exhibits exhibits;
	struct texture emoji;
	struct warp warp;
	int scroll;
	bool lively;      /* with entrances and parallax */
	int64_t *entered; /* when each group begins to come into view, or NEVER */
	int64_t now;
	bool had_all_text;

	/* Set these freely; pane_update() notices. */
	int hovered, pressed; /* links */
	int focus;            /* the first target of a link, or -1 */

	struct glow glows[2];
	int drawn_pressed, drawn_focus;
	int64_t glowed;
};

struct pane_tick {
	const struct view *view;
	int64_t now;
	bool shown;
	/* What is in sight for the first time comes in from this moment; NEVER, and it is just
	 * there. */
	int64_t enter_at;
	struct tiles *tiles;
	bool playing; /* clips may run */
};

/* It has no window yet. */
void pane_init(struct pane *pane, const struct layer_env *env, const struct layout *layout);
void pane_finish(struct pane *pane, struct tiles *tiles);
/* Adds damage and a wake-up to `status`. Returns whether all that is in sight can be drawn. */
bool pane_update(struct pane *pane, const struct pane_tick *tick, struct layer_status *status);
void pane_prepare(struct pane *pane, struct gfx *gfx);
/* Asks for the text above and below what is in sight. */
void pane_look_ahead(const struct pane *pane, struct tiles *tiles);

/* The part of the layout that is in the window, with all that may move into it. */
struct rect pane_reach(const struct pane *pane);
/* The link at a point of the screen, or NO_REFERENCE. */
int pane_link_at(const struct pane *pane, struct point at);
float pane_glow(const struct pane *pane, int link);

/* How a group stands at this moment. */
struct pose {
	int offset; /* from the layout's y to the screen's */
	float opacity;
};

struct pose pane_pose(const struct pane *pane, int group);
/* Where a stretch of the layout is in its passage: 1 just below the window, -1 just above. */
float pane_passage(const struct pane *pane, int top, int bottom);
