/* The colours of what the player draws: its own, or a show's, with whatever makes those read. */
#pragma once

#include "layer/layer.h"

#define UI_CLEAR ((struct color){0, 0, 0, 0})
#define UI_DARK ((struct color){0.075f, 0.082f, 0.102f, 1})
#define UI_RAISED ((struct color){0.17f, 0.185f, 0.22f, 1})
#define UI_TRACK ((struct color){0.30f, 0.32f, 0.37f, 1})
#define UI_QUIET ((struct color){0.66f, 0.68f, 0.73f, 1})
#define UI_LIGHT ((struct color){0.98f, 0.97f, 0.95f, 1})
#define UI_ACCENT ((struct color){1, 0.78f, 0.34f, 1})
#define UI_GOOD ((struct color){0.45f, 0.85f, 0.62f, 1})
#define UI_BAD ((struct color){1, 0.52f, 0.46f, 1})

/* A colour, and one that reads on it. */
struct coat {
	struct color fill, ink;
};

struct palette {
	struct color plate, raised, track; /* grounds, each nearer to the text than the last */
	struct color text, quiet, bright;  /* these read on the plate; `bright` is of the accent */
	float opacity;                     /* the least at which a plate serves on any picture */
	struct coat accent, button, pressed;
};

struct palette palette_of(const struct house_style *house);
/* With the text's colour or the plate's for ink, if either reads. */
struct coat palette_coat(const struct palette *palette, struct color fill);
/* The colour itself if it reads on `ground`, or else the nearest tint or shade that does. */
struct color palette_readable(struct color color, struct color ground);
/* Light for a dark colour, and dark for a light one. */
struct color palette_opposite(struct color color);
