#include <jxl/decode.h>

#include "base/clock.h"
#include "base/problems.h"
#include "programs/vitrine-video/container.h"
#include "programs/vitrine-video/decoder.h"
#include "programs/vitrine-video/source.h"

/* Before version 0.9 these took a pixel format, which they did not use. */
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
#define ITS_PIXELS NULL, JXL_COLOR_PROFILE_TARGET_DATA
#else
#define ITS_PIXELS JXL_COLOR_PROFILE_TARGET_DATA
#endif

struct jxl {
	struct source source;
	GMappedFile *mapping;
	JxlDecoder *decoder;
	JxlBasicInfo info;
	AVFrame *frame;
	AVBufferRef *icc;
	GPtrArray *notes;
};

static void start(JxlDecoder *decoder, GMappedFile *mapping, int events)
{
	JxlDecoderReset(decoder);
	JxlDecoderSubscribeEvents(decoder, events);
	JxlDecoderSetUnpremultiplyAlpha(decoder, JXL_TRUE);
	JxlDecoderSetInput(decoder, (const uint8_t *)g_mapped_file_get_contents(mapping),
			   g_mapped_file_get_length(mapping));
}

static int64_t duration_of(const struct jxl *jxl, const JxlDecoder *decoder)
{
	const JxlAnimationHeader *clock = &jxl->info.animation;
	JxlFrameHeader header = {0};
	JxlDecoderGetFrameHeader(decoder, &header);
	double seconds =
		(double)header.duration * clock->tps_denominator / MAX(clock->tps_numerator, 1);
	return clock_from_seconds(MIN(seconds, 1e6)) ?: SECOND / 10;
}

/* Reads only the frames' headers. False if the file ends before the last. */
static bool walk(const struct jxl *jxl, struct extent *extent)
{
	JxlDecoder *decoder = JxlDecoderCreate(NULL);
	JxlDecoderStatus status;
	start(decoder, jxl->mapping, JXL_DEC_FRAME);
	*extent = (struct extent){0};
	while ((status = JxlDecoderProcessInput(decoder)) == JXL_DEC_FRAME)
		*extent = (struct extent){extent->end,
					  MIN(extent->end + duration_of(jxl, decoder), NEVER / 8)};
	JxlDecoderDestroy(decoder);
	return status != JXL_DEC_NEED_MORE_INPUT;
}

static struct extent jxl_measure(struct source *source)
{
	struct extent extent;
	walk((struct jxl *)source, &extent);
	return extent;
}

/* HDR is numbered as in video; a profile serves for all else. */
static void read_colour(struct jxl *jxl)
{
	JxlColorEncoding colour;
	size_t size;
	if (!JxlDecoderGetColorAsEncodedProfile(jxl->decoder, ITS_PIXELS, &colour) &&
	    (colour.transfer_function == JXL_TRANSFER_FUNCTION_PQ ||
	     colour.transfer_function == JXL_TRANSFER_FUNCTION_HLG)) {
		jxl->frame->color_trc =
			(enum AVColorTransferCharacteristic)colour.transfer_function;
		jxl->frame->color_primaries = colour.primaries == JXL_PRIMARIES_P3
						      ? AVCOL_PRI_SMPTE432
						      : (enum AVColorPrimaries)colour.primaries;
	} else if (!jxl->icc && !JxlDecoderGetICCProfileSize(jxl->decoder, ITS_PIXELS, &size)) {
		jxl->icc = av_buffer_alloc(size);
		JxlDecoderGetColorAsICCProfile(jxl->decoder, ITS_PIXELS, jxl->icc->data, size);
	}
}

/* A lossy file that was made with a profile would otherwise come out in linear light. */
static void prefer_srgb(const struct jxl *jxl)
{
	const JxlColorEncoding srgb = {
		.color_space = jxl->info.num_color_channels == 1 ? JXL_COLOR_SPACE_GRAY
								 : JXL_COLOR_SPACE_RGB,
		.white_point = JXL_WHITE_POINT_D65,
		.primaries = JXL_PRIMARIES_SRGB,
		.transfer_function = JXL_TRANSFER_FUNCTION_SRGB,
	};
	JxlColorEncoding own;
	if (!jxl->info.uses_original_profile &&
	    (JxlDecoderGetColorAsEncodedProfile(jxl->decoder, ITS_PIXELS, &own) ||
	     own.transfer_function == JXL_TRANSFER_FUNCTION_LINEAR))
		JxlDecoderSetPreferredColorProfile(jxl->decoder, &srgb);
}

