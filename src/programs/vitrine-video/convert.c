#include "programs/vitrine-video/convert.h"

#include <glib.h>
#include <libavutil/pixdesc.h>
#include <math.h>

#include "base/geometry.h"

/* The "J" formats differ only in range, which is the shader's business and not the scaler's. */
static enum AVPixelFormat layout_of(const AVFrame *frame)
{
	switch (frame->format) {
	case AV_PIX_FMT_YUVJ420P:
		return AV_PIX_FMT_YUV420P;
	case AV_PIX_FMT_YUVJ422P:
		return AV_PIX_FMT_YUV422P;
	case AV_PIX_FMT_YUVJ444P:
		return AV_PIX_FMT_YUV444P;
	case AV_PIX_FMT_YUVJ440P:
		return AV_PIX_FMT_YUV440P;
	case AV_PIX_FMT_YUVJ411P:
		return AV_PIX_FMT_YUV411P;
	default:
		return frame->format;
	}
}

static bool full_range(const AVFrame *frame)
{
	return frame->color_range == AVCOL_RANGE_JPEG || layout_of(frame) != frame->format;
}

/* A clip that does not say is taken by its size: high definition has a matrix of its own. */
static enum AVColorSpace matrix_of(const AVFrame *frame)
{
	if (frame->colorspace != AVCOL_SPC_UNSPECIFIED)
		return frame->colorspace;
	return MAX(frame->width, frame->height) >= 1280 || MIN(frame->width, frame->height) > 576
		       ? AVCOL_SPC_BT709
		       : AVCOL_SPC_SMPTE170M;
}

static void choose_colour(struct video_format *format, const AVFrame *frame)
{
	const AVPixFmtDescriptor *pixels =
		av_pix_fmt_desc_get(format->zero_copy ? AV_PIX_FMT_NV12 : frame->format);
	struct buffer_layout *layout = &format->layout;
	format->opaque = !(pixels->flags & (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL));
	bool rgba =
		!format->opaque || pixels->flags & AV_PIX_FMT_FLAG_RGB || pixels->nb_components < 3;
	layout->format = rgba ? BUFFER_RGBA : DRM_FORMAT_NV12;
	layout->full_range = full_range(frame);
	format->chroma_centred =
		frame->chroma_location == AVCHROMA_LOC_CENTER || pixels->log2_chroma_w == 0;
	enum AVColorSpace matrix = matrix_of(frame);
	bool wide = matrix == AVCOL_SPC_BT2020_NCL || matrix == AVCOL_SPC_BT2020_CL;
	bool high = matrix == AVCOL_SPC_BT709 || matrix == AVCOL_SPC_SMPTE240M;
	layout->matrix = wide ? YUV_BT2020 : high ? YUV_BT709 : YUV_BT601;
}

struct video_format convert_choose(struct source *source, const AVFrame *first,
				   const struct video_request *request)
{
	struct video_format format = {.turn = {1, 0, 0, 1},
				      .zero_copy = first->format == AV_PIX_FMT_DRM_PRIME};
	double pixel_aspect = 1;
	source->describe(source, &format, &pixel_aspect);
	choose_colour(&format, first);

	int shown_width = MAX((int)lround(first->width * pixel_aspect), 1);
	format.upright_width = format.turn[0] ? shown_width : first->height;
	format.upright_height = format.turn[0] ? first->height : shown_width;

	/* Up to a half the GPU's own filter shrinks well, and for nothing. So does a plane,
	 * further. */
	int longest = MAX(first->width, first->height);
	struct box drawn = box_fit(format.upright_width, format.upright_height,
				   (struct box){0, 0, request->drawn_width, request->drawn_height},
				   (enum fit)request->fit);
	double excess = format.upright_width / fmax(pixel_aspect, 1) / fmax(drawn.width, 1);
	int by_size = request->drawn_width && !format.zero_copy ? (int)(excess + 0.001) : 1;
	int by_limit = (longest + request->max_side - 1) / request->max_side;
	int divisor = MAX(by_size, by_limit);
	format.layout.width = (first->width + divisor - 1) / divisor;
	format.layout.height = (first->height + divisor - 1) / divisor;
	return format;
}

static void premultiply(uint8_t *rgba, size_t bytes)
{
	for (uint8_t *pixel = rgba; pixel < rgba + bytes; pixel += 4)
		for (int i = 0; pixel[3] != 255 && i < 3; i++)
			pixel[i] = (pixel[i] * pixel[3] + 127) / 255;
}

bool convert_frame(struct SwsContext **scaler, const AVFrame *frame,
		   const struct video_format *format, struct buffer *buffer)
{
	const struct buffer_layout *to = &buffer->layout;
	bool rgba = to->format == BUFFER_RGBA;
	*scaler = sws_getCachedContext(
		*scaler, frame->width, frame->height, layout_of(frame), to->width, to->height,
		rgba ? AV_PIX_FMT_RGBA : AV_PIX_FMT_NV12,
		to->width < frame->width ? SWS_AREA : SWS_BILINEAR, NULL, NULL, NULL);
	if (!*scaler || !buffer->bytes[0])
		return false;
	if (rgba) {
		const int *matrix = sws_getCoefficients(matrix_of(frame));
		sws_setColorspaceDetails(*scaler, matrix, full_range(frame), matrix, 1, 0, 1 << 16,
					 1 << 16);
	}
	uint8_t *const parts[4] = {buffer->bytes[0], buffer->bytes[1]};
	const int pitches[4] = {(int)to->pitches[0], (int)to->pitches[1]};
	buffer_begin_access(buffer, true);
	bool done = sws_scale(*scaler, (const uint8_t *const *)frame->data, frame->linesize, 0,
			      frame->height, parts, pitches) > 0;
	for (int y = 0; !format->opaque && y < to->height; y++)
		premultiply(parts[0] + (size_t)y * pitches[0], 4 * (size_t)to->width);
	buffer_end_access(buffer, true);
	return done;
}
