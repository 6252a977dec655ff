/* Preloaded into vitrine-video: stands in for the V4L2 decoders of Raspberry Pi's FFmpeg.
 *
 *   MOCK_h264      the kind of decoder that this codec has, and so for others. nv12 or yuv420:
 *                  stateful. sand: stateless, with NV12 in columns of 128. silent: stateful, and
 *                  gives no frame.
 *   MOCK_CARD      its buffers are dumb buffers of this card, and not memfds
 *   MOCK_INSET     the picture has a margin at the left and the top too
 *   MOCK_LOG       gets a line for each decoder that is opened or drained, and each probe
 *
 * It decodes in software into a fixed pool, with a margin to the right and below.
 * Margins and free buffers hold SCRIBBLE, so a wrong crop or an early release shows. */
#include <dlfcn.h>
#include <drm.h>
#include <drm_fourcc.h>
#include <err.h>
#include <fcntl.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/hwcontext_drm.h>
#include <libavutil/imgutils.h>
#include <stdbool.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define MUST(condition) ((condition) ? (void)0 : errx(1, "mock decoder: %s", #condition))

enum { SCRIBBLE = 48, REFERENCES = 4, MOST_BUFFERS = 32, COLUMN = 128 };

struct buffer {
	AVDRMFrameDescriptor descriptor;
	uint8_t *bytes;
	AVFrame *picture; /* while it is lent */
};

/* A process has one clip, and so one of these at a time. */
static struct {
	const char *kind;
	AVCodecContext *outer, *inner;
	bool drm_prime, drained;
	int count, next, pitch, rows, left, top;
	struct buffer pool[MOST_BUFFERS];
} mock;
static int log_file = -1;

static bool kind_is(const char *kind)
{
	return mock.kind && strcmp(mock.kind, kind) == 0;
}

static bool stateless(void)
{
	return kind_is("sand");
}

static bool stateful(void)
{
	return kind_is("nv12") || kind_is("yuv420") || kind_is("silent");
}

/* Before the decoder is confined. */
__attribute__((constructor)) static void open_log(void)
{
	if (getenv("MOCK_LOG"))
		log_file =
			open(getenv("MOCK_LOG"), O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0644);
}

int access(const char *name, int type)
{
	return strcmp(name, "/sys/class/video4linux") == 0 ? 0 : REAL(access)(name, type);
}

int avformat_find_stream_info(AVFormatContext *ic, AVDictionary **options)
{
	int log = log_file;
	dprintf(log, "probe\n");
	log_file = -1; /* it opens and drains decoders of its own */
	int result = REAL(avformat_find_stream_info)(ic, options);
	log_file = log;
	return result;
}

/* The first question of a search for hardware. */
const AVCodecHWConfig *avcodec_get_hw_config(const AVCodec *codec, int index)
{
	static const AVCodecHWConfig request = {AV_PIX_FMT_DRM_PRIME,
						AV_CODEC_HW_CONFIG_METHOD_HW_DEVICE_CTX,
						AV_HWDEVICE_TYPE_DRM};
	char variable[64];
	snprintf(variable, sizeof variable, "MOCK_%s", codec->name);
	mock.kind = getenv(variable);
	return stateless() && index == 0 ? &request : NULL;
}

int av_hwdevice_ctx_create(AVBufferRef **device_ctx, enum AVHWDeviceType type, const char *device,
			   AVDictionary *opts, int flags)
{
	MUST(type == AV_HWDEVICE_TYPE_DRM && !device && !opts && !flags);
	*device_ctx = av_buffer_alloc(1);
	return 0;
}

static const char *option(AVDictionary **options, const char *name, const char *otherwise)
{
	const AVDictionaryEntry *entry = options ? av_dict_get(*options, name, NULL, 0) : NULL;
	return entry ? entry->value : otherwise;
}

