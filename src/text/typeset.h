/* One block of text: shaped and wrapped by Pango, and kept only as glyphs. */
#pragma once

#include "text/compose.h"

/* What a block of text came to. */
struct setting {
	int width, height;
	int lines_height; /* without ink that hangs below them, so that labels centre alike */
};

struct text_options {
	enum text_style style;
	enum alignment alignment;
	bool plain_links; /* the caller gives them their colour and their target */
};

struct setting typeset(struct composer *composer, const struct block *block, struct lane lane,
		       int top, struct text_options options);
/* The space that a style wants above and below it, in ems. */
float style_space_before(enum text_style style);
float style_space_after(enum text_style style);
