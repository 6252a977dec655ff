/* How tiles, hot spots, pins and their cards are drawn. */
#pragma once

#include "ui/canvas.h"

enum spot_kind { SPOT_INVISIBLE, SPOT_TILE, SPOT_PIN };

struct spot_look {
	enum spot_kind kind;
	struct box target;   /* what a finger may land on */
	const char *caption; /* or NULL */
	struct color ground; /* of a tile that is nothing but one colour; else clear */
	bool leads, hovered, focused;
	float glow;           /* 1 under a finger, and fading afterwards */
	float openness;       /* of its card; 0 when closed */
	struct point touched; /* where, as fractions of the target */
	struct box covered, controls;
};

/* Lists its marks, and returns the box of its card, if that is open. Sets `label` if it has one. */
struct box spot_compose(struct canvas *canvas, const struct spot_look *look, struct box *label);
/* Lists nothing, but warns as its card would. */
void spot_try_card(struct canvas *canvas, const struct spot_look *look);
