#include "programs/vitrine-video/demuxer.h"

#include <glib.h>
#include <libavutil/avstring.h>
#include <libavutil/intreadwrite.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"

/* Only containers that hold their own media: no playlists, manifests or image sequences. */
#define CONTAINERS \
	"mov,matroska,avi,mpeg,mpegts,ogg,asf,flv,mxf,dv,rm,nut,wtv,gxf,ivf,yuv4mpegpipe,gif,apng," \
	"h264,hevc,vvc,mpegvideo,m4v,h263,vc1,obu,av1,dnxhd,mjpeg," \
	"mp3,aac,wav,w64,flac,aiff,caf,au,ac3,eac3,dts,amr,wv,ape"

enum { READ_BYTES = 64 * 1024, PROBED_BYTES = 16 * 1024 };

struct reader {
	int file;
	int64_t offset;
};

static int read_file(void *data, uint8_t *bytes, int size)
{
	struct reader *reader = data;
	ssize_t count = pread(reader->file, bytes, size, reader->offset);
	if (count <= 0)
		return count ? AVERROR(errno) : AVERROR_EOF;
	reader->offset += count;
	return (int)count;
}

static int64_t seek_file(void *data, int64_t offset, int whence)
{
	struct reader *reader = data;
	struct stat status;
	if (whence == AVSEEK_SIZE)
		return fstat(reader->file, &status) == 0 ? status.st_size : -1;
	return whence == SEEK_SET ? reader->offset = offset : -1;
}

static int refuse_reference(AVFormatContext *container G_GNUC_UNUSED,
			    AVIOContext **io G_GNUC_UNUSED, const char *url G_GNUC_UNUSED,
			    int flags G_GNUC_UNUSED, AVDictionary **options G_GNUC_UNUSED)
{
	return AVERROR(EPERM);
}

static void free_io(AVIOContext *io)
{
	g_free(io->opaque);
	av_freep(&io->buffer);
	avio_context_free(&io);
}

static bool refuse(int file, struct error *error)
{
	uint8_t start[PROBED_BYTES + AVPROBE_PADDING_SIZE] = {0};
	int size = (int)MAX(pread(file, start, PROBED_BYTES, 0), 0), score;
	const AVInputFormat *kind =
		av_probe_input_format3(&(AVProbeData){"", start, size}, true, &score);
	bool is_heif = !memcmp(start + 4, "ftyp", 4) && memmem(start, 64, "mif1", 4);
	if (is_heif || (kind && g_str_has_suffix(kind->name, "_pipe")))
		return error_set(error, "it is a still picture; show it with \"type = picture\"");
	return error_set(error, kind && score > AVPROBE_SCORE_RETRY &&
						av_match_list(kind->name, CONTAINERS, ',') > 0
					? "its header is damaged or cut short"
					: "it is not a video or sound of a known kind");
}

/* With no `kind`, the file's bytes tell. */
static bool open_container(struct demuxer *demuxer, int file, const AVInputFormat *kind,
			   struct error *error)
{
	struct reader *reader = g_memdup2(&(struct reader){file}, sizeof *reader);
	AVIOContext *io = avio_alloc_context(av_malloc(READ_BYTES), READ_BYTES, 0, reader,
					     read_file, NULL, seek_file);
	*demuxer = (struct demuxer){avformat_alloc_context()};
	demuxer->container->pb = io;
	demuxer->container->io_open = refuse_reference;
	demuxer->container->format_whitelist = av_strdup(CONTAINERS);
	demuxer->container->protocol_whitelist = av_strdup("none");
	if (avformat_open_input(&demuxer->container, "", kind, NULL) < 0) {
		free_io(io);
		return refuse(file, error);
	}
	/* DV's stamps count the frames that have been read, and a seek by bytes leaves that count.
	 */
	demuxer->headless = demuxer->container->ctx_flags & AVFMTCTX_NOHEADER &&
			    !g_str_equal(demuxer->container->iformat->name, "dv");
	return true;
}

