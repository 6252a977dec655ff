/* What a style sheet sets side by side, so that neighbours do not run together without it. */
#pragma once

#include "programs/vitrine-page/elements.h"

enum arrangement {
	ARRANGED_PLAINLY,
	ARRANGED_SPACED,  /* in the line, with spaces between */
	ARRANGED_STACKED, /* each child is a block */
	ARRANGED_CELLS,   /* as rows of a table */
	ARRANGED_ICON,    /* a sign, and what it marks */
};

struct row {
	enum arrangement arrangement;
	int columns;               /* of cells */
	const GumboElement *first; /* the icon */
};

struct row row_of(struct styles *styles, const GumboElement *element);
/* Whether a child has anything to put in a cell. */
bool row_child_shows(struct styles *styles, const GumboElement *child);

/* Of an element in a line. A small gap is enough to part it from another element. */
enum gap { GAP_NONE, GAP_SMALL, GAP_WIDE };
enum gap row_gap(const struct declared *css, bool after);
