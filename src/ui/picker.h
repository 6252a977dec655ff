/* The control panel's page for one colour: swatches, then hue, saturation and brightness. */
#pragma once

#include "ui/dials.h"

enum { PICKER_LINES = 5 };

struct picker {
	float hsv[3]; /* each 0 to 1; kept, because a grey says nothing of its hue */
};

/* In design units. */
float picker_line_height(int line);
/* Its targets are numbered from `first_id`, whichever lines are shown. */
void picker_compose(struct picker *picker, struct form *form, int first_id, struct dial dial,
		    int line, struct box box);
void picker_act(struct picker *picker, struct form *form, int first_id, struct dial dial,
		const struct action *action);
