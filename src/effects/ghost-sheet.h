/* The sheet that a ghost wears: it hangs from the head at rest, and streams out into a tail in
 * flight. It follows the springs, but cannot crumple or cross itself as they can. Lengths are in
 * the ghost's radii, from the middle of its head. */
#pragma once

#include "base/geometry.h"

enum { SHEET_LINKS = 14 };

/* A line across the sheet and its halo. Together they cover both, from the crown down. */
struct sheet_rib {
	struct point middle, across; /* `across` leads to its right end */
	float down;       /* along the sheet, and negative above the middle of the head */
	float reach;      /* the length of `across` */
	float half_width; /* of the cloth alone */
};
enum { CROWN_RIBS = 4, SHEET_RIBS = CROWN_RIBS + SHEET_LINKS + 2 };

/* Starts zeroed, and hangs after its first step. */
struct ghost_sheet {
	float leans[SHEET_LINKS]; /* of each link, in radians to the right of straight down */
	float length;             /* to the hem */
	float flight;             /* 0 for a hem, 1 for a tail */
	struct sheet_rib ribs[SHEET_RIBS];
};

/* What pulls at it in one step. */
struct sheet_pull {
	struct point trail[SHEET_LINKS + 1]; /* of the springs */
	struct point glide;                  /* of the head */
	float slack; /* 1 while no gravity hangs the dots under the head, 0 when it does */
	float sway;  /* how far through its slow swing it is, 0 to 1 */
	bool breeze; /* without which it neither sways nor flutters */
};

/* Returns about how far the hem went. */
float ghost_sheet_step(struct ghost_sheet *sheet, const struct sheet_pull *pull);

/* At rest, it keeps within this to each side of its head, and this below. */
#define SHEET_SIDE 1.2f
#define SHEET_DROP 1.95f
