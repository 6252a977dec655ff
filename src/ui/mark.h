/* One thing drawn on a canvas. */
#pragma once

#include "gfx/gfx.h"
#include "ui/label.h"

enum mark_type { MARK_PLATE, MARK_STROKE, MARK_LABEL };

/* Has no padding, so that two can be compared as bytes. */
struct mark {
	const struct label *label;
	enum mark_type type;
	struct rect bounds;
	struct point from, to;
	float radius, rim_width;
	struct color color, second; /* a plate's rim, or the colour at a stroke's end */
	int unused;
};

void mark_draw(const struct mark *mark, struct gfx *gfx);
