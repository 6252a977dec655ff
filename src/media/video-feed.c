#include "media/video-feed.h"

#include <glib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/problems.h"
#include "process/worker.h"

#define FRAME_DEADLINE (60 * SECOND)

enum { MOST_NOTES = 32 };

void video_feed_stop(struct video_feed *feed, enum feed_state state, const char *cause)
{
	g_clear_pointer(&feed->decoder, helper_destroy);
	g_clear_pointer(&feed->sound, sound_stream_close);
	g_autofree char *valid = g_utf8_make_valid(cause, -1);
	error_set(&feed->problem, "%s", valid);
	feed->state = state;
	media_wake(feed->media);
}

static void on_ended(void *data, const char *cause)
{
	video_feed_stop(data, FEED_BROKEN, cause);
}

static bool side_fits(int side, int most)
{
	return side >= 1 && side <= most;
}

static bool allocate_from(struct video_feed *feed, struct buffer_maker maker)
{
	bool whole = true;
	feed->allocated_layout = feed->format.layout;
	for (int i = 0; i < VIDEO_SLOTS; i++) {
		feed->allocated[i] = buffer_allocate(&feed->allocated_layout, maker);
		whole &= feed->allocated[i] >= 0;
	}
	return whole;
}

/* Contiguous memory is slow to gather, and may run out. A plane must take every frame, or none. */
static void allocate(void *data)
{
	struct video_feed *feed = data;
	if (allocate_from(feed, feed->maker))
		return;
	for (int i = 0; i < VIDEO_SLOTS; i++)
		close(feed->allocated[i]);
	allocate_from(feed, (struct buffer_maker){0});
}

static void on_allocated(void *data)
{
	struct video_feed *feed = data;
	for (int i = 0; i < VIDEO_SLOTS; i++) {
		const struct video_buffer given = {feed->allocated_layout, i};
		int fd = feed->allocated[i];
		feed->buffers[i] = buffer_create(&given.layout, &fd, 1, false);
		if (feed->decoder && feed->buffers[i] && feed->buffers[i]->bytes[0])
			helper_send(feed->decoder, VIDEO_BUFFER, &given, sizeof given, &fd, 1);
		else if (feed->decoder)
			video_feed_stop(feed, FEED_BROKEN, "there is no memory for its frames");
		close(fd);
	}
}

static bool pictures_fit(const struct video_feed *feed)
{
	const struct video_format *format = &feed->format;
	const struct buffer_layout *layout = &format->layout;
	int most = gfx_caps(media_gfx(feed->media))->max_texture;
	return side_fits(layout->width, most) && side_fits(layout->height, most) &&
	       side_fits(format->upright_width, 1 << 20) &&
	       side_fits(format->upright_height, 1 << 20) &&
	       (layout->format == BUFFER_RGBA || layout->format == DRM_FORMAT_NV12);
}

static void make_word(char *name, size_t size)
{
	name[size - 1] = '\0';
	g_strcanon(name, G_CSET_a_2_z G_CSET_DIGITS "_-", '?');
}

static bool take_format(struct video_feed *feed, const struct wire_message *message)
{
	struct video_format *format = &feed->format;
	if (feed->has_format || message->size != sizeof *format)
		return false;
	memcpy(format, message->bytes, sizeof *format);
	format->title[sizeof format->title - 1] = format->artist[sizeof format->artist - 1] = '\0';
	make_word(format->decoder, sizeof format->decoder);
	make_word(format->colour.primaries, sizeof format->colour.primaries);
	make_word(format->colour.transfer, sizeof format->colour.transfer);
	make_word(format->colour.matrix, sizeof format->colour.matrix);
	if (format->length < 0 || format->length > NEVER / 4 ||
	    !(format->sound_only ? format->length > 0 : pictures_fit(feed)))
		return false;
	feed->has_format = true;
	if (format->sound_only) {
		helper_set_deadline(feed->decoder, NEVER);
		media_wake(feed->media);
	} else if (!format->zero_copy) {
		feed->allocator = worker_create(media_loop(feed->media));
		worker_run(feed->allocator, allocate, on_allocated, feed);
	}
	if (format->has_sound && feed->sound_socket >= 0)
		feed->sound = sound_stream_open(media_speaker(feed->media),
						g_steal_fd(&feed->sound_socket));
	return true;
}

