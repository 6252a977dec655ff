/* How the picture below an effect reaches it. A whole screen stored and read back is most of what a
 * small GPU's memory can move in a frame, so it is done as seldom, and in as few bytes, as may be.
 */
#pragma once

#include "layer/layer.h"

enum form {
	FORM_NONE,    /* the effect sleeps, or reads nothing */
	FORM_EXACT,   /* a kept copy, redrawn where it is damaged */
	FORM_DIRECT,  /* the scene is drawn through the effect's lens */
	FORM_BLENDED, /* while it changes: it is drawn as usual, and the effect blended over it */
	FORM_DRAFT,   /* while much of it changes: a copy in 16 bits, or a small one */
	FORM_PACKED,  /* while it is still and the effect moves everywhere: see gfx/packed.h */
};

/* A copy that will soon be wanted is made in this many bands, one a frame. */
enum { BELOW_BANDS = 9 };

/* Starts zeroed. */
struct below_plan {
	enum form form;
	int exact_bands, packed_bands; /* of each copy, how many are to be up to date by now */

	int settling, still; /* frames until it is no longer restless; and since it changed */
};

/* For each frame. `effect` is NULL while it sleeps. `next` is the layer just under it, or NULL, and
 * `changed` the share of the view in which any of those under it has changed. */
void below_plan(struct below_plan *plan, const struct layer_status *effect,
		const struct layer_status *next, float changed);
