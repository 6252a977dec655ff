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
	PIXELS_SAVE_JPEG, /* the answer to these two is the file itself */
	PIXELS_SAVE_PNG,
};

/* No padding: these bytes are part of the cache's key. */
struct pixels_request {
	int32_t task;
	int32_t width, height;
	int32_t longest_side; /* that the GPU takes */
	int32_t survey_block;
	struct box crop;
	float zoom, shift, aspect; /* as in struct picture_spec */
	uint8_t background[3], ink[3];
	uint8_t flatten, pad, sketch;
	uint8_t named_svg; /* an SVG may open with too long a comment to be known by its bytes */
	uint8_t blur;
	uint8_t line_art;
	int16_t page, more_pages; /* as in struct picture_spec */
};

/* Each channel's least and greatest value in one square block of the picture as it is shown. */
struct pixels_range {
	uint8_t least[4], most[4];
};

/* Followed by premultiplied RGBA, top row first, and then likewise a range for each block. */
struct pixels_header {
	int32_t width, height;                   /* both 0 when only measuring */
	int32_t shown_width, shown_height;       /* the same, before the GPU's limit */
	int32_t original_width, original_height; /* upright */
	int32_t transparent;
	int32_t survey_block;    /* the blocks' side, or 0 for none */
	struct box artwork;      /* where the whole original lies, in fractions of this picture */
	int16_t covers, blurred; /* it was fitted to cover; its blur stands around it */
	int32_t pages;           /* of a PDF; else 0 */
};

size_t pixels_block_count(const struct pixels_header *header);

/* Whether these bytes are a header and exactly the pixels that it promises. */
bool pixels_valid(const void *bytes, size_t size);
