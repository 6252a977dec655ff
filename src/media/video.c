#include "media/video.h"

#include <glib.h>

#include "base/backoff.h"
#include "base/clock.h"
#include "base/log.h"
#include "media/video-feed.h"
#include "media/video-textures.h"

/* A frame that falls exactly on a refresh would otherwise waver between that and the next. */
#define SLACK (4 * MILLISECOND)
/* Later than the first, the decoder leaves frames out; later than the second, the clock waits. */
#define LATE (60 * MILLISECOND)
#define TOO_LATE (400 * MILLISECOND)
#define FIRST_RETRY (200 * MILLISECOND)

enum { MOST_RETRIES = 3 };

struct video {
	struct media *media;
	char *path;
	struct video_options options;
	struct video_feed *feed; /* NULL between a breakdown and its retry, and after failure */
	bool must_copy;
	int32_t needs; /* video_needs, as its decoders have found them */
	struct video_format format;
	struct buffer *frame, *frame_before; /* the GPU may still be reading that one */
	struct video_textures textures;

	bool running;
	bool placed;        /* `position` is where this feed begins, or later */
	int64_t updated_at; /* on the real clock, which goes on while sound alone sleeps */
	bool scrubbed;      /* to `position`, of which the feed is yet to hear */
	int64_t scrubbed_from;
	int64_t position, lap_start, last_now, lateness;
	int64_t frames_shown, frames_dropped;
	unsigned laps;
	bool told_of_subtitles;
	struct backoff breakdowns;
	int64_t retry_at;
	struct error problem; /* set when it has failed for good */
};

static void start(struct video *video, int64_t from)
{
	const struct video_options *options = &video->options;
	const struct video_request request = {
		.loop = options->loop,
		/* Decoders differ in their last bits, and may be what keeps breaking. */
		.try_hardware =
			!options->offline && !options->sound_only && video->breakdowns.failures < 2,
		.max_side = gfx_caps(video->textures.gfx)->max_texture,
		.drawn_width = options->width,
		.drawn_height = options->height,
		.fit = options->fit,
		.from = from,
		.sound_only = options->sound_only,
		.seekable = options->seekable,
		.zero_copy = options->for_plane && !video->must_copy && !video->needs,
		.needs = video->needs,
		.silent = options->volume <= 0,
	};
	video_feed_destroy(video->feed);
	video->feed = video_feed_start(
		video->media, video->path, &request, options->volume > 0 && !options->offline,
		options->for_plane ? media_scanout(video->media) : (struct buffer_maker){0});
	video->position = from;
	video->lap_start = 0;
	video->running = video->placed = video->scrubbed = false;
}

/* A new decoder takes over at the same place. Only a seek can reach the very end. */
static void start_again(struct video *video)
{
	int64_t place = video_place(video);
	bool by_seeking = video->options.seekable && video->format.length > 0;
	video->retry_at = NEVER;
	start(video, by_seeking ? 0 : place);
	if (!by_seeking)
		return;
	video_scrub(video, place);
	video->scrubbed_from = place; /* that frame is still on the screen */
}

struct video *video_open(struct media *media, struct gfx *gfx, const char *path,
			 const struct video_options *options)
{
	struct video *video = g_new(struct video, 1);
	*video = (struct video){media,
				g_strdup(path),
				*options,
				.textures = {gfx, options->for_plane},
				.breakdowns = {FIRST_RETRY, SECOND},
				.retry_at = NEVER};
	start(video, options->from);
	return video;
}

void video_close(struct video *video)
{
	if (!video)
		return;
	video_feed_destroy(video->feed);
	video_textures_finish(&video->textures);
	buffer_unref(video->frame);
	buffer_unref(video->frame_before);
	g_free(video->path);
	g_free(video);
}

static int64_t present_position(const struct video *video)
{
	bool asleep = video->running && video->format.sound_only && !video->options.offline;
	return video->position + (asleep ? clock_now() - video->updated_at : 0);
}

