#include "programs/vitrine-video/track.h"

#include <glib.h>
#include <sys/stat.h>
#include <unistd.h>

/* Only containers that hold their own media: no playlists, manifests or image sequences. */
#define CONTAINERS "mov,matroska,avi,mpeg,mpegts,ogg,asf,flv,gif,apng,h264,hevc"

enum { READ_BYTES = 64 * 1024, MAX_WIDTH = 8192, MAX_HEIGHT = 4352, MAX_THREADS = 4 };

static int read_file(void *data, uint8_t *bytes, int size)
{
	struct track *track = data;
	ssize_t count = pread(track->file, bytes, size, track->offset);
	if (count <= 0)
		return count ? AVERROR(errno) : AVERROR_EOF;
	track->offset += count;
	return (int)count;
}

static int64_t seek_file(void *data, int64_t offset, int whence)
{
	struct track *track = data;
	struct stat status;
	if (whence == AVSEEK_SIZE)
		return fstat(track->file, &status) == 0 ? status.st_size : -1;
	return whence == SEEK_SET ? track->offset = offset : -1;
}

static int refuse_reference(AVFormatContext *container G_GNUC_UNUSED,
			    AVIOContext **io G_GNUC_UNUSED, const char *url G_GNUC_UNUSED,
			    int flags G_GNUC_UNUSED, AVDictionary **options G_GNUC_UNUSED)
{
	return AVERROR(EPERM);
}

static void close_container(struct track *track)
{
	avformat_close_input(&track->container);
	if (track->io)
		av_freep(&track->io->buffer);
	avio_context_free(&track->io);
	track->offset = track->end = 0;
}

static bool open_container(struct track *track, struct error *error)
{
	close_container(track);
	track->io = avio_alloc_context(av_malloc(READ_BYTES), READ_BYTES, 0, track, read_file, NULL,
				       seek_file);
	track->container = avformat_alloc_context();
	track->container->pb = track->io;
	track->container->io_open = refuse_reference;
	track->container->format_whitelist = av_strdup(CONTAINERS);
	track->container->protocol_whitelist = av_strdup("none");
	return avformat_open_input(&track->container, "", NULL, NULL) >= 0 ||
	       error_set(error, "it is not a video of a known kind, or is cut short");
}

static bool select_stream(struct track *track, int index, struct error *error)
{
	AVFormatContext *container = track->container;
	if (index < 0 || (unsigned)index >= container->nb_streams ||
	    container->streams[index]->disposition & AV_DISPOSITION_ATTACHED_PIC)
		return error_set(error, "it holds no video");
	track->stream = container->streams[index];
	for (unsigned i = 0; i < container->nb_streams; i++)
		if (container->streams[i] != track->stream)
			container->streams[i]->discard = AVDISCARD_ALL;
	return true;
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

static bool start_codec(struct track *track, const AVCodec *decoder, AVBufferRef *device)
{
	avcodec_free_context(&track->codec);
	if (!decoder)
		return false;
	AVCodecContext *codec = track->codec = avcodec_alloc_context3(decoder);
	avcodec_parameters_to_context(codec, track->stream->codecpar);
	codec->hw_device_ctx = device;
	codec->pkt_timebase = track->stream->time_base;
	codec->max_pixels = (int64_t)MAX_WIDTH * MAX_HEIGHT;
	if (track->type == AVMEDIA_TYPE_VIDEO)
		codec->thread_count = MIN((int)g_get_num_processors(), MAX_THREADS);
	return avcodec_open2(codec, decoder, NULL) >= 0;
}

static bool start_hardware(struct track *track, const AVCodec *software)
{
	AVBufferRef *device = software ? stateless_device(software) : NULL;
	if (device)
		return start_codec(track, software, device);
	/* Stateful decoders take 8-bit 4:2:0, and answer anything else with silence. */
	const AVCodecParameters *stream = track->stream->codecpar;
	g_autofree char *name = g_strconcat(software ? software->name : "", "_v4l2m2m", NULL);
	return (stream->format == AV_PIX_FMT_YUV420P || stream->format == AV_PIX_FMT_YUVJ420P) &&
	       start_codec(track, avcodec_find_decoder_by_name(name), NULL);
}

static bool open_codec(struct track *track, struct error *error)
{
	const AVCodecParameters *stream = track->stream->codecpar;
	if ((int64_t)stream->width * stream->height > (int64_t)MAX_WIDTH * MAX_HEIGHT)
		return error_set(error, "it is %dx%d, and the limit is %dx%d", stream->width,
				 stream->height, MAX_WIDTH, MAX_HEIGHT);
	const AVCodec *software = avcodec_find_decoder(stream->codec_id);
	track->hardware = track->hardware && start_hardware(track, software);
	return track->hardware || start_codec(track, software, NULL) ||
	       error_set(error, "there is no decoder for its codec (%s); save it as H.264",
			 avcodec_get_name(stream->codec_id));
}

bool track_open(struct track *track, struct error *error)
{
	if (!track->packet)
		track->packet = av_packet_alloc();
	if (!open_container(track, error))
		return false;
	avformat_find_stream_info(track->container, NULL);
	int index = av_find_best_stream(track->container, track->type, -1, -1, NULL, 0);
	return select_stream(track, index, error) && open_codec(track, error);
}

void track_close(struct track *track)
{
	avcodec_free_context(&track->codec);
	av_packet_free(&track->packet);
	close_container(track);
}

/* Seeking lands on the very first frame in only some containers; opening again does in all. */
bool track_rewind(struct track *track, struct error *error)
{
	int index = track->stream->index;
	if (!open_container(track, error))
		return false;
	if (track->container->ctx_flags & AVFMTCTX_NOHEADER || track->hardware)
		avformat_find_stream_info(track->container, NULL);
	if (!select_stream(track, index, error))
		return false;
	/* A V4L2 decoder that has been drained does not start again. */
	if (track->hardware)
		return open_codec(track, error);
	avcodec_flush_buffers(track->codec);
	return true;
}

int64_t track_time(const struct track *track, int64_t stamp)
{
	if (stamp == AV_NOPTS_VALUE)
		return stamp;
	/* Far beyond any real clip, and far short of overflowing a sum. */
	const int64_t limit = INT64_MAX / 64;
	int64_t time = av_rescale_q(stamp, track->stream->time_base, (AVRational){1, SECOND});
	return CLAMP(time, -limit, limit);
}

static void feed(struct track *track)
{
	AVPacket *packet = track->packet;
	do {
		av_packet_unref(packet);
		if (av_read_frame(track->container, packet) < 0) {
			avcodec_send_packet(track->codec, NULL);
			return;
		}
	} while (packet->stream_index != track->stream->index);
	if (packet->pts != AV_NOPTS_VALUE && !(packet->flags & AV_PKT_FLAG_DISCARD))
		track->end = MAX(track->end, track_time(track, packet->pts) +
						     track_time(track, packet->duration));
	avcodec_send_packet(track->codec, packet);
}

bool track_read(struct track *track, AVFrame *frame)
{
	enum { MOST_ERRORS_IN_A_ROW = 1000 };
	for (int errors = 0; errors < MOST_ERRORS_IN_A_ROW;) {
		int result = avcodec_receive_frame(track->codec, frame);
		if (result == 0 || result == AVERROR_EOF)
			return result == 0;
		if (result == AVERROR(EAGAIN))
			feed(track);
		else
			errors++;
	}
	return false;
}
