/* The paintbox: a pot for each colour, the brush's sizes, the eraser and undo. */
#pragma once

#include "ui/canvas.h"

enum { MOST_COLORS = 24, BRUSH_SIZES = 3 };

/* Those below TOOL_FINE are the colours. */
enum tool {
	TOOL_NONE = -1,
	TOOL_FINE = MOST_COLORS,
	TOOL_MEDIUM,
	TOOL_BROAD,
	TOOL_ERASER,
	TOOL_UNDO,
	TOOL_COUNT
};

/* What the next stroke is made with. */
struct in_hand {
	int color, size;
	bool erasing;
};

#define FIRST_IN_HAND ((struct in_hand){.size = TOOL_MEDIUM - TOOL_FINE})

struct tools {
	struct color colors[MOST_COLORS];
	int color_count;
	struct in_hand in_hand;

	struct box box;
	float cell;
	int lanes; /* of cells, side by side along its length */
	bool upright;
};

/* For a table of keys. */
bool tools_check_palette(const char *text, struct error *error);
/* Takes one that has been checked. */
void tools_set_palette(struct tools *tools, const char *text);
void tools_place(struct tools *tools, const struct view *view, const struct box obstacles[2]);
/* How far they reach in from the side or the foot of this view, as a share of it. */
struct point tools_margin(struct tools tools, const struct view *view);

enum tool tools_find(const struct tools *tools, struct point at);
struct box tools_cell(const struct tools *tools, enum tool tool);
/* Any but TOOL_UNDO. */
void tools_take(struct tools *tools, enum tool tool);
/* The radius of the brush or eraser in hand, in design units. */
float tools_radius(const struct tools *tools);

/* `pressed` has a bit for each tool that a finger is on. */
void tools_list(const struct tools *tools, struct canvas *canvas, uint32_t pressed, bool can_undo);
