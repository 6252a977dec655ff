/* A page that is on the screen, or on its way there. */
#pragma once

#include "scenes/site/page.h"
#include "scenes/site/paint.h"
#include "scenes/site/scroll.h"

struct visit {
	struct page *page;
	struct pane header, body; /* once the page has loaded */
	struct scroll scroll;
	struct mosaic *mosaic; /* of a baked page, whose other layers are the pins */
	struct pane *pins;
	int pin_count;
	bool indicating; /* its scroll indicator is drawn */

	/* Where it opens: at the anchor, else this far down, as a fraction. */
	char *anchor;
	double place;
	enum { ARRIVAL_FORWARD, ARRIVAL_BACK, ARRIVAL_AGAIN } arrival;
};

struct visit *visit_create(struct page *page);
void visit_destroy(struct visit *visit, struct tiles *tiles);
/* Sets up its panes once the worker has finished; returns whether they are set up. */
bool visit_open(struct visit *visit, const struct view *view, int covered);
/* Places the header and the page in the view, of which the last `covered` rows are under a caption
 * or buttons. Returns whether anything has moved. */
bool visit_arrange(struct visit *visit, const struct view *view, int covered);
/* In the order of the keyboard's focus: the header, the pins, the page; and then NULL. */
struct pane *visit_next_pane(struct visit *visit, struct pane *pane);
#define EACH_PANE(pane, visit) \
	for (struct pane * (pane) = &(visit)->header; (pane); (pane) = visit_next_pane(visit, pane))
/* The one that a finger there is on. */
struct pane *visit_pane_at(struct visit *visit, struct point at);
void visit_drop_focus(struct visit *visit);
/* Returns whether all that is in sight can be drawn. */
bool visit_update(struct visit *visit, const struct pane_tick *tick, struct layer_status *status);
void visit_prepare(struct visit *visit, struct gfx *gfx);
void visit_draw(const struct visit *visit, struct gfx *gfx, const struct view *view,
		const struct tiles *tiles, const struct palette *palette, struct rect seen);
/* How far down it stands, as a fraction. */
double visit_place(const struct visit *visit);
/* Where the page stands with this anchor at the top; its top if there is no such anchor,
 * or for a baked page -1. */
double visit_anchor_position(const struct visit *visit, const char *anchor);
/* The scroll indicator's track. */
struct box visit_track(const struct visit *visit);