static void tell_sound(const struct video *video)
{
	/* The frame in hand reaches the glass about one refresh from now. */
	const struct sound_clock clock = {video->running,
					  clock_now() + SECOND / 60 - present_position(video),
					  video->options.volume};
	if (video->feed && video->feed->sound)
		sound_stream_set_clock(video->feed->sound, &clock);
}

void video_set_volume(struct video *video, float volume)
{
	bool unmuted = video->options.volume <= 0 && volume > 0;
	bool changed = video->options.volume != volume;
	video->options.volume = volume;
	if (!video->feed || !changed || video->options.offline)
		return;
	if (unmuted && video->format.has_sound)
		start_again(video);
	else
		tell_sound(video);
}

void video_enlarge(struct video *video, int width, int height)
{
	video->options.width = width;
	video->options.height = height;
	if (video->feed && !video->format.sound_only)
		start_again(video);
}

int64_t video_place(const struct video *video)
{
	int64_t place = MAX(present_position(video) - video->lap_start, 0);
	if (!video->format.sound_only)
		return place;
	return video->options.loop ? place % video->format.length
				   : MIN(place, video->format.length);
}

void video_seek(struct video *video, int64_t place)
{
	video->retry_at = NEVER;
	start(video, place);
}

void video_scrub(struct video *video, int64_t place)
{
	place = CLAMP(place, 0, MAX(video->format.length - video->options.loop, 0));
	if (!video->scrubbed)
		video->scrubbed_from = video_place(video);
	video->scrubbed = true;
	video->position = place;
	video->lap_start = video->lateness = 0;
	if (video->running) {
		video->running = false;
		tell_sound(video);
	}
}

/* One order a frame, however many events there were. */
static void follow_scrubbing(struct video *video, bool playing)
{
	struct video_feed *feed = video->feed;
	if (video->scrubbed && feed->format.sound_only)
		feed->resting = true;
	else if (video->scrubbed)
		video_feed_seek(feed, video->position, video->scrubbed_from);
	video->scrubbed = false;
	if (playing && feed->resting)
		video_feed_go_on(feed, video->position);
}

static bool has_new_needs(const struct video *video)
{
	return video->feed && video->feed->state == FEED_NEEDS &&
	       video->feed->needs & ~video->needs;
}

/* Once the frames that came before have been shown. */
static void meet_needs(struct video *video)
{
	if (!has_new_needs(video) || video_feed_peek(video->feed))
		return;
	video->needs |= video->feed->needs;
	start_again(video);
}

/* The last frame stays on the screen while a new decoder starts. A plain loop, which has no story
 * to follow, begins anew, so that it plays what it can even if one frame is fatal. */
static void recover(struct video *video, int64_t now)
{
	if (!video->feed && now >= video->retry_at) {
		if (video->options.loop && !video->options.seekable)
			video_seek(video, 0);
		else
			start_again(video);
	}
	if (!video->feed || video->feed->state == FEED_RUNNING)
		return;
	if (video->feed->state == FEED_MUST_COPY && !video->must_copy) {
		log_info("%s: %s, so they are copied", video->path, video->feed->problem.text);
		video->must_copy = true;
		start_again(video);
		return;
	}
	if (has_new_needs(video))
		return;
	int64_t pause = backoff_fail(&video->breakdowns, now);
	if (video->feed->state == FEED_REFUSED || video->options.offline ||
	    video->breakdowns.failures > MOST_RETRIES) {
		video->problem = video->feed->problem;
	} else {
		log_problem("%s: %s; starting it again", video->path, video->feed->problem.text);
		video->retry_at = now + pause;
	}
	g_clear_pointer(&video->feed, video_feed_destroy);
}

