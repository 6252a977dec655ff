/* Colours that a plane cannot show, turned into ones that it can: HDR, wide gamuts and rare
 * matrices. zimg knows the standards; the tone curve is here. */
#pragma once

#include "programs/vitrine-video/source.h"

/* What a frame's samples mean. Values that a screen shows alike are given as one. */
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

struct grader;

/* Each destination is a frame of the same size as its source. `grader` starts NULL, and is kept
 * between frames. */

/* From AV_PIX_FMT_YUV420P10 to NV12, whose matrix and range `to` gives. */
bool grader_to_nv12(struct grader **grader, struct colour colour, const AVFrame *from, AVFrame *to);
/* From AV_PIX_FMT_YUVA444P16, or for an RGB matrix AV_PIX_FMT_GBRAP16, to straight RGBA. */
bool grader_to_rgba(struct grader **grader, struct colour colour, const AVFrame *from, AVFrame *to);
/* Takes NULL. */
void grader_destroy(struct grader *grader);
