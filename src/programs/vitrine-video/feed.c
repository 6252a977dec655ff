#include "programs/vitrine-video/feed.h"

#include <glib.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/problems.h"
#include "programs/vitrine-video/audio.h"
#include "programs/vitrine-video/convert.h"
#include "programs/vitrine-video/fields.h"
#include "programs/vitrine-video/slots.h"
#include "wire/budget.h"
#include "wire/confine.h"

struct feed {
	struct video_request request;
	int file, sound_socket;
	struct source *source;
	GPtrArray *notes;
	unsigned notes_told;
	struct audio *audio;
	struct video_format format;
	struct slots slots;
	uint64_t sent;
	unsigned lap;
	int64_t lap_length; /* of a loop, once it has come round; else 0 */

	bool rewound;       /* the next frame is the file's first */
	bool stamped;       /* that one has a time on the file's clock, */
	int64_t first_time; /* which is this; or 0 */
	int64_t origin;     /* the same, but moved on wherever that clock jumps back */
	int64_t last;       /* the time of a seekable clip's last frame */

	struct picture picture; /* the latest that was read */
	int64_t time, duration; /* its own, within its lap */
	int skipped;
	bool in_hand, offered; /* a seek may end on it; and it has been sent for one */
	int64_t shown;         /* the time of what the player shows, during a run of seeks */
};

static void restart_sound(void *data, int socket, int64_t from)
{
	struct feed *feed = data;
	audio_stop(feed->audio);
	feed->audio = audio_start(feed->file, socket, feed->first_time, from);
	audio_loop(feed->audio, feed->lap_length);
}

static void tell_notes(struct feed *feed)
{
	while (feed->notes_told < feed->notes->len) {
		const char *note = feed->notes->pdata[feed->notes_told++];
		slots_tell(VIDEO_NOTE, note, strlen(note), NULL, 0);
	}
}

static void announce(struct feed *feed)
{
	/* A check or a render has no device, but still wants to know. */
	struct error fault;
	if (feed->source && feed->format.has_sound && feed->sound_socket < 0 &&
	    !feed->request.silent && !audio_try(feed->file, &fault))
		problems_note(feed->notes, fault.text);
	tell_notes(feed);
	slots_tell(VIDEO_FORMAT, &feed->format, sizeof feed->format, NULL, 0);
	if (feed->format.has_sound && feed->sound_socket >= 0)
		restart_sound(feed, feed->sound_socket, feed->request.from);
}

static bool begin(struct feed *feed, struct error *error)
{
	const AVFrame *first = feed->picture.frame;
	feed->format = convert_choose(feed->source, &feed->picture, &feed->request);
	if (!feed->format.hardware && !confine(0, error))
		return false;
	const struct buffer_layout *layout = &feed->format.layout;
	size_t pixels = (size_t)layout->width * layout->height;
	if (!feed->format.zero_copy)
		budget_take(VIDEO_SLOTS *
			    (layout->format == BUFFER_RGBA ? 4 * pixels : pixels * 3 / 2));
	/* A hardware decoder's frames are the driver's, but come out of the same memory. */
	if (feed->format.hardware)
		budget_take((size_t)first->width * first->height * 3 / 2 *
			    feed->source->driver_frames);
	if (feed->request.seekable) {
		struct extent extent = feed->source->measure(feed->source);
		feed->last = MAX(extent.last - feed->first_time, 0);
		feed->format.length = MAX(extent.end - feed->first_time, feed->duration);
	}
	announce(feed);
	return true;
}

/* Ends the program, if the frame in hand needs more than this decoder was started with. */
static void see_to_needs(const struct feed *feed)
{
	const struct picture *picture = &feed->picture;
	bool outgrown =
		feed->sent > 0 && convert_is_outgrown(picture, &feed->format, &feed->request);
	int32_t needs =
		(scan_of(picture->frame) != SCAN_PROGRESSIVE ? VIDEO_NEEDS_DEINTERLACING : 0) |
		(outgrown ? VIDEO_NEEDS_ROOM : 0);
	if (!(needs & ~feed->request.needs))
		return;
	slots_tell(VIDEO_NEEDS, &needs, sizeof needs, NULL, 0);
	_exit(0);
}