/* Takes the reference. */
static bool show_frame(struct video *video, struct buffer *frame)
{
	if (!video_textures_expect(&video->textures, frame)) {
		buffer_unref(frame);
		video_feed_stop(video->feed, FEED_MUST_COPY,
				"the GPU cannot read the decoder's frames");
		return false;
	}
	buffer_unref(video->frame_before);
	video->frame_before = video->frame;
	video->frame = frame;
	video->format = video->feed->format;
	video->frames_shown++;
	return true;
}

static bool is_due(const struct video *video, const struct video_frame *frame)
{
	return frame->sought || (!video->scrubbed && frame->time <= video->position + SLACK);
}

static bool take_due_frames(struct video *video)
{
	struct buffer *latest = NULL;
	if (video->feed->taken == 0 && video_feed_peek(video->feed) && !video->scrubbed)
		video->position = video_feed_peek(video->feed)->time;
	for (const struct video_frame *frame;
	     (frame = video_feed_peek(video->feed)) && is_due(video, frame);) {
		video->frames_dropped += frame->skipped + (latest && !frame->sought);
		video->lateness = frame->sought ? 0 : video->position - frame->time;
		video->laps = frame->lap;
		video->lap_start = frame->lap_start;
		buffer_unref(latest);
		latest = video_feed_take(video->feed);
	}
	bool changed = latest && show_frame(video, latest);
	video_feed_release(video->feed, video->lateness > LATE && !video->options.offline);
	return changed;
}

static void set_running(struct video *video, bool running, bool slipped, int64_t now)
{
	bool was_running = video->running;
	video->running = running;
	if (slipped || running != was_running)
		tell_sound(video);
	if (running && video->feed->sound)
		speaker_watch(media_speaker(video->media));
	/* A loop that goes on for long does not break because of its file. */
	if (running && video->options.loop)
		backoff_recover(&video->breakdowns, now);
}

/* It sleeps while it plays, so the time up to a pause counts too. */
static void advance_sound(struct video *video, int64_t now, bool playing,
			  struct video_status *status)
{
	video->format = video->feed->format;
	int64_t length = video->format.length;
	if (!video->placed && !video->scrubbed && video->position >= length)
		video->position = 0;
	video->placed = true;
	follow_scrubbing(video, playing);
	if (video->running)
		video->position += now - video->last_now;
	video->last_now = now;
	video->updated_at = clock_now();
	if (video->options.loop) {
		video->laps = (unsigned)(video->position / length);
		video->lap_start = video->position / length * length;
	} else if (video->position >= length) {
		video->position = length;
		status->state = VIDEO_FINISHED;
	}
	set_running(video, playing && status->state != VIDEO_FINISHED, false, now);
	if (video->running && !video->options.loop)
		status->wake = now + length - video->position;
}

static void advance(struct video *video, int64_t now, bool playing, struct video_status *status)
{
	if (video->running && playing)
		video->position += now - video->last_now;
	video->last_now = now;
	status->changed = take_due_frames(video);
	if (video->feed->received > 0)
		follow_scrubbing(video, playing);

	const struct video_feed *feed = video->feed;
	const struct video_frame *next = video_feed_peek(feed);
	bool starved = !next && feed->end == NEVER;
	bool slipped =
		status->changed && starved && video->lateness > TOO_LATE && !video->options.offline;
	if (slipped)
		video->position -= video->lateness;
	bool over = !next && video->position + SLACK >= feed->end;
	set_running(video, playing && feed->taken > 0 && !over && !feed->seeking, slipped, now);

	if (over)
		status->state = VIDEO_FINISHED;
	status->waiting = feed->seeking || (starved && (playing || feed->taken == 0));
	if (video->running && !starved)
		status->wake = now + (next ? next->time : feed->end) - SLACK - video->position;
}

