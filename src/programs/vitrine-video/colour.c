#include "programs/vitrine-video/colour.h"

#include <libavutil/pixdesc.h>

#include "base/hdr.h"

static bool is_hdr(enum AVColorTransferCharacteristic transfer)
{
	return transfer == AVCOL_TRC_SMPTE2084 || transfer == AVCOL_TRC_ARIB_STD_B67;
}

/* The curves of ordinary video all mean "as the screen has it". */
static enum AVColorTransferCharacteristic transfer_of(const AVFrame *frame)
{
	switch (frame->color_trc) {
	case AVCOL_TRC_SMPTE2084:
	case AVCOL_TRC_ARIB_STD_B67:
	case AVCOL_TRC_LINEAR:
	case AVCOL_TRC_LOG:
	case AVCOL_TRC_LOG_SQRT:
	case AVCOL_TRC_IEC61966_2_1:
		return frame->color_trc;
	default:
		return AVCOL_TRC_BT709;
	}
}

/* Those of standard definition are so near to BT.709's that no player converts them. */
static enum AVColorPrimaries primaries_of(const AVFrame *frame)
{
	switch (frame->color_primaries) {
	case AVCOL_PRI_BT2020:
	case AVCOL_PRI_SMPTE428:
	case AVCOL_PRI_SMPTE431:
	case AVCOL_PRI_SMPTE432:
	case AVCOL_PRI_BT470M:
	case AVCOL_PRI_FILM:
		return frame->color_primaries;
	case AVCOL_PRI_UNSPECIFIED:
		return is_hdr(frame->color_trc) ? AVCOL_PRI_BT2020 : AVCOL_PRI_BT709;
	default:
		return AVCOL_PRI_BT709;
	}
}

/* A clip that does not say is taken by its gamut, and then its size: high definition has a matrix
 * of its own. */
static enum AVColorSpace matrix_of(const AVFrame *frame, const AVPixFmtDescriptor *pixels)
{
	if (pixels->flags & AV_PIX_FMT_FLAG_RGB ||
	    (pixels->nb_components < 3 && !(pixels->flags & AV_PIX_FMT_FLAG_HWACCEL)))
		return AVCOL_SPC_RGB;
	switch (frame->colorspace) {
	case AVCOL_SPC_FCC:
	case AVCOL_SPC_BT470BG:
	case AVCOL_SPC_SMPTE170M:
		return AVCOL_SPC_SMPTE170M;
	case AVCOL_SPC_BT709:
	case AVCOL_SPC_SMPTE240M:
	case AVCOL_SPC_YCGCO:
	case AVCOL_SPC_BT2020_NCL:
	case AVCOL_SPC_BT2020_CL:
	case AVCOL_SPC_CHROMA_DERIVED_NCL:
	case AVCOL_SPC_CHROMA_DERIVED_CL:
		return frame->colorspace;
	default:
		break;
	}
	if (primaries_of(frame) == AVCOL_PRI_BT2020)
		return frame->colorspace == AVCOL_SPC_ICTCP && is_hdr(frame->color_trc)
			       ? AVCOL_SPC_ICTCP
			       : AVCOL_SPC_BT2020_NCL;
	return MAX(frame->width, frame->height) >= 1280 || MIN(frame->width, frame->height) > 576
		       ? AVCOL_SPC_BT709
		       : AVCOL_SPC_SMPTE170M;
}

struct colour colour_of(const struct picture *picture)
{
	const AVFrame *frame = picture->frame;
	const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
	/* HLG is relative to the screen, whatever it was mastered on. */
	float nits = frame->color_trc == AVCOL_TRC_SMPTE2084 && picture->peak > 0
			     ? CLAMP(picture->peak, HDR_WHITE, HDR_HIGHEST_PEAK)
			     : HDR_USUAL_PEAK;
	struct colour colour = {
		matrix_of(frame, pixels),
		primaries_of(frame),
		transfer_of(frame),
		frame->color_range == AVCOL_RANGE_JPEG || g_str_has_prefix(pixels->name, "yuvj"),
		is_hdr(frame->color_trc) ? nits / HDR_WHITE : 1,
	};
	/* swscale makes sRGB of a cinema's XYZ. */
	if (g_str_has_prefix(pixels->name, "xyz"))
		return (struct colour){AVCOL_SPC_RGB, AVCOL_PRI_BT709, AVCOL_TRC_BT709, true, 1};
	return colour;
}

bool colour_is_plain(struct colour colour)
{
	return colour.primaries == AVCOL_PRI_BT709 &&
	       (colour.transfer == AVCOL_TRC_BT709 || colour.transfer == AVCOL_TRC_IEC61966_2_1) &&
	       (colour.matrix == AVCOL_SPC_RGB || colour.matrix == AVCOL_SPC_BT709 ||
		colour.matrix == AVCOL_SPC_SMPTE170M || colour.matrix == AVCOL_SPC_BT2020_NCL);
}

const char *colour_unknown_in(const AVFrame *frame)
{
	const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(frame->format);
	if (frame->color_trc == AVCOL_TRC_SMPTE428 && !g_str_has_prefix(pixels->name, "xyz"))
		return av_color_transfer_name(frame->color_trc);
	bool rare = frame->colorspace >= AVCOL_SPC_SMPTE2085;
	return rare && matrix_of(frame, pixels) != frame->colorspace
		       ? av_color_space_name(frame->colorspace)
		       : NULL;
}
