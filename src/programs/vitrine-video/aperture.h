/* The part of a frame that is meant to be seen: QuickTime's and MP4's clean aperture, and
 * Matroska's crop and roll. FFmpeg reads them only since version 7.1. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct margins {
	uint32_t top, bottom, left, right;
};

struct aperture {
	struct margins crop;
	double stretch; /* of the pixels' shape, which FFmpeg worked out for the whole frame */
	double roll;    /* degrees, anticlockwise */
};

/* For frames of this size. Reads little. */
struct aperture aperture_read(int file, int width, int height);
/* Matroska's flag, which FFmpeg drops when no order of fields comes with it, as in WebM. */
bool aperture_is_interlaced(int file);

static inline bool margins_fit(struct margins margins, int width, int height)
{
	return (int64_t)margins.left + margins.right < width &&
	       (int64_t)margins.top + margins.bottom < height;
}