const void *stream_side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t *size)
{
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
	const AVPacketSideData *side = av_packet_side_data_get(
		stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, type);
	if (size)
		*size = side ? side->size : 0;
	return side ? side->data : NULL;
#else
	return av_stream_get_side_data(stream, type, size);
#endif
}

void demuxer_select(struct demuxer *demuxer, int index)
{
	AVFormatContext *container = demuxer->container;
	demuxer->stream = container->streams[index];
	for (unsigned i = 0; i < container->nb_streams; i++)
		container->streams[i]->discard =
			(int)i == index ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
}

static bool select_stream(struct demuxer *demuxer, int index, enum AVMediaType type,
			  struct error *error)
{
	if (index < 0 || (unsigned)index >= demuxer->container->nb_streams) {
		demuxer_close(demuxer);
		return error_set(error, "it holds no %s",
				 type == AVMEDIA_TYPE_VIDEO ? "video" : "sound");
	}
	demuxer_select(demuxer, index);
	return true;
}

/* Each container has its own way to say so. MP4's usual one shows only in the packets. */
static bool is_encrypted(const struct demuxer *demuxer)
{
	const AVDictionary *tags = demuxer->container->metadata;
	return av_match_name(av_fourcc2str(demuxer->stream->codecpar->codec_tag),
			     "encv,enca,drmi,drms,aavd") ||
	       av_dict_get(demuxer->stream->metadata, "enc_key_id", NULL, 0) ||
	       av_dict_get(tags, "ASF_Protection_Type", NULL, 0) ||
	       av_dict_get(tags, "encryption", NULL, 0);
}

/* Probing puts the codec's word in place of these, even where the codec has none. */
static struct header header_of(const AVCodecParameters *stream)
{
	return (struct header){stream->color_space, stream->color_primaries, stream->color_trc,
			       stream->color_range, stream->field_order,     stream->width,
			       stream->height};
}

bool demuxer_open(struct demuxer *demuxer, int file, enum AVMediaType type, struct error *error)
{
	if (!open_container(demuxer, file, NULL, error))
		return false;
	AVFormatContext *container = demuxer->container;
	unsigned listed = container->nb_streams;
	g_autofree struct header *headers = g_new(struct header, listed);
	for (unsigned i = 0; i < listed; i++)
		headers[i] = header_of(container->streams[i]->codecpar);
	avformat_find_stream_info(container, NULL);
	const AVStream *stream =
		(type == AVMEDIA_TYPE_VIDEO ? demuxer_pictures : demuxer_sound)(demuxer);
	if (!select_stream(demuxer, stream ? stream->index : -1, type, error))
		return false;
	demuxer->header = (unsigned)stream->index < listed
				  ? headers[stream->index]
				  : (struct header){AVCOL_SPC_UNSPECIFIED, AVCOL_PRI_UNSPECIFIED,
						    AVCOL_TRC_UNSPECIFIED};
	if (!is_encrypted(demuxer))
		return true;
	demuxer_close(demuxer);
	return error_set(error, ENCRYPTED);
}

void demuxer_close(struct demuxer *demuxer)
{
	if (!demuxer->container)
		return;
	AVIOContext *io = demuxer->container->pb;
	avformat_close_input(&demuxer->container);
	free_io(io);
}

/* Seeking by time lands on the very first frame in only some containers. Those that have no
 * header can be read again from their first byte, and the others are opened again. */
bool demuxer_rewind(struct demuxer *demuxer, struct error *error)
{
	AVFormatContext *container = demuxer->container;
	demuxer->wants_key = false;
	if (demuxer->headless)
		return av_seek_frame(container, -1, 0, AVSEEK_FLAG_BYTE) >= 0 ||
		       error_set(error, "it cannot be rewound");
	const struct reader *reader = container->pb->opaque;
	struct demuxer fresh;
	if (!open_container(&fresh, reader->file, container->iformat, error) ||
	    !select_stream(&fresh, demuxer->stream->index, demuxer->stream->codecpar->codec_type,
			   error))
		return false;
	demuxer_close(demuxer);
	*demuxer = fresh;
	return true;
}

