/* A layout in the making. */
#pragma once

#include <math.h>

#include "text/layout.h"

struct composer {
	struct layout *layout;
	const struct layout_spec *spec;
	int margin;        /* at each side of the screen */
	int hairline;      /* the thinnest line */
	int board_columns; /* for the next board; 0 is one */
	int held_group;    /* while above 0, new pieces join the last group */
	int tables;        /* that are open around what is being set */
	bool stacked;      /* the innermost has no columns for its cells to be aligned in */
};

/* The width available to a block. */
struct lane {
	int x, width;
};

/* A point in the making of a layout, to move all that follows it. */
struct bookmark {
	unsigned piece, target;
};

void composer_init(struct composer *composer, const struct document *document,
		   const struct layout_spec *spec);
/* Indexes the layout and hands it over. */
struct layout *composer_finish(struct composer *composer, int height);

void compose_group(struct composer *composer, bool floats);
/* The result is good until the next piece is added. */
struct piece *compose_piece(struct composer *composer, enum piece_kind kind, struct rect rect,
			    enum shade shade);
/* For a piece's `tint`. Greys give 0: they were chosen for another background. */
uint32_t compose_ink(const struct composer *composer, int color);
/* A fill in one of the document's colours, unless that is none or the paper's white. */
void compose_wash(struct composer *composer, struct rect rect, int color, enum shade shade);
void compose_target(struct composer *composer, struct rect rect, int link, bool round);
/* A picture or clip, drawn `height` high behind `rect`. */
void compose_frame(struct composer *composer, const struct block *block, struct rect rect,
		   int height);
struct bookmark compose_bookmark(const struct composer *composer);
void compose_move(struct composer *composer, struct bookmark from, struct bookmark to, int dx,
		  int dy);
/* `link`, unless it is broken. */
int compose_live_link(const struct composer *composer, int link);
/* Where something of this width starts in a lane. */
int lane_align(struct lane lane, int width, enum alignment alignment, enum direction direction);
/* `part` of `whole`, as seen from the side that `direction` starts at. */
struct lane lane_mirror(struct lane part, struct lane whole, enum direction direction);

static inline bool compose_abandoned(const struct composer *composer)
{
	return composer->spec->abandon && *composer->spec->abandon;
}

static inline int ems(const struct composer *composer, float count)
{
	return (int)lroundf(count * composer->layout->em);
}
