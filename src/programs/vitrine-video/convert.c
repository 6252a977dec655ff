#include "programs/vitrine-video/convert.h"

#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
#include <math.h>

#include "base/geometry.h"
#include "programs/vitrine-video/grader.h"
#include "programs/vitrine-video/profile.h"

enum { SPARE_PIXELS = 64 }; /* vector code writes past the end of a row */
/* Sizes and shapes this near are the same, as 704 and 720 pixels are. */
#define NEARLY 1.03

static const enum AVColorSpace matrices[YUV_MATRICES] = {
	[YUV_BT601] = AVCOL_SPC_SMPTE170M,
	[YUV_BT709] = AVCOL_SPC_BT709,
	[YUV_BT2020] = AVCOL_SPC_BT2020_NCL,
};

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

static bool has_alpha(const struct picture *picture)
{
	return picture->matte || av_pix_fmt_desc_get(picture->frame->format)->flags &
					 (AV_PIX_FMT_FLAG_ALPHA | AV_PIX_FMT_FLAG_PAL);
}

static double pixel_aspect(const AVFrame *frame)
{
	AVRational aspect = frame->sample_aspect_ratio;
	return aspect.num > 0 && aspect.den > 0 ? CLAMP(av_q2d(aspect), 0.1, 10) : 1;
}

static void name_colour(struct video_format *format, struct colour colour)
{
	__auto_type names = &format->colour;
	g_strlcpy(names->primaries, av_color_primaries_name(colour.primaries),
		  sizeof names->primaries);
	g_strlcpy(names->transfer, av_color_transfer_name(colour.transfer), sizeof names->transfer);
	g_strlcpy(names->matrix, av_color_space_name(colour.matrix), sizeof names->matrix);
}

static void choose_colour(struct video_format *format, const struct picture *first)
{
	const AVFrame *frame = first->frame;
	struct buffer_layout *layout = &format->layout;
	struct colour colour = colour_of(first);
	bool plain = colour_is_plain(colour);
	struct profile *profile = plain && !format->zero_copy ? profile_create(first->icc) : NULL;
	format->opaque = !has_alpha(first);
	bool rgba = !format->opaque || profile || (plain && colour.matrix == AVCOL_SPC_RGB);
	format->graded = !plain || profile;
	profile_destroy(profile);
	name_colour(format, colour);
	layout->format = rgba ? BUFFER_RGBA : DRM_FORMAT_NV12;
	layout->full_range = plain && colour.full_range;
	layout->matrix = YUV_BT709;
	for (int i = 0; plain && i < YUV_MATRICES; i++)
		if (matrices[i] == colour.matrix)
			layout->matrix = i;
	format->chroma_centred =
		frame->chroma_location == AVCHROMA_LOC_CENTER ||
		(!format->zero_copy && av_pix_fmt_desc_get(frame->format)->log2_chroma_w == 0);
}

/* How many times larger than its upright size it is drawn. */
static double magnification(const struct video_format *format, const struct video_request *request)
{
	struct box drawn = box_fit(format->upright_width, format->upright_height,
				   (struct box){0, 0, request->drawn_width, request->drawn_height},
				   (enum fit)request->fit);
	return fmax(drawn.width, 1) / format->upright_width;
}

struct video_format convert_choose(struct source *source, const struct picture *first,
				   const struct video_request *request)
{
	const AVFrame *frame = first->frame;
	struct video_format format = {.turn = {1, 0, 0, 1},
				      .zero_copy = frame->format == AV_PIX_FMT_DRM_PRIME};
	source->describe(source, &format);
	choose_colour(&format, first);

	int shown_width = MAX((int)lround(frame->width * pixel_aspect(frame)), 1);
	format.upright_width = format.turn[0] ? shown_width : frame->height;
	format.upright_height = format.turn[0] ? frame->height : shown_width;

	/* Up to a half the GPU's own filter shrinks well, and for nothing. So does a plane,
	 * further. */
	int longest = MAX(frame->width, frame->height);
	double larger = magnification(&format, request);
	double excess = 1 / larger / fmax(pixel_aspect(frame), 1);
	int by_size = request->drawn_width && !format.zero_copy ? (int)(excess + 0.001) : 1;
	int by_limit = (longest + request->max_side - 1) / request->max_side;
	int divisor = MAX(by_size, by_limit);
	format.layout.width = (frame->width + divisor - 1) / divisor;
	format.layout.height = (frame->height + divisor - 1) / divisor;
	larger = fmin(larger, (double)request->max_side / longest);
	if (request->needs & VIDEO_NEEDS_ROOM && larger > 1) {
		format.layout.width = (int)lround(frame->width * larger);
		format.layout.height = (int)lround(frame->height * larger);
	}
	return format;
}

