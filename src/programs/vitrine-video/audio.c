#include "programs/vitrine-video/audio.h"

#include <glib.h>
#include <libavutil/avstring.h>
#include <libswresample/swresample.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "programs/vitrine-video/container.h"
#include "programs/vitrine-video/cover.h"
#include "programs/vitrine-video/decoder.h"
#include "programs/vitrine-video/demuxer.h"
#include "programs/vitrine-video/omissions.h"
#include "wire/sound.h"

/* A decoder needs a few packets before it sounds right. */
#define RUN_UP (200 * MILLISECOND)
#define WITHOUT_SOUND "sound: "
#define NO_SOUND "no sound in it can be decoded; the file is damaged or cut short"

struct audio {
	int file, socket;
	struct demuxer demuxer;
	AVCodecContext *codec;
	AVPacket *packet;
	int64_t origin, from;
	GThread *thread;
	GAsyncQueue *news; /* the address of `lap_length` once that is set, or another to stop */
	int64_t lap_length;
	SwrContext *resampler;
	AVFrame *decoded, *stereo;
	bool fed, heard, unsupported; /* any packet has been read; decoded; refused for a feature */
};

static bool resample(struct audio *audio)
{
	AVFrame *from = audio->decoded, *to = audio->stereo;
	if (from->ch_layout.order == AV_CHANNEL_ORDER_UNSPEC)
		av_channel_layout_default(&from->ch_layout, from->ch_layout.nb_channels);
	av_frame_unref(to);
	to->format = AV_SAMPLE_FMT_S16;
	to->sample_rate = SOUND_RATE;
	av_channel_layout_default(&to->ch_layout, 2);
	if (swr_convert_frame(audio->resampler, to, from) >= 0)
		return true;
	swr_close(audio->resampler); /* it sets itself up again from the next frame */
	return false;
}

/* Moves `time` to the end of what was sent. */
static bool send_samples(const struct audio *audio, int64_t *time, int64_t until)
{
	struct sound_chunk chunk;
	const size_t frame_bytes = sizeof chunk.samples[0];
	for (int done = 0, count; done < audio->stereo->nb_samples && *time < until;
	     done += count) {
		count = MIN(audio->stereo->nb_samples - done, SOUND_CHUNK_FRAMES);
		chunk.time = *time;
		memcpy(chunk.samples, audio->stereo->data[0] + done * frame_bytes,
		       count * frame_bytes);
		*time += count * SECOND / SOUND_RATE;
		if (*time > audio->from &&
		    !wire_send(audio->socket, SOUND_CHUNK, &chunk,
			       sizeof chunk.time + count * frame_bytes, NULL, 0))
			return false;
	}
	return true;
}

static void feed(void *data)
{
	struct audio *audio = data;
	bool more = demuxer_read(&audio->demuxer, audio->packet);
	audio->fed |= more || audio->demuxer.encrypted;
	decoder_send(audio->codec, more ? audio->packet : NULL, &audio->unsupported);
}

static bool send_lap(struct audio *audio, int64_t start, int64_t until)
{
	int64_t time = start;
	bool any = false;
	while (decoder_receive(audio->codec, audio->decoded, feed, audio)) {
		audio->heard = true;
		int64_t stamp =
			demuxer_time(&audio->demuxer, audio->decoded->best_effort_timestamp);
		if (stamp != AV_NOPTS_VALUE)
			time = start + stamp - audio->origin;
		if (resample(audio) && !send_samples(audio, &time, until))
			return false;
		any = true;
	}
	avcodec_flush_buffers(audio->codec);
	return any;
}

static bool open_codec(struct audio *audio, struct error *error)
{
	const AVStream *stream = audio->demuxer.stream;
	audio->codec = decoder_open(stream->codecpar, stream->time_base, error);
	return audio->codec != NULL;
}

static bool open_stream(struct audio *audio, struct error *error)
{
	return demuxer_open(&audio->demuxer, audio->file, AVMEDIA_TYPE_AUDIO, error) &&
	       open_codec(audio, error);
}

static bool blame(const struct audio *audio, struct error *error)
{
	if (audio->unsupported)
		return decoder_blame_lack(audio->codec, error);
	return error_set(error, audio->demuxer.encrypted ? ENCRYPTED : NO_SOUND);
}

static bool decode_first(struct audio *audio, struct error *error)
{
	return decoder_receive(audio->codec, audio->decoded, feed, audio) || blame(audio, error);
}

/* A track may be empty, or over before `from`, which is no fault. */
static bool send_first_lap(struct audio *audio)
{
	struct error error = {0};
	if (open_stream(audio, &error) &&
	    (!audio->from || demuxer_seek(&audio->demuxer, audio->origin + audio->from - RUN_UP))) {
		if (send_lap(audio, 0, NEVER))
			return true;
		if (audio->fed && !audio->heard && !audio->from)
			blame(audio, &error);
	}
	if (error.text[0]) {
		error_prefix(&error, WITHOUT_SOUND);
		wire_send(WIRE_SOCKET, VIDEO_NOTE, error.text, strlen(error.text), NULL, 0);
	}
	return false;
}

