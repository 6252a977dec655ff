#include "programs/vitrine-video/seam.h"

static bool unit_is_idr(bool hevc, uint8_t header)
{
	int type = hevc ? header >> 1 & 63 : header & 31;
	return hevc ? type == 19 || type == 20 : type == 5;
}

/* How many bytes give the length of each unit, or 0 if start codes part them. */
static int length_bytes(const AVCodecParameters *stream, bool hevc)
{
	int at = hevc ? 21 : 4;
	return stream->extradata_size > at && stream->extradata[0] == 1
		       ? (stream->extradata[at] & 3) + 1
		       : 0;
}

/* The key frames of H.264 and HEVC include some that carry on the count of earlier pictures. */
static bool holds_idr(const AVCodecParameters *stream, const AVPacket *packet)
{
	bool hevc = stream->codec_id == AV_CODEC_ID_HEVC;
	int counted = length_bytes(stream, hevc), prefix = counted ?: 3;
	for (int64_t at = 0; at + prefix < packet->size;) {
		int64_t value = 0;
		for (int i = 0; i < prefix; i++)
			value = value << 8 | packet->data[at + i];
		if ((counted || value == 1) && unit_is_idr(hevc, packet->data[at + prefix]))
			return true;
		at += counted ? prefix + value : 1;
	}
	return false;
}

bool seam_allowed(const AVCodecParameters *stream, const AVPacket *packet, int number)
{
	if (stream->codec_id == AV_CODEC_ID_H264 || stream->codec_id == AV_CODEC_ID_HEVC)
		return number > 0 || holds_idr(stream, packet);
	if (number == 0)
		return packet->flags & AV_PKT_FLAG_KEY;
	/* A B-frame, which is shown as soon as it is decoded, here comes before the key frame. */
	return !stream->video_delay || packet->pts == AV_NOPTS_VALUE || packet->pts > packet->dts;
}
