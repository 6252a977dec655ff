#include "programs/vitrine-video/declared.h"

#include <libavutil/display.h>
#include <libavutil/intreadwrite.h>
#include <libavutil/mastering_display_metadata.h>
#include <math.h>

#include "base/peek.h"
#include "programs/vitrine-video/fields.h"

/* The brightest pixel, or else the brightest that the colourist's screen could show. */
static float peak_of(const AVContentLightMetadata *content,
		     const AVMasteringDisplayMetadata *screen)
{
	float limit = screen && screen->has_luminance && screen->max_luminance.den > 0
			      ? (float)av_q2d(screen->max_luminance)
			      : 0;
	return content && content->MaxCLL ? (float)content->MaxCLL : limit;
}

#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(61, 7, 100)
static void read_aperture(struct declared *declared, const AVStream *stream, int file G_GNUC_UNUSED)
{
	size_t size;
	const uint8_t *crop = stream_side_data(stream, AV_PKT_DATA_FRAME_CROPPING, &size);
	if (crop && size >= 16)
		declared->crop = (struct margins){AV_RL32(crop), AV_RL32(crop + 4),
						  AV_RL32(crop + 8), AV_RL32(crop + 12)};
}
#else
static void read_aperture(struct declared *declared, const AVStream *stream G_GNUC_UNUSED, int file)
{
	struct aperture aperture = aperture_read(file, declared->width, declared->height);
	declared->crop = aperture.crop;
	if (aperture.stretch != 1)
		declared->aspect = av_d2q(av_q2d(declared->aspect) * aperture.stretch, 1 << 16);
	if (aperture.roll && !declared->matrix[8])
		av_display_rotation_set(declared->matrix, -aperture.roll);
}
#endif

/* FFmpeg reads this chunk only since version 6. */
static void read_png_codes(struct header *header, int file)
{
	enum { MOST_CHUNKS = 1000 };
	struct peek peek = {file, MOST_CHUNKS};
	uint64_t codes = peek_png_chunk(&peek, "cICP");
	if (!codes)
		return;
	header->primaries = (enum AVColorPrimaries)peek_number(&peek, codes, 1);
	header->transfer = (enum AVColorTransferCharacteristic)peek_number(&peek, codes + 1, 1);
}

void declared_init(struct declared *declared, const struct demuxer *demuxer, int file)
{
	const AVStream *stream = demuxer->stream;
	const AVCodecParameters *codec = stream->codecpar;
	size_t size;
	const void *icc = stream_side_data(stream, AV_PKT_DATA_ICC_PROFILE, &size);
	/* These two mark every frame, and containers call whole films interlaced for a few. */
	bool marks_frames =
		codec->codec_id == AV_CODEC_ID_MPEG2VIDEO || codec->codec_id == AV_CODEC_ID_DVVIDEO;
	*declared = (struct declared){
		codec->width,
		codec->height,
		.aspect = stream->sample_aspect_ratio,
		.coded_aspect = codec->sample_aspect_ratio,
		.peak = peak_of(
			stream_side_data(stream, AV_PKT_DATA_CONTENT_LIGHT_LEVEL, NULL),
			stream_side_data(stream, AV_PKT_DATA_MASTERING_DISPLAY_METADATA, NULL)),
		.icc = bytes_copy(icc, size),
		.codec = codec->codec_id,
		.header = demuxer->header,
	};
	if (!codec->field_order && aperture_is_interlaced(file))
		declared->header.order = AV_FIELD_TT;
	if (codec->codec_id == AV_CODEC_ID_APNG)
		read_png_codes(&declared->header, file);
	if (marks_frames)
		declared->header.order = AV_FIELD_UNKNOWN;
	const void *matrix = stream_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
	if (matrix && size >= sizeof declared->matrix)
		memcpy(declared->matrix, matrix, sizeof declared->matrix);
	read_aperture(declared, stream, file);
}

void declared_finish(struct declared *declared)
{
	av_buffer_unref(&declared->icc);
}

static const void *frame_side_data(const AVFrame *frame, enum AVFrameSideDataType type)
{
	const AVFrameSideData *side = av_frame_get_side_data(frame, type);
	return side ? side->data : NULL;
}

