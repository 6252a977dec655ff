/* Decodes one clip, for as long as the player hands its frames back. */
#include <glib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "programs/vitrine-video/audio.h"
#include "programs/vitrine-video/container.h"
#include "programs/vitrine-video/convert.h"
#include "programs/vitrine-video/glimpse.h"
#include "programs/vitrine-video/slots.h"
#include "wire/blob.h"
#include "wire/budget.h"
#include "wire/confine.h"
#include "wire/pixels.h"
#include "wire/serve.h"

#define NO_FRAME "no frame of it can be decoded; the file is damaged or cut short"

struct feed {
	struct video_request request;
	int file, sound_socket;
	struct source *source;
	struct audio *audio;
	struct video_format format;
	struct slots slots;
	uint64_t sent;
	unsigned lap;

	int64_t origin;         /* the file's time at the start of this lap */
	int64_t time, duration; /* of the last frame, within its lap */
};

static bool begin(struct feed *feed, const struct picture *first, struct error *error)
{
	feed->format = convert_choose(feed->source, first->frame, &feed->request);
	if (!feed->format.hardware && !confine(0, error))
		return false;
	const struct buffer_layout *layout = &feed->format.layout;
	size_t pixels = (size_t)layout->width * layout->height;
	if (!feed->format.zero_copy)
		budget_take(VIDEO_SLOTS *
			    (layout->format == BUFFER_RGBA ? 4 * pixels : pixels * 3 / 2));
	/* A hardware decoder's frames are the driver's, but come out of the same memory. */
	if (feed->format.hardware)
		budget_take((size_t)first->frame->width * first->frame->height * 3 / 2 *
			    feed->source->driver_frames);
	feed->slots.format = &feed->format;
	slots_tell(VIDEO_FORMAT, &feed->format, sizeof feed->format, NULL, 0);
	if (feed->format.has_sound && feed->sound_socket >= 0)
		feed->audio = audio_start(feed->file, feed->sound_socket, feed->origin,
					  feed->request.from);
	return true;
}

/* A frame with no time, or one that runs backwards, follows straight on from the last. */
static struct video_frame place_in_lap(struct feed *feed, const struct picture *picture, bool first)
{
	bool stamped = picture->time != AV_NOPTS_VALUE;
	int64_t expected = first ? 0 : feed->time + feed->duration;
	if (stamped && (first || picture->time - feed->origin <= feed->time))
		feed->origin = picture->time - expected;
	struct video_frame frame = {stamped ? picture->time - feed->origin : expected};
	if (feed->slots.was_late && frame.time > expected)
		frame.skipped =
			(int)((frame.time - expected + feed->duration / 2) / feed->duration);
	if (picture->duration > 0)
		feed->duration = picture->duration;
	else if (!first && !frame.skipped)
		feed->duration = frame.time - feed->time;
	feed->time = frame.time;
	return frame;
}

/* `start` is the lap's own time. Frames that are over by `from` are only decoded. */
static bool send_lap(struct feed *feed, int64_t start, int64_t from, struct error *error)
{
	struct source *source = feed->source;
	uint64_t sent_before = feed->sent;
	struct picture picture;
	for (bool first = true; source->read(source, &picture, feed->slots.late); first = false) {
		struct video_frame frame = place_in_lap(feed, &picture, first);
		bool over = frame.time < from && frame.time + picture.duration <= from;
		/* Only now is it known where the file's clock begins. */
		if (first && over && source->seek && picture.time != AV_NOPTS_VALUE) {
			if (!source->seek(source, feed->origin + from))
				return error_set(error, NO_FRAME);
			feed->time = -feed->duration;
		}
		if (over)
			continue;
		frame.time = feed->sent == 0 ? from : start + frame.time;
		frame.lap = feed->lap;
		frame.lap_start = start;
		if (feed->sent == 0 && !begin(feed, &picture, error))
			return false;
		if (!slots_send(&feed->slots, picture.frame, frame, error))
			return false;
		feed->sent++;
	}
	feed->lap += feed->sent > sent_before;
	return feed->sent > sent_before || from > 0 || error_set(error, NO_FRAME);
}

