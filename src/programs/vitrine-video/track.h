/* One stream of a file, demuxed and decoded. Each track reads the file for itself, so sound never
 * waits behind pictures however they are interleaved. */
#pragma once

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#include "base/clock.h"
#include "base/error.h"

struct track {
	int file;
	enum AVMediaType type;
	bool hardware; /* asks track_open() for a V4L2 decoder; cleared if there is none */

	int64_t offset;
	AVIOContext *io;
	AVFormatContext *container;
	AVStream *stream;
	AVCodecContext *codec;
	AVPacket *packet;
	int64_t end; /* of the latest packet read, or 0 */
};

/* Set `file`, `type` and `hardware` first. Opening again starts over. */
bool track_open(struct track *track, struct error *error);
void track_close(struct track *track);
bool track_rewind(struct track *track, struct error *error);
/* False at the end. Damaged packets are passed over. */
bool track_read(struct track *track, AVFrame *frame);
/* Nanoseconds; AV_NOPTS_VALUE stays itself. */
int64_t track_time(const struct track *track, int64_t stamp);