static bool send_picture(struct feed *feed, struct video_frame frame, struct error *error)
{
	see_to_needs(feed);
	if (feed->sent == 0 && !begin(feed, error))
		return false;
	tell_notes(feed);
	return slots_send(&feed->slots, &feed->picture, frame, error);
}

/* A frame with no time, or one that runs backwards, follows straight on from the last. */
static void place_in_lap(struct feed *feed)
{
	const struct picture *picture = &feed->picture;
	bool stamped = picture->time != AV_NOPTS_VALUE, first = feed->rewound;
	int64_t expected = first ? 0 : feed->time + feed->duration;
	if (stamped && (first || picture->time - feed->origin <= feed->time))
		feed->origin = picture->time - expected;
	if (first) {
		feed->stamped = stamped;
		feed->first_time = feed->origin;
	}
	int64_t time = stamped ? picture->time - feed->origin : expected;
	feed->skipped = feed->slots.was_late && time > expected
				? (int)((time - expected + feed->duration / 2) / feed->duration)
				: 0;
	if (picture->duration > 0)
		feed->duration = picture->duration;
	else if (feed->time >= 0 && !first && !feed->skipped)
		feed->duration = time - feed->time;
	feed->time = time;
	feed->rewound = false;
}

/* False at the end of the lap. Nothing that is over by `wanted` is of any use. */
static bool read_next(struct feed *feed, int64_t wanted, bool hurry)
{
	struct source *source = feed->source;
	source->wanted = wanted > 0 && !feed->rewound ? feed->origin + wanted : INT64_MIN;
	feed->offered = false;
	if ((feed->in_hand = source->read(source, &feed->picture, hurry)))
		place_in_lap(feed);
	return feed->in_hand;
}

static bool is_over_by(const struct feed *feed, int64_t time)
{
	return feed->time < time && feed->time + feed->duration <= time;
}

static bool rewind_source(struct feed *feed, struct error *error)
{
	feed->rewound = true;
	return feed->source->rewind(feed->source, error);
}

static bool can_jump(const struct feed *feed)
{
	return feed->source->seek && feed->stamped;
}

static bool jump(struct feed *feed, int64_t to, struct error *error)
{
	feed->rewound = false;
	feed->origin = feed->first_time;
	feed->time = -feed->duration;
	return feed->source->seek(feed->source, feed->origin + to) || error_set(error, NO_FRAME);
}

/* Up to its end, or a seek. `start` is the lap's own time. Frames that are over by `from` are only
 * decoded. */
static bool send_lap(struct feed *feed, int64_t start, int64_t from, struct error *error)
{
	while (!feed->slots.sought) {
		bool first = feed->rewound;
		if (!read_next(feed, from, feed->slots.late))
			return !first || source_blame(feed->source, error);
		feed->in_hand = false;
		bool over = is_over_by(feed, from);
		/* Only now is it known where the file's clock begins. */
		if (first && over && can_jump(feed) && !jump(feed, from, error))
			return false;
		if (over)
			continue;
		const struct video_frame frame = {feed->sent == 0 ? from : start + feed->time,
						  feed->skipped, feed->lap, .lap_start = start};
		if (!send_picture(feed, frame, error))
			return false;
		feed->sent++;
	}
	return true;
}

/* What a file says of its length may be wrong, so only trying tells that it is too short. */
static bool send_first_lap(struct feed *feed, struct error *error)
{
	if (!send_lap(feed, 0, feed->request.from, error))
		return false;
	if (feed->sent > 0)
		return true;
	feed->request.from = 0;
	return rewind_source(feed, error) && send_lap(feed, 0, 0, error);
}

static bool lies_ahead(const struct feed *feed, int64_t to)
{
	if (feed->rewound || !(feed->in_hand ? to >= feed->time : is_over_by(feed, to)))
		return false;
	return !can_jump(feed) || (feed->in_hand && !is_over_by(feed, to)) ||
	       feed->source->is_near(feed->source, feed->origin + feed->time, feed->origin + to);
}