/* What a file says of its length may be wrong, so only trying tells that it is too short. */
static bool send_first_lap(struct feed *feed, struct error *error)
{
	if (!send_lap(feed, 0, feed->request.from, error))
		return false;
	if (feed->sent > 0)
		return true;
	feed->request.from = 0;
	return feed->source->rewind(feed->source, error) && send_lap(feed, 0, 0, error);
}

static bool admit(struct feed *feed, struct error *error)
{
	feed->request.try_hardware &= access("/sys/class/video4linux", F_OK) == 0;
	return confine(feed->request.try_hardware ? CONFINE_ALLOW_DEVICES : 0, error) &&
	       (!container_is_cut_short(feed->file) || error_set(error, CUT_SHORT));
}

static struct source *open_source(const struct feed *feed, struct error *error)
{
	char magic[4];
	bool webp = pread(feed->file, magic, sizeof magic, 8) == 4 && !memcmp(magic, "WEBP", 4);
	const struct clip_request request = {feed->request.loop, feed->request.try_hardware,
					     feed->request.zero_copy};
	return webp ? webp_open(feed->file, error) : clip_open(feed->file, request, error);
}

/* The player keeps the time by itself. */
static bool play_sound(struct feed *feed, struct error *error)
{
	const struct video_request *request = &feed->request;
	if (!confine(0, error) ||
	    !audio_describe(feed->file, request->sound_only, &feed->format, &feed->origin, error))
		return false;
	slots_tell(VIDEO_FORMAT, &feed->format, sizeof feed->format, NULL, 0);
	if (feed->sound_socket >= 0)
		feed->audio = audio_start(feed->file, feed->sound_socket, feed->origin,
					  request->from < feed->format.length ? request->from : 0);
	if (request->loop)
		audio_loop(feed->audio, feed->format.length);
	return true;
}

static bool play(struct feed *feed, struct error *error)
{
	feed->source = feed->request.sound_only ? NULL : open_source(feed, error);
	if (!feed->source)
		return play_sound(feed, error);
	if (!send_first_lap(feed, error))
		return false;
	int64_t length = MAX(feed->time + feed->duration, feed->source->end - feed->origin);
	if (!feed->request.loop || (feed->sent == 1 && !feed->audio && !feed->request.from)) {
		slots_tell(VIDEO_END, &(struct video_frame){length}, sizeof(struct video_frame),
			   NULL, 0);
		return true;
	}
	audio_loop(feed->audio, length);
	for (int64_t start = length;; start += length)
		if (!feed->source->rewind(feed->source, error) || !send_lap(feed, start, 0, error))
			return false;
}

static bool do_job(struct feed *feed, int result, struct error *error)
{
	struct source *source = open_source(feed, error);
	if (!source)
		return false;
	struct picture first;
	bool done = source->read(source, &first, false) || error_set(error, NO_FRAME);
	if (done && feed->request.task == VIDEO_BLUR) {
		done = glimpse_write(source, first, &feed->request, result, error);
	} else if (done) {
		struct video_format format = convert_choose(source, first.frame, &feed->request);
		struct pixels_header header = {.original_width = format.upright_width,
					       .original_height = format.upright_height,
					       .transparent = !format.opaque};
		done = blob_write(result, &header, sizeof header) || error_set(error, "%m");
	}
	source->close(source);
	return done;
}

static bool answer(const struct wire_message *message, int result, struct error *error)
{
	struct feed feed = {
		.file = message->fds[0],
		.sound_socket = message->fd_count > 1 ? message->fds[1] : -1,
		.duration = SECOND / 25,
	};
	memcpy(&feed.request, message->bytes, sizeof feed.request);
	if (!admit(&feed, error))
		return false;
	if (feed.request.task != VIDEO_PLAY)
		return do_job(&feed, result, error);
	if (!play(&feed, error))
		return false;
	/* The sound may still be playing; the player says when it is over. */
	for (;;)
		slots_hear(&feed.slots);
}

int main(int argc, char **argv)
{
	serve_begin(argc, argv);
	av_log_set_level(AV_LOG_QUIET);
	serve_jobs(answer);
}