bool demuxer_read(struct demuxer *demuxer, AVPacket *packet)
{
	do {
		av_packet_unref(packet);
		if (av_read_frame(demuxer->container, packet) < 0)
			return false;
	} while (packet->stream_index != demuxer->stream->index ||
		 (demuxer->wants_key && !(packet->flags & AV_PKT_FLAG_KEY)));
	demuxer->wants_key = false;
	demuxer->encrypted = av_packet_get_side_data(packet, AV_PKT_DATA_ENCRYPTION_INFO, NULL);
	return !demuxer->encrypted;
}

/* An AVIF or HEIF sequence has its pictures first, and their alpha after them. Gives the next such
 * track, or the first. */
static const AVStream *next_in_sequence(const struct demuxer *demuxer, const AVStream *after)
{
	const AVFormatContext *container = demuxer->container;
	const AVDictionaryEntry *brands =
		av_dict_get(container->metadata, "compatible_brands", NULL, 0);
	if (!brands || !(strstr(brands->value, "avis") || strstr(brands->value, "msf1")))
		return NULL;
	for (unsigned i = after ? after->index + 1 : 0; i < container->nb_streams; i++)
		if (container->streams[i]->codecpar->codec_type == AVMEDIA_TYPE_VIDEO &&
		    container->streams[i]->nb_frames > 1)
			return container->streams[i];
	return NULL;
}

const AVStream *demuxer_matte(const struct demuxer *demuxer)
{
	const AVStream *own = demuxer->stream, *next = next_in_sequence(demuxer, own);
	return next && next->nb_frames == own->nb_frames &&
			       next->codecpar->width == own->codecpar->width &&
			       next->codecpar->height == own->codecpar->height
		       ? next
		       : NULL;
}

const AVStream *demuxer_sound(const struct demuxer *demuxer)
{
	const AVCodec *decoder;
	int index =
		av_find_best_stream(demuxer->container, AVMEDIA_TYPE_AUDIO, -1, -1, &decoder, 0);
	if (index < 0)
		index = av_find_best_stream(demuxer->container, AVMEDIA_TYPE_AUDIO, -1, -1, NULL,
					    0);
	return index >= 0 ? demuxer->container->streams[index] : NULL;
}

