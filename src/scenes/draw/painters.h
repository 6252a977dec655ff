/* What fingers, the mouse and the keys do at the table: paint on the sheet, or take a tool. */
#pragma once

#include "scenes/draw/brush.h"
#include "scenes/draw/tools.h"

/* A pointer that has landed on a tool. If it slides off, it was a stroke all along. */
struct press {
	bool held;
	enum tool tool;
	struct event landing;
};

/* Starts zeroed. */
struct painters {
	struct tools tools;
	struct brush brushes[MOST_PENS];
	struct press presses[MAX_POINTERS];
	bool has_cursor; /* the keys' */
	struct point cursor;
	int demonstrated; /* strokes */
	int64_t latest;
};

/* Returns whether the event was for them. */
bool painters_event(struct painters *painters, struct sheet *sheet, const struct view *view,
		    const struct event *event);
/* Once a frame. Returns whether it is needed in the next one too. */
bool painters_update(struct painters *painters, int64_t now);
/* Before the sheet goes. */
void painters_lift_all(struct painters *painters);
/* The tools, and the keys' cursor. */
void painters_list(const struct painters *painters, struct canvas *canvas, bool can_undo);