static void *run(void *data)
{
	struct audio *audio = data;
	struct error error;
	if (!send_first_lap(audio) || g_async_queue_pop(audio->news) != &audio->lap_length)
		return NULL;
	int64_t start = audio->lap_length;
	while (demuxer_rewind(&audio->demuxer, &error) &&
	       send_lap(audio, start, start + audio->lap_length))
		start += audio->lap_length;
	return NULL;
}

static struct audio *create(int file)
{
	struct audio *audio = g_new(struct audio, 1);
	*audio = (struct audio){
		.file = file,
		.packet = av_packet_alloc(),
		.news = g_async_queue_new(),
		.resampler = swr_alloc(),
		.decoded = av_frame_alloc(),
		.stereo = av_frame_alloc(),
	};
	return audio;
}

static void destroy(struct audio *audio)
{
	av_frame_free(&audio->stereo);
	av_frame_free(&audio->decoded);
	swr_free(&audio->resampler);
	g_async_queue_unref(audio->news);
	av_packet_free(&audio->packet);
	avcodec_free_context(&audio->codec);
	demuxer_close(&audio->demuxer);
	g_free(audio);
}

struct audio *audio_start(int file, int socket, int64_t origin, int64_t from)
{
	struct audio *audio = create(file);
	audio->socket = socket;
	audio->origin = origin;
	audio->from = from;
	audio->thread = g_thread_new("audio", run, audio);
	return audio;
}

void audio_loop(struct audio *audio, int64_t lap_length)
{
	if (!audio || audio->lap_length || !lap_length)
		return;
	audio->lap_length = lap_length;
	g_async_queue_push(audio->news, &audio->lap_length);
}

/* Its thread may be waiting for news, or for room in the socket. */
void audio_stop(struct audio *audio)
{
	if (!audio)
		return;
	g_async_queue_push(audio->news, &audio->thread);
	shutdown(audio->socket, SHUT_RDWR);
	g_thread_join(audio->thread);
	close(audio->socket);
	destroy(audio);
}

bool audio_try(int file, struct error *error)
{
	struct audio *audio = create(file);
	bool done = open_stream(audio, error) && (decode_first(audio, error) || !audio->fed);
	destroy(audio);
	return done || error_prefix(error, WITHOUT_SOUND);
}

/* Ogg keeps its tags with the stream. */
static void copy_tag(const struct demuxer *demuxer, const char *name, char *text, size_t size)
{
	const AVDictionaryEntry *tag =
		av_dict_get(demuxer->container->metadata, name, NULL, 0)
			?: av_dict_get(demuxer->stream->metadata, name, NULL, 0);
	g_strlcpy(text, tag ? tag->value : "", size);
}

static bool measure(struct audio *audio, struct video_format *format, int64_t *origin,
		    struct error *error)
{
	struct demuxer *demuxer = &audio->demuxer;
	if (!open_codec(audio, error) || !decode_first(audio, error))
		return false;
	int64_t first = demuxer_time(demuxer, audio->decoded->best_effort_timestamp);
	*origin = first == AV_NOPTS_VALUE ? 0 : first;
	*format = (struct video_format){
		.kilobits = (int)CLAMP(demuxer->container->bit_rate / 1000, 0, INT_MAX),
		.has_sound = true,
		.sound_only = true,
		.has_subtitles = demuxer_has_subtitles(demuxer),
		.has_cover = cover_find(demuxer) != NULL,
	};
	copy_tag(demuxer, "title", format->title, sizeof format->title);
	copy_tag(demuxer, "artist", format->artist, sizeof format->artist);
	g_strlcpy(format->decoder, audio->codec->codec->name, sizeof format->decoder);
	/* These have no framing to tell by, but their headers count the samples. */
	bool counted =
		av_match_name(demuxer->container->iformat->name, "mp3,flac,aiff") &&
		demuxer->container->duration_estimation_method != AVFMT_DURATION_FROM_BITRATE;
	int64_t promised = counted ? demuxer_claimed_length(demuxer) : 0;
	format->length = demuxer_measure(demuxer).end - *origin;
	if (format->length < promised - SECOND / 2)
		return error_set(error, CUT_SHORT);
	return format->length > 0 || error_set(error, NO_SOUND);
}

bool audio_describe(int file, bool in_any_file, struct video_format *format, int64_t *origin,
		    GPtrArray *notes, struct error *error)
{
	struct audio *audio = create(file);
	struct error cause;
	bool opened = demuxer_open(&audio->demuxer, file, AVMEDIA_TYPE_AUDIO, &cause);
	if (!opened && (in_any_file || g_str_equal(cause.text, ENCRYPTED)))
		*error = cause;
	bool wanted = opened && (in_any_file || !demuxer_pictures(&audio->demuxer));
	if (wanted)
		omissions_of_sound(&audio->demuxer, notes);
	bool done = wanted && measure(audio, format, origin, error);
	destroy(audio);
	return done;
}