const AVStream *demuxer_pictures(const struct demuxer *demuxer)
{
	const AVStream *sequence = next_in_sequence(demuxer, NULL);
	if (sequence)
		return sequence;
	int index = av_find_best_stream(demuxer->container, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
	const AVStream *stream = index >= 0 ? demuxer->container->streams[index] : NULL;
	return stream && !(stream->disposition & AV_DISPOSITION_ATTACHED_PIC) ? stream : NULL;
}

bool demuxer_has_subtitles(const struct demuxer *demuxer)
{
	return av_find_best_stream(demuxer->container, AVMEDIA_TYPE_SUBTITLE, -1, -1, NULL, 0) >= 0;
}

/* By the picture, whatever the stream: a file's index may cover nothing else. */
static bool jump(struct demuxer *demuxer, int64_t time)
{
	AVFormatContext *container = demuxer->container;
	const AVStream *guide = demuxer_pictures(demuxer) ?: demuxer->stream;
	int64_t stamp = av_rescale_q(time, (AVRational){1, SECOND}, guide->time_base);
	demuxer->wants_key = true;
	return av_seek_frame(container, guide->index, stamp, AVSEEK_FLAG_BACKWARD) >= 0;
}

static bool lands_by(struct demuxer *demuxer, int64_t aim, int64_t time)
{
	AVPacket *packet = av_packet_alloc();
	int64_t stamp = AV_NOPTS_VALUE;
	if (jump(demuxer, aim) && demuxer_read(demuxer, packet))
		stamp = packet->pts != AV_NOPTS_VALUE ? packet->pts : packet->dts;
	/* A frame is shown some while after it is decoded. */
	if (packet->pts == AV_NOPTS_VALUE)
		time -= SECOND;
	av_packet_free(&packet);
	return stamp != AV_NOPTS_VALUE && demuxer_time(demuxer, stamp) <= time;
}

bool demuxer_seek(struct demuxer *demuxer, int64_t time)
{
	int64_t start = MAX(demuxer_time(demuxer, demuxer->stream->start_time), 0);
	/* With no header, the first packets after a jump have only guesses for stamps. */
	for (int64_t back = demuxer->headless ? SECOND : 0; time - back > start;
	     back = 2 * back + SECOND)
		if (lands_by(demuxer, time - back, time))
			return jump(demuxer, time - back);
	return demuxer_rewind(demuxer, &(struct error){0});
}

int64_t demuxer_key_before(const struct demuxer *demuxer, int64_t time)
{
	AVStream *stream = demuxer->stream;
	const AVIndexEntry *key = avformat_index_get_entry_from_timestamp(
		stream, av_rescale_q(time, (AVRational){1, SECOND}, stream->time_base),
		AVSEEK_FLAG_BACKWARD);
	return key && !demuxer->headless ? demuxer_time(demuxer, key->timestamp) : AV_NOPTS_VALUE;
}

/* The silence with which an encoder fills its last packets. */
static int64_t padding(const struct demuxer *demuxer, const AVPacket *packet)
{
	size_t size;
	const uint8_t *skip = av_packet_get_side_data(packet, AV_PKT_DATA_SKIP_SAMPLES, &size);
	int rate = demuxer->stream->codecpar->sample_rate;
	return skip && size >= 8 && rate > 0 ? AV_RL32(skip + 4) * SECOND / rate : 0;
}

struct extent demuxer_measure(struct demuxer *demuxer)
{
	int64_t start = MAX(demuxer_time(demuxer, demuxer->stream->start_time), 0);
	int delay = CLAMP(demuxer->stream->codecpar->video_delay, 0, 16);
	AVRational rate = demuxer->stream->r_frame_rate;
	int64_t usual = rate.num > rate.den ? av_rescale(SECOND, rate.den, rate.num) : 0;
	struct extent extent = {start, start};
	demuxer_seek(demuxer, start + demuxer_claimed_length(demuxer) - SECOND);
	AVPacket *packet = av_packet_alloc();
	for (bool by_pts = true; demuxer_read(demuxer, packet);) {
		int64_t duration = MAX(demuxer_time(demuxer, packet->duration), 0) ?: usual;
		by_pts &= packet->pts != AV_NOPTS_VALUE;
		int64_t time = by_pts ? demuxer_time(demuxer, packet->pts)
			       : packet->dts != AV_NOPTS_VALUE
				       ? demuxer_time(demuxer, packet->dts) + delay * duration
				       : MIN(extent.end, NEVER / 8);
		duration -= padding(demuxer, packet);
		if (time >= extent.last && duration >= 0 && !(packet->flags & AV_PKT_FLAG_DISCARD))
			extent = (struct extent){time, time + duration};
	}
	av_packet_free(&packet);
	return extent;
}

int64_t demuxer_claimed_length(const struct demuxer *demuxer)
{
	return CLAMP(demuxer->container->duration, 0, INT64_C(1000000) * AV_TIME_BASE) *
	       (SECOND / AV_TIME_BASE);
}

int64_t demuxer_time(const struct demuxer *demuxer, int64_t stamp)
{
	if (stamp == AV_NOPTS_VALUE)
		return stamp;
	/* Far beyond any real clip, and far short of overflowing a sum. */
	const int64_t limit = INT64_MAX / 64;
	int64_t time = av_rescale_q(stamp, demuxer->stream->time_base, (AVRational){1, SECOND});
	return CLAMP(time, -limit, limit);
}