static bool lend_frame(struct jxl *jxl)
{
	AVFrame *frame = jxl->frame;
	bool deep = jxl->info.bits_per_sample > 8, clear = jxl->info.alpha_bits > 0;
	if (!frame->data[0]) {
		frame->format = deep ? (clear ? AV_PIX_FMT_RGBA64 : AV_PIX_FMT_RGB48)
				     : (clear ? AV_PIX_FMT_RGBA : AV_PIX_FMT_RGB24);
		frame->width = (int)jxl->info.xsize;
		frame->height = (int)jxl->info.ysize;
		if (av_frame_get_buffer(frame, 0) < 0)
			return false;
	}
	const JxlPixelFormat pixels = {3 + clear, deep ? JXL_TYPE_UINT16 : JXL_TYPE_UINT8,
				       JXL_NATIVE_ENDIAN, frame->linesize[0]};
	return !JxlDecoderSetImageOutBuffer(jxl->decoder, &pixels, frame->data[0],
					    (size_t)frame->linesize[0] * frame->height);
}

static bool jxl_read(struct source *source, struct picture *picture, bool hurry G_GNUC_UNUSED)
{
	struct jxl *jxl = (struct jxl *)source;
	*picture = (struct picture){jxl->frame, AV_NOPTS_VALUE};
	for (;;) {
		JxlDecoderStatus status = JxlDecoderProcessInput(jxl->decoder);
		if (status == JXL_DEC_COLOR_ENCODING) {
			prefer_srgb(jxl);
			read_colour(jxl);
		} else if (status == JXL_DEC_FRAME) {
			picture->duration = duration_of(jxl, jxl->decoder);
		} else if (status != JXL_DEC_NEED_IMAGE_OUT_BUFFER || !lend_frame(jxl)) {
			if (status == JXL_DEC_ERROR)
				problems_note(
					jxl->notes,
					"some of its frames: libjxl cannot decode them; save it as WebP");
			picture->peak = jxl->info.intensity_target;
			picture->icc = jxl->icc;
			return status == JXL_DEC_FULL_IMAGE;
		}
	}
}

static bool jxl_rewind(struct source *source, struct error *error G_GNUC_UNUSED)
{
	struct jxl *jxl = (struct jxl *)source;
	start(jxl->decoder, jxl->mapping,
	      JXL_DEC_COLOR_ENCODING | JXL_DEC_FRAME | JXL_DEC_FULL_IMAGE);
	return true;
}

static void jxl_describe(struct source *source G_GNUC_UNUSED, struct video_format *format)
{
	g_strlcpy(format->decoder, "libjxl", sizeof format->decoder);
}

static void jxl_close(struct source *source)
{
	struct jxl *jxl = (struct jxl *)source;
	av_buffer_unref(&jxl->icc);
	av_frame_free(&jxl->frame);
	JxlDecoderDestroy(jxl->decoder);
	g_mapped_file_unref(jxl->mapping);
	g_free(jxl);
}

/* Some encoders lay frames on one another in a way that libjxl refuses, which the second shows. */
static bool try_two_frames(struct jxl *jxl, struct error *error)
{
	struct picture picture;
	jxl_rewind(&jxl->source, error);
	if (jxl_read(&jxl->source, &picture, false))
		jxl_read(&jxl->source, &picture, false);
	return jxl_rewind(&jxl->source, error);
}

static bool read_header(struct jxl *jxl, struct error *error)
{
	start(jxl->decoder, jxl->mapping, JXL_DEC_BASIC_INFO);
	if (JxlDecoderProcessInput(jxl->decoder) != JXL_DEC_BASIC_INFO ||
	    JxlDecoderGetBasicInfo(jxl->decoder, &jxl->info))
		return error_set(error, "this JPEG XL file is damaged or cut short");
	return decoder_takes_size(jxl->info.xsize, jxl->info.ysize, error) &&
	       (walk(jxl, &(struct extent){0}) || error_set(error, CUT_SHORT)) &&
	       try_two_frames(jxl, error);
}

struct source *jxl_open(int file, GPtrArray *notes, struct error *error)
{
	GMappedFile *mapping = g_mapped_file_new_from_fd(file, false, NULL);
	if (!mapping) {
		error_set(error, "%m");
		return NULL;
	}
	struct jxl *jxl = g_new(struct jxl, 1);
	*jxl = (struct jxl){
		{jxl_read, jxl_rewind, NULL, NULL, jxl_measure, jxl_describe, jxl_close},
		mapping,
		JxlDecoderCreate(NULL),
		.frame = av_frame_alloc(),
		.notes = notes,
	};
	if (read_header(jxl, error))
		return &jxl->source;
	jxl_close(&jxl->source);
	return NULL;
}
