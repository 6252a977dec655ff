/* What a frame's samples mean. */
#pragma once

#include "programs/vitrine-video/source.h"

/* Values that a screen shows alike are given as one. */
struct colour {
	enum AVColorSpace matrix;
	enum AVColorPrimaries primaries;
	enum AVColorTransferCharacteristic transfer;
	int full_range;
	float peak; /* the brightest light, in whites of the screen */
};

struct colour colour_of(const struct picture *picture);
/* Whether one of a plane's matrices is all that it needs. */
bool colour_is_plain(struct colour colour);
/* The name of something that the frame declares and that colour_of() passes over; or NULL. */
const char *colour_unknown_in(const AVFrame *frame);
