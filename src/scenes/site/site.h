/* What the files of the site scene share. */
#pragma once

#include "scenes/site/check.h"
#include "scenes/site/visit.h"
#include "ui/tap.h"

struct footprint {
	char *path, *ending;
	double place;
};

/* The one finger, or the mouse, that the page follows. */
struct touch {
	enum { TOUCH_NONE, TOUCH_PRESSING, TOUCH_DRAGGING, TOUCH_SCRUBBING } state;
	int pointer;
	struct tap tap;
	struct event turned; /* the last tap that opened or closed a card */
	bool echo;           /* this touch only repeats that one */
};

struct site {
	const struct layer_env *env;
	struct press press;
	struct crawl *crawl; /* for `check` */
	struct tiles *tiles;
	struct view view;
	struct palette palette;
	struct error failure; /* empty unless the scene cannot play */

	struct visit *shown, *coming, *card;
	GArray *history; /* of struct footprint, the latest last */
	bool fresh;      /* `shown` has not been seen yet */

	enum { SHEETS_AWAY, SHEETS_COVERING, SHEETS_WITHDRAWING } sheets;
	float cover;
	int64_t sheets_began, now;
	bool card_ready;
	struct damage damage; /* for the next update() */

	struct touch touch;
	bool mouse_present;
	struct point mouse;
	bool tabbed_out; /* the focus left by one end, and so comes back by the other */
};

/* navigate.c */

void footprint_clear(void *footprint);
/* Lays the present page out again, or loads the home page if there is none. */
void navigate_again(struct site *site);
void navigate_follow(struct site *site, struct pane *pane, int link, bool phantom);
/* Returns false on the first page. */
bool navigate_back(struct site *site);
/* The home page, the history and then the present page, each with its place; and the way back to
 * them, or to their twins if the home page is now another. */
GVariant *navigate_bookmark(const void *self);
void navigate_resume(void *self, GVariant *bookmark);
void navigate_close_card(struct site *site);
/* Moves the sheets on, and changes the page when the next is ready. */
void navigate_update(struct site *site, struct layer_status *status);

/* pointer.c and keyboard.c */

bool pointer_event(struct site *site, const struct event *event);
/* Lights the link under a resting mouse, as the page moves beneath it. */
void pointer_hover(struct site *site);
bool keyboard_event(struct site *site, const struct event *event);
