/* What the packets of H.264 and HEVC hold, and FFmpeg does not tell. */
#pragma once

#include <libavcodec/avcodec.h>
#include <stdbool.h>

/* Their key frames include some that carry on the count of earlier pictures. An IDR does not. */
bool units_hold_idr(const AVCodecParameters *stream, const AVPacket *packet);
/* Of any codec: whether it is HEVC with a layer above the first, for alpha or another eye. */
bool units_hold_second_layer(const AVCodecParameters *stream, const AVPacket *packet);
