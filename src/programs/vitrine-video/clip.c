#include <glib.h>
#include <math.h>

#include "base/clock.h"
#include "programs/vitrine-video/decoder.h"
#include "programs/vitrine-video/track.h"

struct clip {
	struct source source;
	struct track track;
	int file;
	AVFrame *copied;
	int64_t sound_end; /* if the sound runs on well past the picture; else 0 */
	bool any_frame;
	/* What probing found, which a rewound demuxer no longer knows. */
	bool has_sound;
	int kilobits;
};

static const int32_t *display_matrix(const AVStream *stream)
{
#if LIBAVFORMAT_VERSION_INT >= AV_VERSION_INT(60, 15, 100)
	const AVPacketSideData *side = av_packet_side_data_get(stream->codecpar->coded_side_data,
							       stream->codecpar->nb_coded_side_data,
							       AV_PKT_DATA_DISPLAYMATRIX);
	return side ? (const int32_t *)side->data : NULL;
#else
	return (const int32_t *)av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, NULL);
#endif
}

static bool next_frame(struct clip *clip, struct picture *picture)
{
	if (!track_read(&clip->track, picture))
		return false;
	const AVFrame *decoded = picture->frame;
	if (decoded->format != AV_PIX_FMT_DRM_PRIME || clip->track.request.zero_copy)
		return true;
	av_frame_unref(clip->copied);
	picture->frame = clip->copied;
	return av_hwframe_transfer_data(clip->copied, decoded, 0) >= 0 &&
	       av_frame_copy_props(clip->copied, decoded) >= 0 &&
	       av_frame_apply_cropping(clip->copied, AV_FRAME_CROP_UNALIGNED) >= 0;
}

static bool clip_read(struct source *source, struct picture *picture, bool hurry)
{
	struct clip *clip = (struct clip *)source;
	clip->track.hurry = hurry;
	clip->track.wanted = source->wanted;
	bool read = next_frame(clip, picture);
	/* Hardware accepts any stream of its codec, and finds out later that it cannot cope. */
	struct clip_request request = clip->track.request;
	if (!read && !clip->any_frame && request.hardware) {
		request.hardware = false;
		track_close(&clip->track);
		read = track_open(&clip->track, clip->file, request, &(struct error){0}) &&
		       next_frame(clip, picture);
	}
	clip->any_frame |= read;
	source->end = MAX(clip->track.end, clip->sound_end);
	return read;
}

static bool clip_rewind(struct source *source, struct error *error)
{
	return track_rewind(&((struct clip *)source)->track, error);
}

static bool clip_seek(struct source *source, int64_t time)
{
	return track_seek(&((struct clip *)source)->track, time);
}

static bool clip_is_near(const struct source *source, int64_t now, int64_t time)
{
	return track_is_near(&((const struct clip *)source)->track, now, time);
}

static struct extent clip_measure(struct source *source)
{
	const struct clip *clip = (struct clip *)source;
	struct demuxer demuxer;
	if (!demuxer_open(&demuxer, clip->file, AVMEDIA_TYPE_VIDEO, &(struct error){0}))
		return (struct extent){0};
	struct extent extent = demuxer_measure(&demuxer);
	demuxer_close(&demuxer);
	extent.end = MAX(extent.end, clip->sound_end);
	return extent;
}

static int sign(int32_t value)
{
	return (value > 0) - (value < 0);
}

static void clip_describe(struct source *source, struct video_format *format, double *pixel_aspect)
{
	struct clip *clip = (struct clip *)source;
	const struct track *track = &clip->track;
	bool stateless =
		track->codec->hw_device_ctx && track->frame->format == AV_PIX_FMT_DRM_PRIME;
	format->hardware = stateless || decoder_is_stateful(track->codec);
	if (format->hardware)
		source->driver_frames =
			decoder_driver_frames(track->frame->width, track->frame->height);
	format->has_sound = clip->has_sound;
	format->has_subtitles = demuxer_has_subtitles(&track->demuxer);
	format->kilobits = clip->kilobits;
	g_snprintf(format->decoder, sizeof format->decoder, "%s%s", track->codec->codec->name,
		   stateless ? "_v4l2request" : "");

	AVRational aspect = av_guess_sample_aspect_ratio(track->demuxer.container,
							 track->demuxer.stream, track->frame);
	if (aspect.num > 0)
		*pixel_aspect = CLAMP(av_q2d(aspect), 0.1, 10);

	/* The nearest quarter turn, mirrored or not. */
	const int32_t *matrix = display_matrix(track->demuxer.stream);
	if (!matrix)
		return;
	bool sideways = fabs((double)matrix[1]) > fabs((double)matrix[0]);
	const int turn[4] = {!sideways * sign(matrix[0]), sideways * sign(matrix[1]),
			     sideways * sign(matrix[3]), !sideways * sign(matrix[4])};
	if (turn[0] * turn[3] != turn[1] * turn[2])
		memcpy(format->turn, turn, sizeof turn);
}

/* Sound is often a few milliseconds longer than its picture, which must not hold up a loop. */
static void look_at_sound(struct clip *clip)
{
	const struct demuxer *demuxer = &clip->track.demuxer;
	int index = av_find_best_stream(demuxer->container, AVMEDIA_TYPE_AUDIO, -1, -1, NULL, 0);
	clip->has_sound = index >= 0;
	if (index < 0 || demuxer->stream->duration <= 0)
		return;
	const AVStream *sound = demuxer->container->streams[index];
	double seconds = (double)sound->duration * av_q2d(sound->time_base);
	int64_t length = clock_from_seconds(CLAMP(seconds, 0, 1e6));
	if (length > demuxer_time(demuxer, demuxer->stream->duration) + SECOND / 2)
		clip->sound_end =
			MAX(demuxer_time(demuxer, demuxer->stream->start_time), 0) + length;
}

static void clip_close(struct source *source)
{
	struct clip *clip = (struct clip *)source;
	av_frame_free(&clip->copied);
	track_close(&clip->track);
	g_free(clip);
}

struct source *clip_open(int file, struct clip_request request, struct error *error)
{
	struct clip *clip = g_new(struct clip, 1);
	*clip = (struct clip){
		.source = {clip_read, clip_rewind, clip_seek, clip_is_near, clip_measure,
			   clip_describe, clip_close, .wanted = INT64_MIN},
		.file = file,
		.copied = av_frame_alloc(),
	};
	if (!track_open(&clip->track, file, request, error)) {
		clip_close(&clip->source);
		return NULL;
	}
	int64_t bit_rate =
		clip->track.parameters->bit_rate ?: clip->track.demuxer.container->bit_rate;
	clip->kilobits = (int)CLAMP(bit_rate / 1000, 0, INT_MAX);
	clip->source.length = demuxer_claimed_length(&clip->track.demuxer);
	look_at_sound(clip);
	return &clip->source;
}