static bool take_buffer(struct video_feed *feed, const struct wire_message *message)
{
	const struct video_buffer *given = (const void *)message->bytes;
	const struct buffer_layout *expected = &feed->format.layout;
	if (!feed->format.zero_copy || message->size != sizeof *given ||
	    given->index >= VIDEO_BUFFERS || feed->buffers[given->index] ||
	    given->layout.width != expected->width || given->layout.height != expected->height)
		return false;
	feed->buffers[given->index] =
		buffer_create(&given->layout, message->fds, message->fd_count, false);
	return feed->buffers[given->index] != NULL;
}

static bool take_frame(struct video_feed *feed, const struct wire_message *message)
{
	struct video_frame frame;
	if (!feed->has_format || feed->format.sound_only || message->size != sizeof frame)
		return false;
	memcpy(&frame, message->bytes, sizeof frame);
	if (frame.lap_start < 0 || frame.time < frame.lap_start || frame.time > NEVER / 4)
		return false;
	bool overtaken = feed->seeking && !frame.sought;
	/* With frames in hand the player has its own time to wake. */
	if (!video_feed_peek(feed) && !overtaken) {
		if (!feed->seeking)
			helper_set_deadline(feed->decoder, NEVER);
		media_wake(feed->media);
	}
	if (message->type == VIDEO_END) {
		feed->end = overtaken ? NEVER : frame.time;
		return feed->received > 0;
	}
	if (frame.buffer >= VIDEO_BUFFERS || !feed->buffers[frame.buffer] ||
	    feed->lent & video_bit(frame.buffer) || video_count(feed->lent) >= VIDEO_SLOTS)
		return false;
	feed->lent |= video_bit(frame.buffer);
	if (overtaken) {
		video_feed_release(feed, false);
		return true;
	}
	buffer_ref(feed->buffers[frame.buffer]);
	feed->frames[feed->received++ % VIDEO_SLOTS] = frame;
	return true;
}

static bool take_landing(struct video_feed *feed, const struct wire_message *message)
{
	if (message->size != sizeof feed->seek)
		return false;
	if (feed->seeking && memcmp(message->bytes, &feed->seek, sizeof feed->seek) == 0) {
		feed->seeking = false;
		helper_set_deadline(feed->decoder, feed->resting ? NEVER : FRAME_DEADLINE);
		media_wake(feed->media);
	}
	return true;
}

static bool take_note(struct video_feed *feed, const struct wire_message *message)
{
	g_autofree char *valid = g_utf8_make_valid(message->bytes, -1);
	if (feed->notes->len < MOST_NOTES && problems_note(feed->notes, valid))
		media_wake(feed->media);
	return true;
}

static bool take_needs(struct video_feed *feed, const struct wire_message *message)
{
	if (message->size != sizeof feed->needs)
		return false;
	memcpy(&feed->needs, message->bytes, sizeof feed->needs);
	video_feed_stop(feed, FEED_NEEDS, "the decoder asks for what it has");
	return true;
}

static void on_decoder_message(void *data, struct wire_message *message)
{
	struct video_feed *feed = data;
	if (message->type == WIRE_PROBLEM || message->type == WIRE_CROWDED)
		video_feed_stop(feed, FEED_REFUSED, message->bytes);
	else if (message->type == VIDEO_MUST_COPY)
		video_feed_stop(feed, FEED_MUST_COPY, "the decoder's frames cannot be shared");
	else if (!(message->type == VIDEO_FORMAT   ? take_format
		   : message->type == VIDEO_BUFFER ? take_buffer
		   : message->type == VIDEO_LANDED ? take_landing
		   : message->type == VIDEO_NOTE   ? take_note
		   : message->type == VIDEO_NEEDS  ? take_needs
						   : take_frame)(feed, message))
		video_feed_stop(feed, FEED_BROKEN, "the decoder's answer makes no sense");
}