int avcodec_open2(AVCodecContext *avctx, const AVCodec *codec, AVDictionary **options)
{
	static const enum AVPixelFormat offers[] = {AV_PIX_FMT_DRM_PRIME, AV_PIX_FMT_YUV420P,
						    AV_PIX_FMT_NONE};
	bool m2m = strstr(codec->name, "_v4l2m2m");
	if (m2m && (!stateful() || option(options, "dmabuf_alloc", NULL)))
		return AVERROR(ENOMEM); /* there is no DMA heap */
	if (!m2m && !avctx->hw_device_ctx) {
		dprintf(log_file, "open %s\n", codec->name);
		return REAL(avcodec_open2)(avctx, codec, options);
	}
	int buffers = m2m ? (int)strtol(option(options, "num_capture_buffers", "20"), NULL, 10)
			  : REFERENCES + (avctx->extra_hw_frames > 0 ? avctx->extra_hw_frames : 6);
	dprintf(log_file, "open %s with %d buffers\n", codec->name, buffers);
	MUST(!mock.outer && buffers <= MOST_BUFFERS);
	mock.outer = avctx;
	mock.count = buffers - REFERENCES;
	mock.drained = false;
	mock.drm_prime = !m2m || avctx->get_format(avctx, offers) == AV_PIX_FMT_DRM_PRIME;

	AVCodecParameters *stream = avcodec_parameters_alloc();
	avcodec_parameters_from_context(stream, avctx);
	mock.inner = avcodec_alloc_context3(avcodec_find_decoder(codec->id));
	avcodec_parameters_to_context(mock.inner, stream);
	avcodec_parameters_free(&stream);
	return REAL(avcodec_open2)(mock.inner, mock.inner->codec, NULL);
}

void avcodec_free_context(AVCodecContext **avctx)
{
	if (*avctx && *avctx == mock.outer) {
		REAL(avcodec_free_context)(&mock.inner);
		mock.outer = NULL;
	}
	REAL(avcodec_free_context)(avctx);
}

void avcodec_flush_buffers(AVCodecContext *avctx)
{
	mock.drained &= avctx != mock.outer || !mock.drm_prime;
	REAL(avcodec_flush_buffers)(avctx == mock.outer ? mock.inner : avctx);
}

int avcodec_send_packet(AVCodecContext *avctx, const AVPacket *avpkt)
{
	if (!avpkt)
		dprintf(log_file, "drain %s\n", avctx->codec->name);
	if (avctx != mock.outer)
		return REAL(avcodec_send_packet)(avctx, avpkt);
	if (mock.drained)
		return AVERROR_EOF;
	mock.drained = !avpkt && stateful();
	return REAL(avcodec_send_packet)(mock.inner, avpkt);
}

static int allocate(size_t size)
{
	if (!getenv("MOCK_CARD")) {
		int memory = memfd_create("mock-decoder", MFD_ALLOW_SEALING | MFD_CLOEXEC);
		MUST(ftruncate(memory, (off_t)size) == 0);
		MUST(fcntl(memory, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) == 0);
		return memory;
	}
	int card = open(getenv("MOCK_CARD"), O_RDWR | O_CLOEXEC);
	struct drm_mode_create_dumb dumb = {size / mock.pitch, mock.pitch, 8};
	MUST(ioctl(card, DRM_IOCTL_MODE_CREATE_DUMB, &dumb) == 0);
	struct drm_prime_handle prime = {dumb.handle, DRM_CLOEXEC | DRM_RDWR};
	MUST(ioctl(card, DRM_IOCTL_PRIME_HANDLE_TO_FD, &prime) == 0);
	close(card);
	return prime.fd;
}

static void make_buffer(struct buffer *buffer)
{
	ptrdiff_t pitch = mock.pitch, rows = mock.rows, luma = pitch * rows;
	size_t size = luma * 3 / 2;
	buffer->descriptor =
		(AVDRMFrameDescriptor){1,
				       {{allocate(size), size}},
				       1,
				       {{DRM_FORMAT_NV12, 2, {{0, 0, pitch}, {0, luma, pitch}}}}};
	AVDRMLayerDescriptor *layer = buffer->descriptor.layers;
	if (kind_is("yuv420"))
		*layer = (AVDRMLayerDescriptor){
			DRM_FORMAT_YUV420,
			3,
			{{0, 0, pitch}, {0, luma, pitch / 2}, {0, luma * 5 / 4, pitch / 2}}};
	if (kind_is("sand")) { /* each column has its luma, and then its chroma */
		buffer->descriptor.objects[0].format_modifier =
			DRM_FORMAT_MOD_BROADCOM_SAND128_COL_HEIGHT(rows * 3 / 2);
		layer->planes[1].offset = rows * COLUMN;
	}
	buffer->bytes = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED,
			     buffer->descriptor.objects[0].fd, 0);
	MUST(buffer->bytes != MAP_FAILED);
	memset(buffer->bytes, SCRIBBLE, size);
}

