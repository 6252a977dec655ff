/* A stream's decoder, in software or hardware. */
#pragma once

#include <libavcodec/avcodec.h>

#include "base/error.h"

bool decoder_takes_size(int64_t width, int64_t height, struct error *error);
/* Each of these returns NULL if there is none. `clock` is the unit of the packets' stamps. */
AVCodecContext *decoder_open(const AVCodecParameters *stream, AVRational clock,
			     struct error *error);
/* For VP8 and VP9 whose transparency is stored beside each packet. */
AVCodecContext *decoder_open_with_alpha(const AVCodecParameters *stream, AVRational clock,
					struct error *error);
/* With `zero_copy`, frames are AV_PIX_FMT_DRM_PRIME if the decoder can give that. */
AVCodecContext *decoder_open_hardware(const AVCodecParameters *stream, AVRational clock,
				      bool zero_copy);
/* A V4L2 decoder that takes whole packets. It keeps only the pts of each, and once it has been
 * drained it may never start again. */
bool decoder_is_stateful(const AVCodecContext *codec);
/* How many frames of this size a hardware decoder is asked to keep. */
int decoder_driver_frames(int width, int height);
/* NULL drains it. `lacking` is set if the packet uses a feature that the decoder does not have.
 * False if it, or with threads an earlier one, is rejected. */
bool decoder_send(AVCodecContext *codec, const AVPacket *packet, bool *lacking);
/* Words that, and returns false. */
bool decoder_blame_lack(const AVCodecContext *codec, struct error *error);
/* The next frame, or false at the end. `feed` sends one packet, or NULL after the last.
 * Damaged packets are passed over. */
bool decoder_receive(AVCodecContext *codec, AVFrame *frame, void (*feed)(void *), void *data);
