/* Whether a stream can follow on from its own end, in a decoder that is told nothing of it.
 * One that was cut out of a longer stream may begin with frames that lean on earlier ones. */
#pragma once

#include <libavcodec/avcodec.h>
#include <stdbool.h>

/* Ask of a stream's first two packets, numbered 0 and 1. False if this one rules it out. */
bool seam_allowed(const AVCodecParameters *stream, const AVPacket *packet, int number);