struct video_feed *video_feed_start(struct media *media, const char *path,
				    const struct video_request *request, bool sound,
				    struct buffer_maker maker)
{
	struct video_feed *feed = g_new(struct video_feed, 1);
	*feed = (struct video_feed){media, .sound_socket = -1, .maker = maker, .end = NEVER,
				    .notes = problems_create()};
	int file = helper_open(path, &feed->problem);
	if (file < 0) {
		feed->state = FEED_REFUSED;
		return feed;
	}
	int ends[2] = {-1, -1};
	sound = sound && media_speaker(media) &&
		socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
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
	g_clear_pointer(&feed->decoder, helper_destroy);
	sound_stream_close(feed->sound);
	g_clear_pointer(&feed->allocator, worker_destroy);
	if (feed->sound_socket >= 0)
		close(feed->sound_socket);
	while (video_feed_peek(feed))
		buffer_unref(video_feed_take(feed));
	for (int i = 0; i < VIDEO_BUFFERS; i++)
		buffer_unref(feed->buffers[i]);
	g_ptr_array_unref(feed->notes);
	g_free(feed);
}

void video_feed_seek(struct video_feed *feed, int64_t to, int64_t shown)
{
	feed->seek = (struct video_seek){to, shown, feed->seek.serial + 1};
	feed->seeking = feed->resting = true;
	feed->end = NEVER;
	while (video_feed_peek(feed))
		buffer_unref(video_feed_take(feed));
	if (!feed->decoder)
		return;
	helper_send(feed->decoder, VIDEO_SEEK, &feed->seek, sizeof feed->seek, NULL, 0);
	helper_set_deadline(feed->decoder, FRAME_DEADLINE);
	video_feed_release(feed, false);
}

void video_feed_go_on(struct video_feed *feed, int64_t place)
{
	feed->resting = false;
	if (!feed->decoder)
		return;
	int ends[2] = {-1, -1};
	bool sound =
		feed->sound && socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0;
	helper_send(feed->decoder, VIDEO_GO_ON, &place, sizeof place, &ends[1], sound);
	if (!feed->format.sound_only)
		helper_set_deadline(feed->decoder, FRAME_DEADLINE);
	/* In this order, so that the device stays open. */
	struct sound_stream *old = feed->sound;
	feed->sound = sound ? sound_stream_open(media_speaker(feed->media), ends[0]) : NULL;
	sound_stream_close(old);
	if (sound)
		close(ends[1]);
}

const struct video_frame *video_feed_peek(const struct video_feed *feed)
{
	return feed->taken < feed->received ? &feed->frames[feed->taken % VIDEO_SLOTS] : NULL;
}

struct buffer *video_feed_take(struct video_feed *feed)
{
	struct buffer *buffer = feed->buffers[feed->frames[feed->taken++ % VIDEO_SLOTS].buffer];
	if (feed->decoder && !video_feed_peek(feed) && feed->end == NEVER && !feed->resting)
		helper_set_deadline(feed->decoder, FRAME_DEADLINE);
	return buffer;
}

void video_feed_release(struct video_feed *feed, bool late)
{
	struct video_release release = {0, late};
	for (int i = 0; i < VIDEO_BUFFERS; i++)
		if (feed->lent & video_bit(i) && feed->buffers[i]->refs == 1)
			release.buffers |= video_bit(i);
	feed->lent &= ~release.buffers;
	if (feed->decoder && release.buffers)
		helper_send(feed->decoder, VIDEO_RELEASE, &release, sizeof release, NULL, 0);
}