static void fill(struct buffer *buffer, const AVFrame *picture)
{
	const AVDRMLayerDescriptor *layer = buffer->descriptor.layers;
	bool columns = kind_is("sand");
	for (int part = 0; part < 3; part++) {
		int half = part > 0, paired = half && layer->nb_planes == 2;
		const AVDRMPlaneDescriptor *plane = &layer->planes[paired ? 1 : part];
		for (ptrdiff_t y = 0; y < (picture->height + half) >> half; y++)
			for (ptrdiff_t x = 0; x < (picture->width + half) >> half; x++) {
				ptrdiff_t row = y + (mock.top >> half),
					  at = x + (mock.left >> half);
				at = paired ? 2 * at + part - 1 : at;
				at = columns ? (at / COLUMN * mock.rows * 3 / 2 + row) * COLUMN +
						       at % COLUMN
					     : row * plane->pitch + at;
				buffer->bytes[plane->offset + at] =
					picture->data[part][y * picture->linesize[part] + x];
			}
	}
}

static void take_back(void *opaque, uint8_t *descriptor)
{
	struct buffer *buffer = opaque;
	memset(buffer->bytes, SCRIBBLE, ((AVDRMFrameDescriptor *)descriptor)->objects[0].size);
	av_frame_free(&buffer->picture);
}

/* A real decoder would wait for ever. */
static struct buffer *free_buffer(void)
{
	for (int tries = 0; tries < mock.count; tries++) {
		struct buffer *buffer = &mock.pool[mock.next++ % mock.count];
		if (!buffer->picture)
			return buffer;
	}
	errx(1, "mock decoder: every buffer is lent");
}

static void lend(AVFrame *frame)
{
	if (!mock.pitch) {
		mock.top = getenv("MOCK_INSET") ? 8 : 0;
		mock.left = 2 * mock.top;
		mock.pitch = FFALIGN(mock.left + frame->width + 1, COLUMN);
		mock.rows = FFALIGN(mock.top + frame->height + 1, 16);
	}
	struct buffer *buffer = free_buffer();
	if (!buffer->bytes)
		make_buffer(buffer);
	AVFrame *picture = buffer->picture = av_frame_alloc();
	av_frame_move_ref(picture, frame);
	fill(buffer, picture);
	av_frame_copy_props(frame, picture);
	if (stateful()) { /* as bcm2835-codec reports them */
		frame->color_range = AVCOL_RANGE_MPEG;
		frame->colorspace = AVCOL_SPC_SMPTE170M;
	}
	frame->format = AV_PIX_FMT_DRM_PRIME;
	/* Of a hardware frame's margins, FFmpeg takes off the right and the bottom only. */
	frame->width = mock.left + picture->width;
	frame->height = mock.top + picture->height;
	frame->crop_left = mock.left;
	frame->crop_top = mock.top;
	frame->data[0] = (uint8_t *)&buffer->descriptor;
	frame->buf[0] = av_buffer_create(frame->data[0], sizeof buffer->descriptor, take_back,
					 buffer, AV_BUFFER_FLAG_READONLY);
}

int avcodec_receive_frame(AVCodecContext *avctx, AVFrame *frame)
{
	if (avctx != mock.outer)
		return REAL(avcodec_receive_frame)(avctx, frame);
	int result;
	do
		result = REAL(avcodec_receive_frame)(mock.inner, frame);
	while (result == 0 && kind_is("silent"));
	if (result == AVERROR(EAGAIN) && mock.drained)
		return AVERROR_EOF;
	if (result == 0 && stateful())
		frame->pkt_dts = frame->pts;
	if (result == 0 && mock.drm_prime)
		lend(frame);
	return result;
}

/* As FFmpeg's own, it copies the margins at the left and the top too. */
int av_hwframe_transfer_data(AVFrame *dst, const AVFrame *src, int flags)
{
	const AVFrame *picture = ((const struct buffer *)src->data[0])->picture;
	dst->format = picture->format;
	dst->width = src->width;
	dst->height = src->height;
	MUST(!flags && av_frame_get_buffer(dst, 0) == 0);
	for (int part = 0; part < 3; part++) {
		ptrdiff_t half = part > 0, pitch = dst->linesize[part];
		memset(dst->data[part], SCRIBBLE, pitch * (dst->height >> half));
		av_image_copy_plane(dst->data[part] + (mock.top >> half) * pitch +
					    (mock.left >> half),
				    (int)pitch, picture->data[part], picture->linesize[part],
				    picture->width >> half, picture->height >> half);
	}
	return 0;
}
