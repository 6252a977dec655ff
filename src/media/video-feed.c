#include "media/video-feed.h"

#include <glib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/log.h"

#define FRAME_DEADLINE (60 * SECOND)

static void stop(struct video_feed *feed, bool refused, const char *cause)
{
	g_clear_pointer(&feed->decoder, helper_destroy);
	g_clear_pointer(&feed->speaker, helper_destroy);
	g_autofree char *valid = g_utf8_make_valid(cause, -1);
	error_set(&feed->problem, "%s", valid);
	feed->state = refused ? FEED_REFUSED : FEED_BROKEN;
	media_wake(feed->media);
}

static void on_ended(void *data, const char *cause)
{
	stop(data, false, cause);
}

static void on_speaker_message(void *data, struct wire_message *message)
{
	struct video_feed *feed = data;
	g_strlcpy(feed->sound_problem, message->bytes, sizeof feed->sound_problem);
	if (message->size)
		log_problem("playing without sound: the sound device says \"%s\"",
			    feed->sound_problem);
}

static void start_speaker(struct video_feed *feed)
{
	const struct helper_spec spec = {.program = "vitrine-sound",
					 .message = on_speaker_message,
					 .ended = on_ended,
					 .data = feed};
	struct error error;
	feed->speaker = helper_start(media_loop(feed->media), &spec, &error);
	if (feed->speaker)
		helper_send(feed->speaker, WIRE_REQUEST, NULL, 0, &feed->sound_socket, 1);
	else
		g_strlcpy(feed->sound_problem, error.text, sizeof feed->sound_problem);
}

static bool side_fits(int side, int most)
{
	return side >= 1 && side <= most;
}

static bool take_format(struct video_feed *feed, const struct wire_message *message)
{
	struct video_format *format = &feed->format;
	if (feed->ring.bytes || message->size != sizeof *format || message->fd_count != 1)
		return false;
	memcpy(format, message->bytes, sizeof *format);
	format->decoder[sizeof format->decoder - 1] = '\0';
	g_strcanon(format->decoder, G_CSET_a_2_z G_CSET_DIGITS "_-", '?');
	int most = gfx_caps(media_gfx(feed->media))->max_texture;
	if (!side_fits(format->width, most) || !side_fits(format->height, most) ||
	    !side_fits(format->upright_width, 1 << 20) ||
	    !side_fits(format->upright_height, 1 << 20) ||
	    !blob_map_shared(&feed->ring, message->fds[0], VIDEO_SLOTS * video_frame_bytes(format),
			     &feed->problem))
		return false;
	if (format->has_sound && feed->sound_socket >= 0)
		start_speaker(feed);
	return true;
}

static bool take_frame(struct video_feed *feed, const struct wire_message *message)
{
	struct video_frame frame;
	if (!feed->ring.bytes || message->size != sizeof frame)
		return false;
	memcpy(&frame, message->bytes, sizeof frame);
	if (frame.time < 0 || frame.time > NEVER / 4)
		return false;
	/* With frames in hand the player has its own time to wake. */
	if (!video_feed_peek(feed)) {
		helper_set_deadline(feed->decoder, NEVER);
		media_wake(feed->media);
	}
	if (message->type == VIDEO_END) {
		feed->end = frame.time;
		return feed->received > 0;
	}
	if (feed->received - feed->released >= VIDEO_SLOTS)
		return false;
	feed->frames[feed->received++ % VIDEO_SLOTS] = frame;
	return true;
}

static void on_decoder_message(void *data, struct wire_message *message)
{
	struct video_feed *feed = data;
	if (message->type == WIRE_PROBLEM || message->type == WIRE_CROWDED)
		stop(feed, true, message->bytes);
	else if (!(message->type == VIDEO_FORMAT ? take_format : take_frame)(feed, message))
		stop(feed, false, "the decoder's answer makes no sense");
}

struct video_feed *video_feed_start(struct media *media, const char *path,
				    const struct video_request *request, bool sound)
{
	struct video_feed *feed = g_new(struct video_feed, 1);
	*feed = (struct video_feed){media, .sound_socket = -1, .end = NEVER};
	int file = helper_open(path, &feed->problem);
	if (file < 0) {
		feed->state = FEED_REFUSED;
		return feed;
	}
	int ends[2] = {-1, -1};
	sound = sound && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
	feed->sound_socket = ends[0];
	const struct helper_spec spec = {.program = "vitrine-video",
					 .message = on_decoder_message,
					 .ended = on_ended,
					 .data = feed};
	feed->decoder = helper_start(media_loop(media), &spec, &feed->problem);
	if (feed->decoder) {
		helper_send(feed->decoder, WIRE_REQUEST, request, sizeof *request,
			    (int[]){file, ends[1]}, sound ? 2 : 1);
		helper_set_deadline(feed->decoder, FRAME_DEADLINE);
	} else {
		feed->state = FEED_BROKEN;
	}
	close(file);
	if (sound)
		close(ends[1]);
	return feed;
}

void video_feed_destroy(struct video_feed *feed)
{
	if (!feed)
		return;
	helper_destroy(feed->decoder);
	helper_destroy(feed->speaker);
	if (feed->sound_socket >= 0)
		close(feed->sound_socket);
	blob_unmap(&feed->ring);
	g_free(feed);
}

const struct video_frame *video_feed_peek(const struct video_feed *feed)
{
	return feed->taken < feed->received ? &feed->frames[feed->taken % VIDEO_SLOTS] : NULL;
}

void video_feed_take(struct video_feed *feed)
{
	feed->taken++;
	if (feed->decoder && !video_feed_peek(feed) && feed->end == NEVER)
		helper_set_deadline(feed->decoder, FRAME_DEADLINE);
}

const uint8_t *video_feed_pixels(const struct video_feed *feed)
{
	if (feed->released == feed->taken)
		return NULL;
	size_t slot = (feed->taken - 1) % VIDEO_SLOTS;
	return (const uint8_t *)feed->ring.bytes + slot * video_frame_bytes(&feed->format);
}

void video_feed_release(struct video_feed *feed, bool late)
{
	feed->released = feed->taken;
	const struct video_release release = {feed->released, late};
	if (feed->decoder)
		helper_send(feed->decoder, VIDEO_RELEASE, &release, sizeof release, NULL, 0);
}

void video_feed_set_clock(struct video_feed *feed, const struct sound_clock *clock)
{
	if (feed->speaker)
		helper_send(feed->speaker, SOUND_CLOCK, clock, sizeof *clock, NULL, 0);
}
