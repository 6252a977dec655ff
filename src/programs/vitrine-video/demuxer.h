/* The packets of one stream of a file. Each demuxer reads the file for itself, so sound never
 * waits behind pictures however they are interleaved. */
#pragma once

#include <libavformat/avformat.h>

#include "programs/vitrine-video/source.h"

/* What the container says of a stream, whatever its codec does. */
struct header {
	enum AVColorSpace matrix;
	enum AVColorPrimaries primaries;
	enum AVColorTransferCharacteristic transfer;
	enum AVColorRange range;
	enum AVFieldOrder order;
	int width, height; /* probing forgets a size that is beyond FFmpeg */
};

/* Rewinding may replace `container` and `stream` by ones that know only what the header says. */
struct demuxer {
	AVFormatContext *container;
	AVStream *stream;
	bool headless;  /* its streams are found only by reading packets */
	bool wants_key; /* some containers seek to just any packet */
	bool encrypted; /* reading has stopped at a packet that is */
	struct header header;
};

/* Or NULL. `size` may be NULL. */
const void *stream_side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t *size);

bool demuxer_open(struct demuxer *demuxer, int file, enum AVMediaType type, struct error *error);
/* Reads this stream in place of the one that was chosen. Before any packet has been read. */
void demuxer_select(struct demuxer *demuxer, int index);
void demuxer_close(struct demuxer *demuxer);
/* Decodes nothing. If it fails, the demuxer is as it was. */
bool demuxer_rewind(struct demuxer *demuxer, struct error *error);
/* To a key packet at or before this time on the file's clock, or else to the start. */
bool demuxer_seek(struct demuxer *demuxer, int64_t time);
/* The time of the last key packet up to this one, as far as the index knows; or AV_NOPTS_VALUE. */
int64_t demuxer_key_before(const struct demuxer *demuxer, int64_t time);
/* The stream of moving pictures, which a cover is not; or NULL. */
const AVStream *demuxer_pictures(const struct demuxer *demuxer);
/* The pictures' alpha, in an AVIF or HEIF sequence; or NULL. */
const AVStream *demuxer_matte(const struct demuxer *demuxer);
/* The sound that plays, which is one that can be decoded if there is a choice; or NULL. */
const AVStream *demuxer_sound(const struct demuxer *demuxer);
bool demuxer_has_subtitles(const struct demuxer *demuxer);
/* Reads to the end, from as near to it as it can get: what a file says of its length may be wrong.
 */
struct extent demuxer_measure(struct demuxer *demuxer);
/* False at the end. */
bool demuxer_read(struct demuxer *demuxer, AVPacket *packet);
/* Or 0. */
int64_t demuxer_claimed_length(const struct demuxer *demuxer);
/* Nanoseconds; AV_NOPTS_VALUE stays itself. */
int64_t demuxer_time(const struct demuxer *demuxer, int64_t stamp);
