#include "programs/vitrine-video/seam.h"

#include "programs/vitrine-video/units.h"

bool seam_allowed(const AVCodecParameters *stream, const AVPacket *packet, int number)
{
	if (stream->codec_id == AV_CODEC_ID_H264 || stream->codec_id == AV_CODEC_ID_HEVC)
		return number > 0 || units_hold_idr(stream, packet);
	if (number == 0)
		return packet->flags & AV_PKT_FLAG_KEY;
	/* A B-frame, which is shown as soon as it is decoded, here comes before the key frame. */
	return !stream->video_delay || packet->pts == AV_NOPTS_VALUE || packet->pts > packet->dts;
}
