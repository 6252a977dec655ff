/* One run of a clip's decoder: a queue of decoded frames, and a stream of sound. */
#pragma once

#include "media/helper.h"
#include "media/media.h"
#include "media/speaker.h"
#include "wire/video.h"

enum feed_state {
	FEED_RUNNING,
	FEED_BROKEN,
	FEED_REFUSED,   /* the file is at fault */
	FEED_MUST_COPY, /* it would play without video_request.zero_copy */
	FEED_NEEDS,     /* it would play on if it were asked for `needs` */
};

struct video_feed {
	struct media *media;
	struct helper *decoder;
	int sound_socket; /* until it is known whether the clip has sound; or -1 */
	struct sound_stream *sound;

	bool has_format;
	struct video_format format;
	struct buffer_maker maker;
	struct worker *allocator;
	struct buffer_layout allocated_layout;
	int allocated[VIDEO_SLOTS];
	struct buffer *buffers[VIDEO_BUFFERS];
	uint64_t lent; /* a bit for each buffer that the decoder may not touch */

	struct video_frame frames[VIDEO_SLOTS];
	uint64_t received, taken;
	int64_t end;            /* the clip's length, once it has no more frames; else NEVER */
	struct video_seek seek; /* the newest */
	bool seeking, resting;  /* it has not landed yet; it has not been told to go on */

	enum feed_state state;
	struct error problem;
	int32_t needs;
	GPtrArray *notes; /* problems: what the decoder leaves out, until somebody takes them */
};

/* Never fails: see `state`. The maker gives the memory that frames are copied into. */
struct video_feed *video_feed_start(struct media *media, const char *path,
				    const struct video_request *request, bool sound,
				    struct buffer_maker maker);
/* Takes NULL. */
void video_feed_destroy(struct video_feed *feed);
void video_feed_stop(struct video_feed *feed, enum feed_state state, const char *cause);

/* For a seekable clip with pictures, once it has a format. Drops the frames that are queued. */
void video_feed_seek(struct video_feed *feed, int64_t to, int64_t shown);
/* After that, or to move sound alone. Its sound is then a new stream. */
void video_feed_go_on(struct video_feed *feed, int64_t place);

/* The oldest frame not yet taken, or NULL. */
const struct video_frame *video_feed_peek(const struct video_feed *feed);
/* A reference. Its pixels stay for as long as anyone holds one, even if the feed does not. */
struct buffer *video_feed_take(struct video_feed *feed);
/* Hands back every frame that was taken and that nobody holds. */
void video_feed_release(struct video_feed *feed, bool late);
