/* What the player asks of vitrine-load, and the form of its answer. */
#pragma once

#include <stddef.h>

#include "base/geometry.h"

enum { PIXELS_MAX_SIDE = 16384, PIXELS_MAX_PAGES = 2000 };

enum pixels_task {
	PIXELS_COVER = FIT_COVER,
	PIXELS_CONTAIN = FIT_CONTAIN,
	PIXELS_AUTO = FIT_AUTO,
	PIXELS_WHOLE,
	PIXELS_MEASURE,
	PIXELS_MEND,      /* measures; and of an SVG, gives what svg/mend.h makes of it */
	PIXELS_SAVE_JPEG, /* the answer to these two is the file itself */
	PIXELS_SAVE_PNG,
};

/* What may be done about see-through ink that is lost on the background. */
enum pixels_ground { PIXELS_GROUND_UNKNOWN, PIXELS_GROUND_GIVEN, PIXELS_GROUND_FREE };

/* No padding: these bytes are part of the cache's key. */
struct pixels_request {
	int32_t task;
	int32_t width, height;
	int32_t longest_side; /* that the GPU takes */
	int32_t survey_block;
	struct box crop;
	float zoom, shift, aspect; /* as in struct picture_spec */
	int16_t margin_x, margin_y;
	uint8_t background[3], ink[3];
	uint8_t flatten, pad, sketch;
	uint8_t named_svg; /* an SVG may open with too long a comment to be known by its bytes */
	uint8_t blur;
	uint8_t line_art;
	int16_t page, more_pages; /* as in struct picture_spec */
	uint8_t ground;           /* an enum pixels_ground */
	uint8_t finds_links;      /* the player does, if it is told their names */
	uint8_t detail;           /* of a sketch, in hundredths */
	uint8_t spare;
};

/* Each channel's least and greatest value in one square block of the picture as it is shown. */
struct pixels_range {
	uint8_t least[4], most[4];
};

enum {
	PIXELS_MOVES = 1,  /* it is an animation */
	PIXELS_LINKS = 2,  /* this is no answer yet, and its notes are names (wire/links.h) */
	PIXELS_MENDED = 4, /* more follows the notes */
};

/* Followed by premultiplied RGBA, top row first; likewise a range for each block; the notes; and
 * for PIXELS_MEND, the rest. */
struct pixels_header {
	int32_t width, height;                   /* both 0 when only measuring */
	int32_t shown_width, shown_height;       /* the same, before the GPU's limit */
	int32_t original_width, original_height; /* upright */
	int32_t transparent;
	int32_t survey_block;    /* the blocks' side, or 0 for none */
	struct box artwork;      /* where the whole original lies, in fractions of this picture */
	uint8_t covers, blurred; /* it was fitted to cover; its blur stands around it */
	uint8_t ground;          /* an enum ground (base/ink.h), on which it has been put */
	uint8_t flags;
	int16_t pages;       /* of a document; else 0 */
	uint16_t notes_size; /* lines, each of which ends the sentence "It is shown without" */
};

size_t pixels_block_count(const struct pixels_header *header);
/* From the start of the header. */
size_t pixels_notes_offset(const struct pixels_header *header);

/* Whether these bytes are a header and exactly the pixels that it promises. */
bool pixels_valid(const void *bytes, size_t size);
