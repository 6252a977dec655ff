#include "programs/vitrine-video/units.h"

#include <libavutil/intreadwrite.h>

/* `header` is the unit's first two bytes. */
typedef bool unit_test(bool hevc, unsigned header);

static bool is_idr(bool hevc, unsigned header)
{
	unsigned type = hevc ? header >> 9 & 63 : header >> 8 & 31;
	return hevc ? type == 19 || type == 20 : type == 5;
}

static bool is_slice_of_upper_layer(bool hevc, unsigned header)
{
	return hevc && (header >> 9 & 63) < 32 && (header >> 3 & 63) > 0;
}

/* How many bytes give the length of each unit, or 0 if start codes part them. */
static int length_bytes(const AVCodecParameters *stream, bool hevc)
{
	int at = hevc ? 21 : 4;
	return stream->extradata_size > at && stream->extradata[0] == 1
		       ? (stream->extradata[at] & 3) + 1
		       : 0;
}

static bool any_unit(const AVCodecParameters *stream, const AVPacket *packet, unit_test *test)
{
	bool hevc = stream->codec_id == AV_CODEC_ID_HEVC;
	int counted = length_bytes(stream, hevc), prefix = counted ?: 3;
	for (int64_t at = 0; at + prefix + 1 < packet->size;) {
		int64_t value = 0;
		for (int i = 0; i < prefix; i++)
			value = value << 8 | packet->data[at + i];
		if ((counted || value == 1) && test(hevc, AV_RB16(packet->data + at + prefix)))
			return true;
		at += counted ? prefix + value : 1;
	}
	return false;
}

bool units_hold_idr(const AVCodecParameters *stream, const AVPacket *packet)
{
	return any_unit(stream, packet, is_idr);
}

bool units_hold_second_layer(const AVCodecParameters *stream, const AVPacket *packet)
{
	return stream->codec_id == AV_CODEC_ID_HEVC &&
	       any_unit(stream, packet, is_slice_of_upper_layer);
}