static void learn_from(struct declared *declared, const AVFrame *frame)
{
	declared->peak = peak_of(frame_side_data(frame, AV_FRAME_DATA_CONTENT_LIGHT_LEVEL),
				 frame_side_data(frame, AV_FRAME_DATA_MASTERING_DISPLAY_METADATA))
				 ?: declared->peak;
	const AVFrameSideData *icc = av_frame_get_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);
	if (icc && !declared->icc)
		declared->icc = bytes_copy(icc->data, icc->size);
	const void *matrix = frame_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
	if (matrix && !declared->matrix[8])
		memcpy(declared->matrix, matrix, sizeof declared->matrix);
	if (scan_of(frame) != SCAN_PROGRESSIVE)
		declared->header.order = AV_FIELD_UNKNOWN;
}

/* Decoders call a stream that says nothing of its colours limited in range. */
static void fill_in(AVFrame *frame, const struct header *header)
{
	if (header->range && (!frame->color_range || frame->colorspace == AVCOL_SPC_UNSPECIFIED))
		frame->color_range = header->range;
	if (frame->colorspace == AVCOL_SPC_UNSPECIFIED)
		frame->colorspace = header->matrix;
	if (frame->color_primaries == AVCOL_PRI_UNSPECIFIED)
		frame->color_primaries = header->primaries;
	if (frame->color_trc == AVCOL_TRC_UNSPECIFIED)
		frame->color_trc = header->transfer;
	if (scan_of(frame) == SCAN_PROGRESSIVE)
		scan_set(frame, scan_of_order(header->order));
}

static void crop(AVFrame *frame, struct margins margins)
{
	if (!frame || !margins_fit(margins, frame->width, frame->height))
		return;
	frame->crop_top += margins.top;
	frame->crop_bottom += margins.bottom;
	frame->crop_left += margins.left;
	frame->crop_right += margins.right;
	av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED);
	if (margins.top % 2 && scan_of(frame) != SCAN_PROGRESSIVE)
		scan_set(frame,
			 scan_of(frame) == SCAN_TOP_FIRST ? SCAN_BOTTOM_FIRST : SCAN_TOP_FIRST);
}

/* HEVC codes each field as a picture of half the height, and FFmpeg leaves them so. Some encoders
 * put the same marks on whole frames, which are never this wide. */
static bool is_lone_field(const struct declared *declared, const AVFrame *frame)
{
	return declared->codec == AV_CODEC_ID_HEVC && scan_of(frame) != SCAN_PROGRESSIVE &&
	       frame->width * av_q2d(frame->sample_aspect_ratio) > 2.5 * frame->height;
}

void declared_apply(struct declared *declared, struct picture *picture)
{
	AVFrame *frame = picture->frame;
	learn_from(declared, frame);
	picture->peak = declared->peak;
	picture->icc = declared->icc;
	fill_in(frame, &declared->header);

	bool as_in_header = frame->width == declared->width && frame->height == declared->height;
	AVRational *aspect = &frame->sample_aspect_ratio;
	if (declared->aspect.num > 0 && (as_in_header || aspect->num <= 0))
		*aspect = declared->aspect;
	else if (aspect->num <= 0)
		*aspect = declared->coded_aspect.num > 0 ? declared->coded_aspect : av_make_q(1, 1);
	if (is_lone_field(declared, frame)) {
		*aspect = av_div_q(*aspect, av_make_q(2, 1));
		scan_set(frame, SCAN_PROGRESSIVE);
	}
	if (as_in_header) {
		crop(frame, declared->crop);
		crop(picture->matte, declared->crop);
	}
}

static int sign(int32_t value)
{
	return (value > 0) - (value < 0);
}

double declared_turn(const struct declared *declared, int turn[4])
{
	const int32_t *matrix = declared->matrix;
	double along = fabs((double)matrix[0]), across = fabs((double)matrix[1]);
	bool sideways = across > along;
	const int nearest[4] = {!sideways * sign(matrix[0]), sideways * sign(matrix[1]),
				sideways * sign(matrix[3]), !sideways * sign(matrix[4])};
	if (nearest[0] * nearest[3] != nearest[1] * nearest[2])
		memcpy(turn, nearest, sizeof nearest);
	return atan2(fmin(along, across), fmax(along, across)) * 180 / G_PI;
}