bool convert_keeps_colour(const struct picture *picture, const struct video_format *format)
{
	struct colour colour = colour_of(picture);
	return colour_is_plain(colour) && colour.matrix == matrices[format->layout.matrix] &&
	       colour.full_range == format->layout.full_range;
}

/* Where the frame goes in a buffer that the format's shape fills. Chroma needs even edges. */
static struct rect place_of(const AVFrame *frame, const struct video_format *format,
			    const struct buffer_layout *layout)
{
	struct rect place = {0, 0, layout->width, layout->height};
	if (!format)
		return place;
	int width = format->turn[0] ? format->upright_width : format->upright_height;
	int height = format->turn[0] ? format->upright_height : format->upright_width;
	double wider = fmax(round(frame->width * pixel_aspect(frame)), 1) / frame->height /
		       ((double)width / height);
	if (wider > NEARLY)
		place.y = 2 * (int)(layout->height * (1 - 1 / wider) / 4);
	else if (1 / wider > NEARLY)
		place.x = 2 * (int)(layout->width * (1 - wider) / 4);
	place.width -= 2 * place.x;
	place.height -= 2 * place.y;
	return place;
}

bool convert_is_outgrown(const struct picture *picture, const struct video_format *format,
			 const struct video_request *request)
{
	const struct buffer_layout *layout = &format->layout;
	int height = format->turn[0] ? format->upright_height : format->upright_width;
	return picture->frame->height > NEARLY * height &&
	       height * magnification(format, request) > NEARLY * layout->height &&
	       layout->height == height;
}

static bool same_size(const AVFrame *a, const AVFrame *b)
{
	return a->width == b->width && a->height == b->height;
}

/* `colour` matters only between YUV and RGB; among YUV formats the samples keep their meaning. */
static bool scale(struct SwsContext **scaler, const AVFrame *from, AVFrame *to,
		  struct colour colour, int flags)
{
	*scaler = sws_getCachedContext(*scaler, from->width, from->height, layout_of(from),
				       to->width, to->height, to->format,
				       flags | (to->width < from->width ? SWS_AREA : SWS_BILINEAR),
				       NULL, NULL, NULL);
	if (!*scaler)
		return false;
	if (av_pix_fmt_desc_get(to->format)->flags & AV_PIX_FMT_FLAG_RGB) {
		const int *matrix = sws_getCoefficients(colour.matrix);
		sws_setColorspaceDetails(*scaler, matrix, colour.full_range, matrix, 1, 0, 1 << 16,
					 1 << 16);
	}
	return sws_scale(*scaler, (const uint8_t *const *)from->data, from->linesize, 0,
			 from->height, to->data, to->linesize) > 0;
}

/* Makes sure that `kept` has this format and that frame's size. */
static AVFrame *staging(AVFrame **kept, enum AVPixelFormat format, const AVFrame *size)
{
	if (*kept && (*kept)->format == format && same_size(*kept, size))
		return *kept;
	av_frame_free(kept);
	AVFrame *frame = *kept = av_frame_alloc();
	frame->format = format;
	frame->width = size->width + SPARE_PIXELS;
	frame->height = size->height;
	if (av_frame_get_buffer(frame, 0) < 0)
		av_frame_free(kept);
	else
		frame->width = size->width;
	return *kept;
}