static bool offer(struct feed *feed, struct error *error)
{
	if (feed->offered)
		return true;
	feed->offered = true;
	feed->shown = feed->time;
	const struct video_frame frame = {MAX(feed->time, 0), .lap = feed->lap, .sought = true};
	return send_picture(feed, frame, error);
}

/* The first frame on the way is always looked at, so a finger that never rests still sees some. It
 * is shown unless that would be a step away from where the finger is. */
static bool follow_seek(struct feed *feed, struct error *error)
{
	const struct video_seek seek = feed->slots.seek;
	int64_t to = MIN(seek.to, feed->last);
	feed->slots.sought = false;
	if (!lies_ahead(feed, to)) {
		if (!(can_jump(feed) ? jump(feed, to, error) : rewind_source(feed, error)))
			return false;
		feed->in_hand = false;
	}
	for (bool first = true; !feed->in_hand || is_over_by(feed, to); first = false) {
		slots_catch_up(&feed->slots);
		if (feed->slots.sought && !first)
			return true;
		if (!read_next(feed, to, false))
			break;
		if (first && llabs(to - feed->time) < llabs(to - feed->shown) &&
		    !offer(feed, error))
			return false;
	}
	/* Its last packets gave no frames. */
	if (!feed->in_hand && feed->time >= 0 && feed->time < to) {
		feed->last = feed->time;
		return feed->slots.sought = true;
	}
	if (feed->in_hand && !offer(feed, error))
		return false;
	slots_tell(VIDEO_LANDED, &seek, sizeof seek, NULL, 0);
	return true;
}

static bool follow_seeks(struct feed *feed, struct error *error)
{
	feed->shown = feed->slots.seek.shown;
	while (feed->slots.sought || feed->slots.resting) {
		if (!feed->slots.sought)
			slots_hear(&feed->slots);
		else if (!follow_seek(feed, error))
			return false;
	}
	return true;
}

static bool play_pictures(struct feed *feed, struct error *error)
{
	if (!send_first_lap(feed, error))
		return false;
	bool still = feed->sent == 1 && !feed->slots.sought && !feed->audio && !feed->request.from;
	for (int64_t start = 0;;) {
		int64_t length = MAX(feed->time + feed->duration, feed->source->end - feed->origin);
		tell_notes(feed);
		if (feed->slots.sought) {
			start = 0;
			if (!follow_seeks(feed, error))
				return false;
		} else if (feed->request.loop && !still) {
			feed->lap_length = feed->lap_length ?: length;
			audio_loop(feed->audio, feed->lap_length);
			start += feed->lap_length;
			feed->lap++;
			if (!rewind_source(feed, error))
				return false;
		} else {
			slots_tell(VIDEO_END, &(struct video_frame){length},
				   sizeof(struct video_frame), NULL, 0);
			/* The sound may still be playing; the player says when it is over. */
			while (!feed->slots.sought)
				slots_hear(&feed->slots);
		}
		if (!send_lap(feed, start, 0, error))
			return false;
	}
}

/* The player keeps the time by itself. */
static bool play_sound(struct feed *feed, struct error *error)
{
	struct video_request *request = &feed->request;
	if (!confine(0, error) || !audio_describe(feed->file, request->sound_only, &feed->format,
						  &feed->first_time, feed->notes, error))
		return false;
	feed->lap_length = request->loop ? feed->format.length : 0;
	if (request->from >= feed->format.length)
		request->from = 0;
	announce(feed);
	for (;;)
		slots_hear(&feed->slots);
}

bool feed_play(struct source *source, const struct video_request *request, int file,
	       int sound_socket, GPtrArray *notes, struct error *error)
{
	struct feed feed = {
		*request,
		file,
		sound_socket,
		source,
		notes,
		.slots = {&feed.format, .restart_sound = restart_sound, .data = &feed},
		.rewound = true,
		.duration = SECOND / 25,
	};
	return source ? play_pictures(&feed, error) : play_sound(&feed, error);
}
