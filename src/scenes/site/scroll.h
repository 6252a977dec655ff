/* Where a page stands: dragged, flung, eased to a goal, or springing back from an end. */
#pragma once

#include "scenes/fling.h"

enum scroll_motion { SCROLL_RESTING, SCROLL_HELD, SCROLL_COASTING, SCROLL_SEEKING };

struct scroll {
	double position; /* pixels from the top; a little beyond an end while that gives */
	double end;      /* the last resting position */
	double screen;   /* the height that is seen */
	float scale;     /* the view's */
	/* Follows the speed slowly; in pixels a frame at 1080p60, positive on the way down. */
	float pull;

	enum scroll_motion motion;
	double velocity, goal;
	double grip;     /* the position, without the give of the ends, less the finger's travel */
	double shown;    /* the position at the last step */
	int64_t stepped; /* and its time, if `moving` */
	bool moving;
	struct trail trail;
};

/* Stands still at this position, or the nearest that exists. */
void scroll_place(struct scroll *scroll, double position);
/* Eases there. */
void scroll_to(struct scroll *scroll, double goal);
/* Where it is heading, or else where it is. */
double scroll_goal(const struct scroll *scroll);
bool scroll_is_fast(const struct scroll *scroll);

void scroll_grab(struct scroll *scroll, float y, int64_t time);
void scroll_drag(struct scroll *scroll, float y, int64_t time);
/* With `fling`, the page keeps the speed that the finger had. */
void scroll_release(struct scroll *scroll, int64_t time, bool fling);

/* Returns whether it needs another frame. */
bool scroll_step(struct scroll *scroll, int64_t now);