/* The frame in this format, at the size of `to`; or NULL. */
static const AVFrame *planes_of(struct converter *converter, const AVFrame *frame,
				struct colour colour, enum AVPixelFormat format, const AVFrame *to)
{
	if (frame->format == format && same_size(frame, to))
		return frame;
	AVFrame *planes = staging(&converter->planes, format, to);
	return planes && scale(&converter->scaler, frame, planes, colour, 0) ? planes : NULL;
}

static bool write_nv12(struct converter *converter, const struct picture *picture,
		       const struct video_format *format, AVFrame *to)
{
	struct colour colour = colour_of(picture);
	if (convert_keeps_colour(picture, format)) {
		/* swscale has a quick way for each of these two steps, but none for both. */
		const AVFrame *frame = picture->frame;
		if (frame->format == AV_PIX_FMT_YUV420P10 && same_size(frame, to))
			frame = planes_of(converter, frame, colour, AV_PIX_FMT_YUV420P, to);
		return frame && scale(&converter->second_scaler, frame, to, colour, 0);
	}
	const AVFrame *deep =
		planes_of(converter, picture->frame, colour, AV_PIX_FMT_YUV420P10, to);
	if (colour.matrix == AVCOL_SPC_RGB) { /* as swscale leaves it */
		colour.matrix = AVCOL_SPC_SMPTE170M;
		colour.full_range = false;
	}
	return deep && grader_run(&converter->grader, colour, deep, to);
}

static void take_alpha(AVFrame *rgba, const AVFrame *matte)
{
	const AVPixFmtDescriptor *pixels = av_pix_fmt_desc_get(matte->format);
	int step = 1 << (pixels->comp[0].depth - 8), width = MIN(matte->width, rgba->width);
	bool full = matte->color_range != AVCOL_RANGE_MPEG;
	int clear = full ? 0 : 16 * step, range = full ? 256 * step - 1 : 219 * step;
	g_autofree uint16_t *row = g_new(uint16_t, width);
	for (int y = 0; y < MIN(matte->height, rgba->height); y++) {
		av_read_image_line(row, (const uint8_t **)matte->data, matte->linesize, pixels, 0,
				   y, 0, width, 0);
		uint8_t *alpha = rgba->data[0] + (size_t)y * rgba->linesize[0] + 3;
		for (int x = 0; x < width; x++, alpha += 4)
			*alpha = (CLAMP(row[x] - clear, 0, range) * 255 + range / 2) / range;
	}
}

/* Four pixels at a time, which may be more than the row has left. */
static void premultiply(AVFrame *rgba)
{
	typedef uint32_t pixels __attribute__((vector_size(16), aligned(4), may_alias));
	for (int y = 0; y < rgba->height; y++) {
		pixels *row = (void *)(rgba->data[0] + (size_t)y * rgba->linesize[0]);
		for (int i = 0; i < (rgba->width + 3) / 4; i++) {
			pixels alpha = row[i] >> 24;
			/* With t = colour x alpha + 128, (t + t / 256) / 256 rounds it / 255. */
			pixels red_blue = (row[i] & 0xff00ff) * alpha + 0x800080;
			pixels green = (row[i] >> 8 & 0xff) * alpha + 0x80;
			row[i] = ((red_blue + (red_blue >> 8 & 0xff00ff)) >> 8 & 0xff00ff) |
				 ((green + (green >> 8)) & 0xff00) | alpha << 24;
		}
	}
}

static bool write_straight(struct converter *converter, const struct picture *picture, AVFrame *to)
{
	struct colour colour = colour_of(picture);
	if (!colour_is_plain(colour)) {
		bool rgb = colour.matrix == AVCOL_SPC_RGB;
		const AVFrame *deep =
			planes_of(converter, picture->frame, colour,
				  rgb ? AV_PIX_FMT_GBRAP16 : AV_PIX_FMT_YUVA444P16, to);
		colour.full_range |= rgb;
		return deep && grader_run(&converter->grader, colour, deep, to);
	}
	if (!scale(&converter->scaler, picture->frame, to, colour, 0))
		return false;
	if (!converter->has_read_profile)
		converter->profile = profile_create(picture->icc);
	converter->has_read_profile = true;
	if (converter->profile)
		profile_apply(converter->profile, to);
	return true;
}

