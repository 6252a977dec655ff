#include <unicode/uloc.h>

#include "base/clock.h"
#include "programs/vitrine-video/decoder.h"
#include "programs/vitrine-video/demuxer.h"
#include "programs/vitrine-video/subtitles.h"

/* Matroska writes the librarians' codes of ISO 639-2, which ICU does not know. */
static const char LIBRARIANS[] = "alb:sq arm:hy baq:eu bur:my chi:zh cze:cs dut:nl fre:fr geo:ka "
				 "ger:de gre:el ice:is mac:mk mao:mi may:ms per:fa rum:ro slo:sk "
				 "tib:bo wel:cy ";

static struct cue_track describe(const AVStream *stream)
{
	const AVCodecDescriptor *kind = avcodec_descriptor_get(stream->codecpar->codec_id);
	struct cue_track track = {.preferred = !!(stream->disposition & AV_DISPOSITION_DEFAULT),
				  .forced = !!(stream->disposition & AV_DISPOSITION_FORCED),
				  .unreadable = !kind || !(kind->props & AV_CODEC_PROP_TEXT_SUB)};
	const AVDictionaryEntry *tag = av_dict_get(stream->metadata, "language", NULL, 0);
	uloc_getLanguage(tag ? tag->value : "", track.language, sizeof track.language - 1,
			 &(UErrorCode){U_ZERO_ERROR});
	for (const char *pair = LIBRARIANS; *pair; pair += sizeof "alb:sq")
		if (strlen(track.language) == 3 && strncmp(pair, track.language, 3) == 0)
			g_strlcpy(track.language, pair + 4, 3);
	return track;
}

static void read_packets(struct script *script, struct demuxer *demuxer, AVStream **streams,
			 AVCodecContext **codecs, int64_t until)
{
	int64_t origin = demuxer_time(demuxer, demuxer->stream->start_time);
	origin = origin == AV_NOPTS_VALUE ? 0 : origin;
	/* Key frames tell how far it has come where nothing is said. */
	if (until)
		demuxer->stream->discard = AVDISCARD_NONKEY;
	AVPacket *packet = av_packet_alloc();
	for (; !script_is_full(script) && av_read_frame(demuxer->container, packet) >= 0;
	     av_packet_unref(packet)) {
		if (until && packet->stream_index == demuxer->stream->index &&
		    demuxer_time(demuxer, packet->pts) > origin + until) {
			script->header->partial = true;
			break;
		}
		for (unsigned i = 0; i < script->header->track_count; i++) {
			if (!codecs[i] || streams[i]->index != packet->stream_index ||
			    packet->pts == AV_NOPTS_VALUE)
				continue;
			const struct demuxer track = {.stream = streams[i]};
			int64_t start = demuxer_time(&track, packet->pts) - origin;
			struct cue cue = {start,
					  start + demuxer_time(&track, MAX(packet->duration, 0)),
					  .track = i};
			if (!script_add(script, codecs[i], packet, cue))
				script_fault(script, 0, "the subtitle at %.1f s cannot be read",
					     clock_seconds(start));
		}
	}
	av_packet_free(&packet);
}

bool subtitles_read_clip(struct script *script, int file, int64_t until, struct error *error)
{
	struct demuxer demuxer;
	if (!demuxer_open(&demuxer, file, AVMEDIA_TYPE_VIDEO, error) &&
	    !demuxer_open(&demuxer, file, AVMEDIA_TYPE_AUDIO, error))
		return false;
	struct cues *header = script->header;
	AVStream *streams[MOST_TRACKS];
	AVCodecContext *codecs[MOST_TRACKS] = {0};
	for (unsigned i = 0; i < demuxer.container->nb_streams; i++) {
		AVStream *stream = demuxer.container->streams[i];
		stream->discard = AVDISCARD_ALL;
		if (stream->codecpar->codec_type != AVMEDIA_TYPE_SUBTITLE)
			continue;
		if (header->track_count == MOST_TRACKS) {
			script_fault(script, 0, "only its first %d tracks of subtitles are read",
				     MOST_TRACKS);
			continue;
		}
		unsigned index = header->track_count++;
		struct cue_track *track = &header->tracks[index];
		*track = describe(streams[index] = stream);
		if (!track->unreadable)
			codecs[index] = decoder_open(stream->codecpar, stream->time_base, error);
		track->unreadable = !codecs[index];
		stream->discard = codecs[index] ? AVDISCARD_DEFAULT : AVDISCARD_ALL;
	}
	int64_t length = demuxer_claimed_length(&demuxer);
	read_packets(script, &demuxer, streams, codecs, length && length / 2 <= until ? 0 : until);
	for (unsigned i = 0; i < header->track_count; i++)
		avcodec_free_context(&codecs[i]);
	demuxer_close(&demuxer);
	return true;
}
