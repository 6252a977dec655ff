#include <glib.h>
#include <libavutil/pixdesc.h>

#include "base/clock.h"
#include "programs/vitrine-video/declared.h"
#include "programs/vitrine-video/decoder.h"
#include "programs/vitrine-video/fields.h"
#include "programs/vitrine-video/omissions.h"
#include "programs/vitrine-video/track.h"

/* A field is made whole from the frame before it too, so that one may not be left out. */
#define RUN_UP (100 * MILLISECOND)

struct clip {
	struct source source;
	struct track track;
	struct track *matte;   /* or NULL */
	struct fields *fields; /* or NULL */
	int file;
	AVFrame *copied;
	int64_t sound_end; /* if the sound runs on well past the picture; else 0 */
	bool any_frame;
	/* What probing found, which a rewound demuxer no longer knows. */
	struct declared declared;
	bool has_sound;
	int kilobits;
};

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

static void explain_end(struct clip *clip)
{
	const struct track *track = &clip->track;
	if (track->encrypted && clip->any_frame)
		omissions_note(track->request.notes, "its later part: " ENCRYPTED);
	else if (track->encrypted)
		error_set(&clip->source.fault, ENCRYPTED);
	else if (track->unsupported && track->codec)
		decoder_blame_lack(track->codec, &clip->source.fault);
}

static bool read_whole_frame(void *data, struct picture *picture)
{
	struct clip *clip = data;
	bool read = next_frame(clip, picture);
	/* Hardware accepts any stream of its codec, and finds out later that it cannot cope. */
	struct clip_request request = clip->track.request;
	if (!read && !clip->any_frame && request.hardware) {
		request.hardware = false;
		track_close(&clip->track);
		read = track_open(&clip->track, clip->file, -1, request, &(struct error){0}) &&
		       next_frame(clip, picture);
	}
	struct picture matte;
	bool has_matte = clip->matte && track_read(clip->matte, &matte);
	if (!read) {
		explain_end(clip);
		return false;
	}
	clip->any_frame = true;
	picture->matte = has_matte ? matte.frame : NULL;
	declared_apply(&clip->declared, picture);
	if (clip->track.layered &&
	    !(av_pix_fmt_desc_get(picture->frame->format)->flags & AV_PIX_FMT_FLAG_ALPHA))
		omissions_note(
			request.notes,
			"the second layer of its HEVC, for transparency or 3D: it cannot be decoded; for transparency, save it as VP9 in WebM or as ProRes 4444");
	if (clip->track.lossy)
		omissions_note(
			request.notes,
			"some of its frames: the decoder finds errors in them; copy or export it again");
	omissions_of_frame(picture->frame, request.notes);
	return true;
}

static bool clip_read(struct source *source, struct picture *picture, bool hurry)
{
	struct clip *clip = (struct clip *)source;
	/* A matte keeps step only by counting frames. */
	if (!clip->matte) {
		clip->track.hurry = hurry;
		clip->track.wanted =
			source->wanted - (clip->fields && source->wanted > INT64_MIN ? RUN_UP : 0);
	}
	bool read =
		clip->fields ? fields_read(clip->fields, picture) : read_whole_frame(clip, picture);
	source->end = MAX(clip->track.end, clip->sound_end);
	return read;
}

static bool clip_rewind(struct source *source, struct error *error)
{
	struct clip *clip = (struct clip *)source;
	fields_reset(clip->fields);
	return track_rewind(&clip->track, error) &&
	       (!clip->matte || track_rewind(clip->matte, error));
}

static bool clip_seek(struct source *source, int64_t time)
{
	struct clip *clip = (struct clip *)source;
	fields_reset(clip->fields);
	return track_seek(&clip->track, time);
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

static void clip_describe(struct source *source, struct video_format *format)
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
	format->deinterlaced = clip->fields != NULL;

	double askew = declared_turn(&clip->declared, format->turn);
	if (askew >= 1)
		omissions_note(track->request.notes,
			       "its slant of %.0f degrees: clips are turned only by quarters",
			       askew);
}

/* Sound is often a few milliseconds longer than its picture, which must not hold up a loop. */
static void look_at_sound(struct clip *clip)
{
	const struct demuxer *demuxer = &clip->track.demuxer;
	const AVStream *sound = demuxer_sound(demuxer);
	clip->has_sound = sound != NULL;
	if (!clip->track.request.silent)
		omissions_of_sound(demuxer, clip->track.request.notes);
	if (!sound || demuxer->stream->duration <= 0)
		return;
	double seconds = (double)sound->duration * av_q2d(sound->time_base);
	int64_t length = clock_from_seconds(CLAMP(seconds, 0, 1e6));
	if (length > demuxer_time(demuxer, demuxer->stream->duration) + SECOND / 2)
		clip->sound_end =
			MAX(demuxer_time(demuxer, demuxer->stream->start_time), 0) + length;
}

static bool open_matte(struct clip *clip, struct error *error)
{
	const AVStream *stream = demuxer_matte(&clip->track.demuxer);
	if (!stream)
		return true;
	clip->source.seek = NULL;
	clip->track.request.zero_copy = false;
	clip->matte = g_new(struct track, 1);
	return track_open(clip->matte, clip->file, stream->index,
			  (struct clip_request){.loop = clip->track.request.loop}, error);
}

static void clip_close(struct source *source)
{
	struct clip *clip = (struct clip *)source;
	fields_destroy(clip->fields);
	declared_finish(&clip->declared);
	av_frame_free(&clip->copied);
	if (clip->matte)
		track_close(clip->matte);
	g_free(clip->matte);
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
	if (!track_open(&clip->track, file, -1, request, error) || !open_matte(clip, error)) {
		clip_close(&clip->source);
		return NULL;
	}
	int64_t bit_rate =
		clip->track.parameters->bit_rate ?: clip->track.demuxer.container->bit_rate;
	clip->kilobits = (int)CLAMP(bit_rate / 1000, 0, INT_MAX);
	clip->source.length = demuxer_claimed_length(&clip->track.demuxer);
	if (request.deinterlace)
		clip->fields = fields_create(read_whole_frame, clip);
	declared_init(&clip->declared, &clip->track.demuxer, file);
	omissions_of_pictures(&clip->track.demuxer, request.notes);
	look_at_sound(clip);
	return &clip->source;
}
