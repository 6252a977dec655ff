/* What fingers, the wheel and the keys do to the crop frame. */
#pragma once

#include "scenes/crop/frame.h"
#include "scenes/grip.h"
#include "ui/tap.h"

struct hands {
	struct frame_rules rules;
	struct box frame;
	float reach; /* how near a finger must land to a side, in pixels */

	struct grip grip;
	/* Since the number of fingers last changed. Working from the start keeps a handle under its
	 * finger after a limit has held it back. */
	struct box start;
	struct sides held;
	struct grip_change change;

	bool dragging; /* it can no longer be a tap */
	struct tap tap;
};

enum hands_result { HANDS_UNUSED, HANDS_USED, HANDS_TAP, HANDS_DOUBLE_TAP };

/* With `locked`, only taps are told. */
enum hands_result hands_event(struct hands *hands, const struct event *event, bool locked);
/* Also during a gesture. */
void hands_set_frame(struct hands *hands, struct box frame);
