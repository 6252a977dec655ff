#include "programs/vitrine-video/track.h"

#include <glib.h>

#include "base/clock.h"
#include "programs/vitrine-video/decoder.h"
#include "programs/vitrine-video/fields.h"
#include "programs/vitrine-video/seam.h"
#include "programs/vitrine-video/units.h"

enum { SETTLED_RUN = 20 }; /* more frames than a decoder holds back */

/* V4L2 carries stamps in microseconds, and these survive that. */
static const AVRational PACKET_CLOCK = {1, 25};

static bool open_codec(struct track *track, struct error *error)
{
	avcodec_free_context(&track->codec);
	if (track->request.hardware && !track->alpha_beside)
		track->codec = decoder_open_hardware(track->parameters, PACKET_CLOCK,
						     track->request.zero_copy);
	track->request.hardware = track->codec != NULL;
	if (!track->codec)
		track->codec = (track->alpha_beside ? decoder_open_with_alpha : decoder_open)(
			track->parameters, PACKET_CLOCK, error);
	return track->codec != NULL;
}

bool track_open(struct track *track, int file, int index, struct clip_request request,
		struct error *error)
{
	*track = (struct track){
		.request = request,
		.parameters = avcodec_parameters_alloc(),
		.packet = av_packet_alloc(),
		.frame = av_frame_alloc(),
		.seamless = request.loop,
		.last_pts = AV_NOPTS_VALUE,
		.last_dts = AV_NOPTS_VALUE,
		.wanted = INT64_MIN,
		.whole_from = INT64_MIN,
	};
	if (!demuxer_open(&track->demuxer, file, AVMEDIA_TYPE_VIDEO, error))
		return false;
	if (index >= 0)
		demuxer_select(&track->demuxer, index);
	const AVStream *stream = track->demuxer.stream;
	const AVDictionaryEntry *alpha = av_dict_get(stream->metadata, "alpha_mode", NULL, 0);
	enum AVCodecID codec = stream->codecpar->codec_id;
	track->alpha_beside = alpha && !g_str_equal(alpha->value, "0") &&
			      (codec == AV_CODEC_ID_VP8 || codec == AV_CODEC_ID_VP9);
	avcodec_parameters_copy(track->parameters, stream->codecpar);
	const struct header *header = &track->demuxer.header;
	return (stream->codecpar->width ||
		decoder_takes_size(header->width, header->height, error)) &&
	       open_codec(track, error);
}

void track_close(struct track *track)
{
	av_frame_free(&track->frame);
	av_packet_free(&track->packet);
	avcodec_free_context(&track->codec);
	avcodec_parameters_free(&track->parameters);
	demuxer_close(&track->demuxer);
}

/* A decoder that has long given nothing is drained instead, to see whether it ever will. */
static bool next_packet(struct track *track)
{
	if (demuxer_read(&track->demuxer, track->packet))
		return true;
	track->encrypted |= track->demuxer.encrypted;
	if (!track->seamless || track->fed - track->answered > TRACK_TICKETS / 2 ||
	    !demuxer_rewind(&track->demuxer, &(struct error){0}))
		return false;
	track->feeding_lap++;
	return demuxer_read(&track->demuxer, track->packet);
}

/* A frame with no time of its own gets it by counting, so then none may be missing. */
static bool may_leave_out(struct track *track, const struct ticket *ticket)
{
	track->lacks_pts |= ticket->pts == AV_NOPTS_VALUE;
	if (track->lacks_pts)
		return track->hurry;
	int64_t end = ticket->pts + ticket->duration;
	bool unwanted = ticket->duration > 0 && end <= track->wanted && track->pts_doubts <= 0 &&
			ticket->lap == track->reading_lap;
	if (track->hurry || unwanted)
		track->whole_from = MAX(track->whole_from, end);
	return track->hurry || unwanted;
}

/* A decoder also stumbles on a whole file: at a start in mid-stream, and around frames left out. */
static void note_loss(struct track *track)
{
	track->lossy |= track->run >= SETTLED_RUN && !track->request.hardware;
}

static void feed(void *data)
{
	struct track *track = data;
	AVPacket *packet = track->packet;
	if (!next_packet(track)) {
		decoder_send(track->codec, NULL, &track->unsupported);
		return;
	}
	track->layered |= track->fed < 2 && units_hold_second_layer(track->parameters, packet);
	if (track->fed < 2 && !seam_allowed(track->parameters, packet, (int)track->fed))
		track->seamless = false;
	const struct ticket ticket = {
		demuxer_time(&track->demuxer, packet->pts),
		demuxer_time(&track->demuxer, packet->dts),
		demuxer_time(&track->demuxer, packet->duration),
		track->feeding_lap,
		packet->flags & AV_PKT_FLAG_DISCARD,
	};
	if (ticket.pts != AV_NOPTS_VALUE && !ticket.hidden)
		track->end = MAX(track->end, ticket.pts + ticket.duration);
	track->tickets[track->fed % TRACK_TICKETS] = ticket;
	packet->pts = packet->dts = track->fed++;
	packet->duration = 1;
	packet->flags &= ~AV_PKT_FLAG_DISCARD; /* not every decoder heeds it */
	track->codec->skip_frame =
		may_leave_out(track, &ticket) ? AVDISCARD_NONREF : AVDISCARD_DEFAULT;
	if (track->codec->skip_frame != AVDISCARD_DEFAULT)
		track->run = 0;
	if (!decoder_send(track->codec, packet, &track->unsupported))
		note_loss(track);
}

