#include "programs/vitrine-video/audio.h"

#include <glib.h>
#include <libswresample/swresample.h>

#include "base/clock.h"
#include "programs/vitrine-video/decoder.h"
#include "programs/vitrine-video/demuxer.h"
#include "wire/sound.h"

/* A decoder needs a few packets before it sounds right. */
#define RUN_UP (200 * MILLISECOND)

struct audio {
	int file, socket;
	struct demuxer demuxer;
	AVCodecContext *codec;
	AVPacket *packet;
	int64_t origin, from;
	GAsyncQueue *news; /* brings `lap_length` */
	int64_t lap_length;
	SwrContext *resampler;
	AVFrame *decoded, *stereo;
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
	avcodec_send_packet(audio->codec,
			    demuxer_read(&audio->demuxer, audio->packet) ? audio->packet : NULL);
}

static bool send_lap(struct audio *audio, int64_t start, int64_t until)
{
	int64_t time = start;
	bool any = false;
	while (decoder_receive(audio->codec, audio->decoded, feed, audio)) {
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

static void *run(void *data)
{
	struct audio *audio = data;
	struct error error;
	if (!demuxer_open(&audio->demuxer, audio->file, AVMEDIA_TYPE_AUDIO, &error))
		return NULL;
	const AVStream *stream = audio->demuxer.stream;
	audio->codec = decoder_open(stream->codecpar, stream->time_base, &error);
	if (!audio->codec ||
	    (audio->from && !demuxer_seek(&audio->demuxer, audio->origin + audio->from - RUN_UP)) ||
	    !send_lap(audio, 0, NEVER))
		return NULL;
	g_async_queue_pop(audio->news);
	int64_t start = audio->lap_length;
	while (demuxer_rewind(&audio->demuxer, &error) &&
	       send_lap(audio, start, start + audio->lap_length))
		start += audio->lap_length;
	return NULL;
}

struct audio *audio_start(int file, int socket, int64_t origin, int64_t from)
{
	struct audio *audio = g_new(struct audio, 1);
	*audio = (struct audio){
		.file = file,
		.socket = socket,
		.packet = av_packet_alloc(),
		.origin = origin,
		.from = from,
		.news = g_async_queue_new(),
		.resampler = swr_alloc(),
		.decoded = av_frame_alloc(),
		.stereo = av_frame_alloc(),
	};
	g_thread_unref(g_thread_new("audio", run, audio));
	return audio;
}

void audio_loop(struct audio *audio, int64_t lap_length)
{
	if (!audio || audio->lap_length)
		return;
	audio->lap_length = lap_length;
	g_async_queue_push(audio->news, audio);
}
