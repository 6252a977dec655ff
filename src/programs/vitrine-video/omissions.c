#include "programs/vitrine-video/omissions.h"

#include <libavutil/dovi_meta.h>
#include <libavutil/spherical.h>
#include <libavutil/stereo3d.h>

#include "base/problems.h"
#include "programs/vitrine-video/colour.h"

void omissions_note(GPtrArray *notes, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *text = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	problems_note(notes, text);
}

/* `played` may be NULL. */
static void note_other_tracks(const struct demuxer *demuxer, const AVStream *played,
			      const AVStream *matte, const char *kind, GPtrArray *notes)
{
	int count = 0, place = 0;
	for (unsigned i = 0; played && i < demuxer->container->nb_streams; i++) {
		const AVStream *stream = demuxer->container->streams[i];
		/* A sequence of pictures has a still of itself too. */
		count += stream == played ||
			 (stream->codecpar->codec_type == played->codecpar->codec_type &&
			  stream != matte && stream->nb_frames != 1 &&
			  !(stream->disposition &
			    (AV_DISPOSITION_ATTACHED_PIC | AV_DISPOSITION_TIMED_THUMBNAILS)));
		place = stream == played ? count : place;
	}
	if (count > 1)
		omissions_note(
			notes,
			"its other %s tracks: only number %d of %d plays; save it with the one that you want",
			kind, place, count);
}

void omissions_of_sound(const struct demuxer *demuxer, GPtrArray *notes)
{
	note_other_tracks(demuxer, demuxer_sound(demuxer), NULL, "sound", notes);
}

static void note_stereo(const AVStereo3D *stereo, GPtrArray *notes)
{
	if (stereo && stereo->type != AV_STEREO3D_2D)
		omissions_note(notes, "its 3D (%s): it is shown as it is stored; export it in 2D",
			       av_stereo3d_type_name(stereo->type));
}

void omissions_of_pictures(const struct demuxer *demuxer, GPtrArray *notes)
{
	const AVStream *stream = demuxer->stream;
	note_other_tracks(demuxer, stream, demuxer_matte(demuxer), "video", notes);
	note_stereo(stream_side_data(stream, AV_PKT_DATA_STEREO3D, NULL), notes);
	const AVSphericalMapping *sphere = stream_side_data(stream, AV_PKT_DATA_SPHERICAL, NULL);
	/* Newer versions of FFmpeg also list flat films here. */
	if (sphere && !g_str_equal(av_spherical_projection_name(sphere->projection), "rectilinear"))
		omissions_note(
			notes,
			"its 360-degree view (%s): it is shown flat; export the view that you want",
			av_spherical_projection_name(sphere->projection));
	const AVDOVIDecoderConfigurationRecord *dolby =
		stream_side_data(stream, AV_PKT_DATA_DOVI_CONF, NULL);
	if (dolby && dolby->dv_bl_signal_compatibility_id == 0 && !dolby->el_present_flag)
		omissions_note(
			notes,
			"its true colours: it is Dolby Vision profile %d; export it as HDR10, HLG or SDR",
			dolby->dv_profile);
}

/* Broadcasts keep room for them in every frame, and fill it with nothing. */
static bool has_captions(const AVFrame *frame)
{
	enum { VALID = 4, LESS_PARITY = 0x7f };
	const AVFrameSideData *side = av_frame_get_side_data(frame, AV_FRAME_DATA_A53_CC);
	for (size_t i = 0; side && i + 3 <= side->size; i += 3)
		if (side->data[i] & VALID && (side->data[i + 1] | side->data[i + 2]) & LESS_PARITY)
			return true;
	return false;
}

void omissions_of_frame(const AVFrame *frame, GPtrArray *notes)
{
	const AVFrameSideData *stereo = av_frame_get_side_data(frame, AV_FRAME_DATA_STEREO3D);
	note_stereo(stereo ? (const void *)stereo->data : NULL, notes);
	if (colour_unknown_in(frame))
		omissions_note(notes,
			       "its true colours: %s cannot be converted; export it as BT.709",
			       colour_unknown_in(frame));
	if (has_captions(frame))
		omissions_note(notes, "its closed captions: give an SRT file as `subtitles`");
}
