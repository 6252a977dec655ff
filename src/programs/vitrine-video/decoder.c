#include "programs/vitrine-video/decoder.h"

#include <glib.h>

enum {
	MAX_WIDTH = 8192,
	MAX_HEIGHT = 4352,
	MAX_THREADS = 4,
	/* Beyond the references: the player's six, one on offer, and one being decoded. */
	SPARE_FRAMES = 8,
};

bool decoder_takes_size(int64_t width, int64_t height, struct error *error)
{
	return width * height <= (int64_t)MAX_WIDTH * MAX_HEIGHT ||
	       error_set(error, "it is %" PRId64 "x%" PRId64 ", and the limit is %dx%d", width,
			 height, MAX_WIDTH, MAX_HEIGHT);
}

static AVCodecContext *configure(const AVCodec *decoder, const AVCodecParameters *stream,
				 AVRational clock)
{
	AVCodecContext *codec = avcodec_alloc_context3(decoder);
	avcodec_parameters_to_context(codec, stream);
	codec->pkt_timebase = clock;
	codec->max_pixels = (int64_t)MAX_WIDTH * MAX_HEIGHT;
	codec->flags |= AV_CODEC_FLAG_UNALIGNED; /* or it would leave some of a left margin on */
	if (stream->codec_type == AVMEDIA_TYPE_VIDEO)
		codec->thread_count = MIN((int)g_get_num_processors(), MAX_THREADS);
	return codec;
}

/* Frees the options, and the codec if it does not start. */
static AVCodecContext *start(AVCodecContext *codec, AVDictionary *options)
{
	if (avcodec_open2(codec, codec->codec, &options) < 0)
		avcodec_free_context(&codec);
	av_dict_free(&options);
	return codec;
}

static const char *safest(enum AVMediaType type)
{
	return type == AVMEDIA_TYPE_VIDEO ? "H.264" : "MP3";
}

static AVCodecContext *open_software(const AVCodec *decoder, const AVCodecParameters *stream,
				     AVRational clock, struct error *error)
{
	if (!decoder_takes_size(stream->width, stream->height, error))
		return NULL;
	AVCodecContext *codec = decoder ? start(configure(decoder, stream, clock), NULL) : NULL;
	if (!codec)
		error_set(error, "there is no decoder for its codec (%s); save it as %s",
			  stream->codec_id || !stream->codec_tag
				  ? avcodec_get_name(stream->codec_id)
				  : av_fourcc2str(stream->codec_tag),
			  safest(stream->codec_type));
	return codec;
}

AVCodecContext *decoder_open(const AVCodecParameters *stream, AVRational clock, struct error *error)
{
	return open_software(avcodec_find_decoder(stream->codec_id), stream, clock, error);
}

/* FFmpeg's own decoders, which are faster, pass over it. */
AVCodecContext *decoder_open_with_alpha(const AVCodecParameters *stream, AVRational clock,
					struct error *error)
{
	const char *name = stream->codec_id == AV_CODEC_ID_VP8 ? "libvpx" : "libvpx-vp9";
	return open_software(avcodec_find_decoder_by_name(name), stream, clock, error);
}

/* Stateless V4L2 decoders (HEVC on a Pi 4 or 5) hide behind the "drm" accelerator. */
static AVBufferRef *stateless_device(const AVCodec *decoder)
{
	AVBufferRef *device = NULL;
	const AVCodecHWConfig *config;
	for (int i = 0; !device && (config = avcodec_get_hw_config(decoder, i)); i++)
		if (config->device_type == AV_HWDEVICE_TYPE_DRM)
			av_hwdevice_ctx_create(&device, AV_HWDEVICE_TYPE_DRM, NULL, NULL, 0);
	return device;
}

static enum AVPixelFormat prefer_drm_prime(AVCodecContext *codec, const enum AVPixelFormat *offers)
{
	for (const enum AVPixelFormat *offer = offers; *offer != AV_PIX_FMT_NONE; offer++)
		if (*offer == AV_PIX_FMT_DRM_PRIME)
			return *offer;
	return avcodec_default_get_format(codec, offers);
}

/* FFmpeg does not tell how many references a stream has. H.264's level 4 allows four at 1080p,
 * and more of smaller frames; a driver that needs more adds them itself. */
int decoder_driver_frames(int width, int height)
{
	int64_t references = (int64_t)4 * 2048 * 1024 / MAX((int64_t)width * height, 1);
	return (int)CLAMP(references, 4, 16) + SPARE_FRAMES;
}

static AVCodecContext *start_stateful(AVCodecContext *codec, bool zero_copy, bool cached)
{
	AVDictionary *options = NULL;
	av_dict_set_int(&options, "num_capture_buffers",
			decoder_driver_frames(codec->width, codec->height), 0);
	if (cached)
		av_dict_set(&options, "dmabuf_alloc", "cma", 0);
	if (zero_copy)
		codec->get_format = prefer_drm_prime;
	return start(codec, options);
}

AVCodecContext *decoder_open_hardware(const AVCodecParameters *stream, AVRational clock,
				      bool zero_copy)
{
	const AVCodec *software = avcodec_find_decoder(stream->codec_id);
	if (!software || !decoder_takes_size(stream->width, stream->height, &(struct error){0}))
		return NULL;
	AVBufferRef *device = stateless_device(software);
	if (device) {
		AVCodecContext *codec = configure(software, stream, clock);
		codec->hw_device_ctx = device;
		codec->extra_hw_frames = SPARE_FRAMES;
		return start(codec, NULL);
	}
	/* Stateful decoders take 8-bit 4:2:0, and answer anything else with silence. */
	g_autofree char *name = g_strconcat(software->name, "_v4l2m2m", NULL);
	const AVCodec *stateful = avcodec_find_decoder_by_name(name);
	if (!stateful ||
	    (stream->format != AV_PIX_FMT_YUV420P && stream->format != AV_PIX_FMT_YUVJ420P))
		return NULL;
	/* The driver's own buffers are slow for the CPU to read. Raspberry Pi's FFmpeg can take
	 * cached ones from the DMA heap instead, and fails if it cannot open that. */
	AVCodecContext *codec =
		zero_copy ? NULL : start_stateful(configure(stateful, stream, clock), false, true);
	return codec ?: start_stateful(configure(stateful, stream, clock), zero_copy, false);
}

bool decoder_is_stateful(const AVCodecContext *codec)
{
	return codec->codec->capabilities & AV_CODEC_CAP_HARDWARE;
}

bool decoder_send(AVCodecContext *codec, const AVPacket *packet, bool *lacking)
{
	int result = avcodec_send_packet(codec, packet);
	*lacking |= result == AVERROR_PATCHWELCOME || result == AVERROR(ENOSYS);
	return result >= 0;
}

bool decoder_blame_lack(const AVCodecContext *codec, struct error *error)
{
	return error_set(error, "it uses a feature of %s that the decoder lacks; save it as %s",
			 avcodec_get_name(codec->codec_id), safest(codec->codec_type));
}

bool decoder_receive(AVCodecContext *codec, AVFrame *frame, void (*feed)(void *), void *data)
{
	enum { MOST_ERRORS_IN_A_ROW = 1000 };
	for (int errors = 0; errors < MOST_ERRORS_IN_A_ROW;) {
		int result = avcodec_receive_frame(codec, frame);
		if (result == 0 || result == AVERROR_EOF)
			return result == 0;
		if (result == AVERROR(EAGAIN))
			feed(data);
		else
			errors++;
	}
	return false;
}
