/* One state of a baked page, placed in a view. It is to a baked page what a layout is to another:
 * the worker makes it, and it never changes. All lengths are in the view's pixels. */
#pragma once

#include "base/color.h"
#include "text/layout.h"
#include "wire/baked.h"

/* Where a tile lies. One that is not `pictured` is all of its mean colour, and needs no texture. */
struct facet {
	uint8_t mean[4], clear[4];
	bool pictured;
};

/* A baked layer. Its layout has its links and the frames of its clips. */
struct leaf {
	struct layout *layout;
	struct box area;
	struct rect solid, through;
	struct interval held, shown, window;
	int columns, rows, first_facet;
	int layer;   /* in the file */
	bool opaque; /* and as large as the screen, wherever the page stands */
};

struct facsimile {
	const struct baked *baked;
	const struct baked_state *state;
	float scale; /* from the browser's pixels */
	int level;   /* of its tiles */
	int window_height;
	float shrunk; /* to fit, below 1; or 0 if it was to fit and could not */
	struct leaf *leaves;
	int leaf_count;
	struct facet *facets;
	int facet_count;
	int most_tiles; /* that are ever within reach at once */
};

/* The document is the one that facsimile_document() made. Of the spec, the fonts are not used. */
struct facsimile *facsimile_create(const struct baked *baked, int state,
				   const struct document *document, const struct layout_spec *spec);
/* Takes NULL. */
void facsimile_destroy(struct facsimile *facsimile);
/* With the links, clips and anchors of every state, and no text. */
struct document *facsimile_document(const struct baked *baked, const char *name);

static inline const struct leaf *facsimile_body(const struct facsimile *facsimile)
{
	return &facsimile->leaves[facsimile->state->body];
}

/* The scroll position of an anchor, or -1. */
int facsimile_anchor(const struct facsimile *facsimile, const char *anchor);
/* The colour of what lies beyond the page's top, or its bottom. */
struct color facsimile_paper(const struct facsimile *facsimile, bool bottom);
/* The length of a tile's side; and how much further than the screen tiles are fetched. */
float facsimile_step(const struct facsimile *facsimile);
int facsimile_reach(const struct facsimile *facsimile);
/* The rows of a leaf's facets that are in sight at some scroll position within `reach`. */
struct interval facsimile_rows(const struct facsimile *facsimile, const struct leaf *leaf,
			       int scroll, int reach);

/* How far a leaf has scrolled when the page has. */
int leaf_scroll(const struct leaf *leaf, int scroll);
/* Whether it is there at some position within `reach`. */
bool leaf_is_shown(const struct leaf *leaf, int scroll, int reach);
struct color facet_color(const struct facet *facet);
