/* One block of text: shaped and wrapped by Pango, and kept only as glyphs. */
#pragma once

#include "text/compose.h"

/* What a block of text came to. */
struct setting {
	int width, height;
	int lines_height; /* without ink that hangs below them, so that labels centre alike */
	int first_baseline, last_baseline, last_width;
};

struct text_options {
	enum text_style style;
	enum alignment alignment;
	bool plain_links;  /* the caller gives them their colour and their target */
	bool unbroken;     /* its lines are not wrapped */
	bool may_overflow; /* and so it is made smaller if they are too long */
};

struct setting typeset(struct composer *composer, const struct block *block, struct lane lane,
		       int top, struct text_options options);
/* A sign in the middle of a round button. */
void typeset_in_disc(struct composer *composer, const struct block *sign, struct rect disc,
		     int link, enum shade fill, enum shade ink);
/* What it would take in its own style, unwrapped. For short texts. */
int typeset_width(struct composer *composer, const struct block *block);
/* The narrowest lane in which none of its words or figures is broken; or `roughly`, a wider one
 * that is quicker to find. */
float typeset_least_ems(struct composer *composer, const struct block *block, bool roughly);
/* The space that a style wants above and below it, in ems. */
float style_space_before(enum text_style style);
float style_space_after(enum text_style style);
