/* Turns colours that a plane cannot show into ones that it can: HDR, wide gamuts and rare matrices.
 * zimg knows the standards, and base/hdr.h the tone curve. */
#pragma once

#include "programs/vitrine-video/colour.h"

struct grader;

/* `kept` starts NULL, and is kept between frames. Both frames have one size. NV12, whose matrix and
 * range `to` gives, is made from AV_PIX_FMT_YUV420P10; straight RGBA from AV_PIX_FMT_YUVA444P16, or
 * for an RGB matrix from AV_PIX_FMT_GBRAP16. */
bool grader_run(struct grader **kept, struct colour colour, const AVFrame *from, AVFrame *to);
/* Takes NULL. */
void grader_destroy(struct grader *grader);