/* It is premultiplied before it is shrunk, or the colour of clear pixels would fringe its edges. */
static bool write_rgba(struct converter *converter, const struct picture *picture, AVFrame *to)
{
	if (!has_alpha(picture))
		return write_straight(converter, picture, to);
	AVFrame *whole = same_size(picture->frame, to)
				 ? to
				 : staging(&converter->whole, AV_PIX_FMT_RGBA, picture->frame);
	if (!whole || !write_straight(converter, picture, whole))
		return false;
	if (picture->matte)
		take_alpha(whole, picture->matte);
	premultiply(whole);
	return whole == to ||
	       scale(&converter->second_scaler, whole, to, (struct colour){.full_range = true},
		     SWS_FULL_CHR_H_INP | SWS_FULL_CHR_H_INT);
}

/* A frame that lends a part of the buffer. */
static AVFrame window(const struct buffer *buffer, struct rect part)
{
	const struct buffer_layout *layout = &buffer->layout;
	bool rgba = layout->format == BUFFER_RGBA;
	AVFrame frame = {
		.format = rgba ? AV_PIX_FMT_RGBA : AV_PIX_FMT_NV12,
		.width = part.width,
		.height = part.height,
		.colorspace = matrices[layout->matrix],
		.color_range = layout->full_range ? AVCOL_RANGE_JPEG : AVCOL_RANGE_MPEG,
	};
	for (int i = 0; i < (rgba ? 1 : 2); i++) {
		frame.linesize[i] = (int)layout->pitches[i];
		frame.data[i] = buffer->bytes[i] + (size_t)(part.y >> i) * layout->pitches[i] +
				(size_t)part.x * (rgba ? 4 : 1);
	}
	return frame;
}

/* Black; or clear, in a clip with transparency. */
static void fill_bar(const struct buffer *buffer, struct rect bar, bool opaque)
{
	AVFrame to = window(buffer, bar);
	const ptrdiff_t pitches[4] = {to.linesize[0], to.linesize[1]};
	if (opaque)
		av_image_fill_black(to.data, pitches, to.format, to.color_range, to.width,
				    to.height);
	for (int y = 0; !opaque && y < to.height; y++)
		memset(to.data[0] + y * pitches[0], 0, 4 * (size_t)to.width);
}

bool convert_frame(struct converter *converter, const struct picture *picture,
		   const struct video_format *format, struct buffer *buffer)
{
	const struct buffer_layout *layout = &buffer->layout;
	if (!buffer->bytes[0])
		return false;
	struct rect place = place_of(picture->frame, format, layout);
	AVFrame to = window(buffer, place);
	buffer_begin_access(buffer, true);
	bool done = layout->format == BUFFER_RGBA ? write_rgba(converter, picture, &to)
						  : write_nv12(converter, picture, format, &to);
	if (place.x || place.y) {
		struct rect bar = {0, 0, place.x ?: layout->width, place.y ?: layout->height};
		fill_bar(buffer, bar, format->opaque);
		/* In a buffer of odd size, this one shares a row or column of chroma. */
		bar.x = layout->width - bar.width;
		bar.y = layout->height - bar.height;
		bar = (struct rect){bar.x & ~1, bar.y & ~1, bar.width + bar.x % 2,
				    bar.height + bar.y % 2};
		fill_bar(buffer, bar, format->opaque);
	}
	buffer_end_access(buffer, true);
	return done;
}

void converter_finish(struct converter *converter)
{
	sws_freeContext(converter->scaler);
	sws_freeContext(converter->second_scaler);
	grader_destroy(converter->grader);
	profile_destroy(converter->profile);
	av_frame_free(&converter->planes);
	av_frame_free(&converter->whole);
}
