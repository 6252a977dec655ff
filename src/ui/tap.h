/* What counts as a tap, everywhere: a press that lifts without having travelled or been cancelled.
 */
#pragma once

#include "base/event.h"

/* In design units: how near a finger lands to what it aims at, such as its own last tap. */
enum { TAP_REACH = 48 };

/* Zeroed, nothing is pressed. */
struct tap {
	bool pressing; /* it may still be a tap; clear this to rule that out */
	struct point landed;
	struct event last; /* the lift of a tap that may yet be doubled */
};

enum tap_result { TAP_NONE, TAP_SINGLE, TAP_DOUBLE };

/* The pixels in one design unit: 1 at 1080p, and no less than 2/3 on small panels, where fingers
 * are no smaller. The screen is at least 720 units each way. */
float design_unit(int width, int height);
/* Takes the events of one pointer. `reach` is TAP_REACH in pixels. */
enum tap_result tap_follow(struct tap *tap, const struct event *event, float reach);