struct video_status video_update(struct video *video, int64_t now, bool playing)
{
	if (video->problem.text[0])
		g_clear_pointer(&video->feed, video_feed_destroy);
	recover(video, now);
	struct video_status status = {VIDEO_READY, .wake = video->retry_at};
	if (video->feed && video->feed->has_format && video->feed->format.sound_only)
		advance_sound(video, now, playing, &status);
	else if (video->feed)
		advance(video, now, playing, &status);
	meet_needs(video);
	status.width = video->format.upright_width;
	status.height = video->format.upright_height;
	status.laps = video->laps;
	status.length = video->format.length;
	status.sound_only = video->format.sound_only;
	status.has_cover = video->format.has_cover;
	status.title = video->format.title;
	status.artist = video->format.artist;
	status.running = video->running;
	status.has_subtitles = video->format.has_subtitles;
	status.opaque = video->format.opaque;
	status.for_plane = video->format.layout.format == BUFFER_RGBA ? NULL : video->frame;
	status.turn = video->format.turn;
	if (video->problem.text[0]) {
		status.state = VIDEO_FAILED;
		status.problem = video->problem.text;
	} else if (video->frames_shown == 0 && !status.sound_only) {
		status.state = VIDEO_LOADING;
		status.waiting = true;
	}
	return status;
}

bool video_take_note(struct video *video, const char *name, struct error *note)
{
	g_autofree char *lack = NULL;
	if (video->feed && video->feed->has_format && video->feed->notes->len > 0) {
		lack = g_ptr_array_steal_index(video->feed->notes, 0);
	} else if (video->format.has_subtitles && !video->options.subtitled &&
		   !video->told_of_subtitles) {
		lack = g_strdup(VIDEO_UNSUBTITLED);
		video->told_of_subtitles = true;
	}
	if (lack)
		error_set(note, "\"%s\" %s without %s", name,
			  video->format.sound_only ? "plays" : "is shown", lack);
	return lack != NULL;
}

const char *const *video_shaders(const struct video *video)
{
	return video->textures.shaders;
}

void video_use(struct video *video, float opacity)
{
	if (!video_textures_use(&video->textures, &video->format, video->frame, opacity,
				&video->problem))
		media_wake(video->media);
}

struct vertex video_vertex(const struct video *video, struct point at, struct point fraction)
{
	return video_textures_vertex(&video->format, at, fraction);
}

void video_draw(struct video *video, struct box place)
{
	if (!video->frame)
		return;
	struct vertex vertices[6];
	for (int i = 0; i < 6; i++)
		vertices[i] = video_vertex(video, box_vertex(place, i), box_vertex(BOX_UNIT, i));
	video_use(video, 1);
	gfx_triangles(video->textures.gfx, vertices, 6);
}

static json_t *describe_sound(const struct video *video)
{
	if (!video->format.has_sound)
		return json_string("none");
	if (!video->feed || !video->feed->sound || video->options.volume <= 0)
		return json_string("off");
	const char *problem = speaker_problem(media_speaker(video->media));
	return problem ? json_sprintf("unavailable: %s", problem) : json_string("on");
}

json_t *video_describe(const struct video *video)
{
	const struct video_format *format = &video->format;
	return json_pack("{ss ss sb sb si si si sf sI sI so sb sb sb sb s{ss ss ss}}", "path",
			 video->frame && video->frame->scanned ? "plane" : "gl", "decoder",
			 format->decoder, "hardware", format->hardware, "zero_copy",
			 format->zero_copy, "width", format->upright_width, "height",
			 format->upright_height, "kilobits", format->kilobits, "position",
			 clock_seconds(present_position(video)), "frames_shown",
			 (json_int_t)video->frames_shown, "frames_dropped",
			 (json_int_t)video->frames_dropped, "sound", describe_sound(video),
			 "seeking", video->scrubbed || (video->feed && video->feed->seeking),
			 "deinterlaced", format->deinterlaced, "graded", format->graded,
			 "transparent", !format->opaque && !format->sound_only, "colour",
			 "primaries", format->colour.primaries, "transfer", format->colour.transfer,
			 "matrix", format->colour.matrix);
}