static struct ticket ticket_for(const struct track *track, int64_t stamp)
{
	if (stamp < MAX(track->fed - TRACK_TICKETS, 0) || stamp >= track->fed)
		return (struct ticket){AV_NOPTS_VALUE, AV_NOPTS_VALUE, .lap = track->reading_lap};
	return track->tickets[stamp % TRACK_TICKETS];
}

/* A Pi's driver calls every clip limited in range, knows only two matrices, and may not tell of
 * fields. */
static void restore_marks(AVFrame *frame, const AVCodecParameters *stream)
{
	frame->color_range = stream->color_range;
	frame->colorspace = stream->color_space;
	frame->color_primaries = stream->color_primaries;
	frame->color_trc = stream->color_trc;
	if (scan_of(frame) == SCAN_PROGRESSIVE)
		scan_set(frame, scan_of_order(stream->field_order));
}

static bool decode(struct track *track)
{
	while (decoder_receive(track->codec, track->frame, feed, track)) {
		if (ticket_for(track, track->frame->pts).hidden)
			continue;
		if (track->frame->decode_error_flags)
			note_loss(track);
		track->run = MIN(track->run + 1, SETTLED_RUN);
		track->answered = track->fed;
		track->gave_drm_prime = track->frame->format == AV_PIX_FMT_DRM_PRIME;
		if (decoder_is_stateful(track->codec))
			restore_marks(track->frame, track->parameters);
		return true;
	}
	return false;
}

static bool runs_backwards(int64_t time, int64_t *last)
{
	if (time == AV_NOPTS_VALUE)
		return false;
	bool backwards = time <= *last;
	*last = time;
	return backwards;
}

/* Some files give no pts, or give them in the order of decoding. The dts of the packet that
 * pushed the frame out then tells its time. */
static int64_t time_of(struct track *track, const struct ticket *own)
{
	struct ticket pusher = ticket_for(track, track->frame->pkt_dts);
	bool telling = pusher.lap == own->lap && !decoder_is_stateful(track->codec);
	int64_t dts = telling ? pusher.dts : AV_NOPTS_VALUE;
	track->pts_doubts +=
		runs_backwards(own->pts, &track->last_pts) - runs_backwards(dts, &track->last_dts);
	return own->pts != AV_NOPTS_VALUE && track->pts_doubts <= 0 ? own->pts : dts;
}

bool track_read(struct track *track, struct picture *picture)
{
	if (!track->early && !decode(track))
		return false;
	struct ticket ticket = ticket_for(track, track->frame->pts);
	track->early = ticket.lap > track->reading_lap;
	if (!track->early)
		*picture = (struct picture){track->frame, time_of(track, &ticket), ticket.duration};
	return !track->early;
}

static bool restart_codec(struct track *track, struct error *error)
{
	av_frame_unref(track->frame);
	/* Hardware may yet give frames that it had in hand. */
	for (int i = 0; i < TRACK_TICKETS; i++)
		track->tickets[i].hidden = true;
	track->answered = track->fed;
	track->whole_from = INT64_MIN;
	track->run = 0;
	/* Only Raspberry Pi's FFmpeg can start a stateful one again, and only it gives DRM_PRIME.
	 */
	if (decoder_is_stateful(track->codec) && !track->gave_drm_prime)
		return open_codec(track, error);
	avcodec_flush_buffers(track->codec);
	return true;
}

bool track_rewind(struct track *track, struct error *error)
{
	track->last_pts = track->last_dts = AV_NOPTS_VALUE;
	if (track->early) {
		track->reading_lap = ticket_for(track, track->frame->pts).lap;
		return true;
	}
	track->reading_lap = ++track->feeding_lap;
	return demuxer_rewind(&track->demuxer, error) && restart_codec(track, error);
}

bool track_seek(struct track *track, int64_t time)
{
	track->last_pts = track->last_dts = AV_NOPTS_VALUE;
	track->feeding_lap = track->reading_lap;
	track->early = false;
	return demuxer_seek(&track->demuxer, time) && restart_codec(track, &(struct error){0});
}

/* An index may list only the key packets that have been read, so it is not trusted far. */
bool track_is_near(const struct track *track, int64_t now, int64_t time)
{
	int64_t key = demuxer_key_before(&track->demuxer, time);
	bool same_group = key != AV_NOPTS_VALUE && key <= now;
	return time >= track->whole_from && time - now <= (same_group ? 10 * SECOND : SECOND / 2);
}
