/* One run of a clip's two helpers: a queue of decoded frames, and sound that follows a clock. */
#pragma once

#include "media/helper.h"
#include "media/media.h"
#include "wire/blob.h"
#include "wire/video.h"

struct video_feed {
	struct media *media;
	struct helper *decoder, *speaker;
	int sound_socket; /* the speaker's end, or -1 */

	struct video_format format; /* once `ring` is mapped */
	struct blob ring;
	struct video_frame frames[VIDEO_SLOTS];
	uint64_t received, taken, released;
	int64_t end; /* the clip's length, once it has no more frames; else NEVER */

	enum { FEED_RUNNING, FEED_BROKEN, FEED_REFUSED } state; /* refused: the file is at fault */
	struct error problem;
	char sound_problem[96];
};

/* Never fails: see `state`. */
struct video_feed *video_feed_start(struct media *media, const char *path,
				    const struct video_request *request, bool sound);
/* Takes NULL. */
void video_feed_destroy(struct video_feed *feed);

/* The oldest frame not yet taken, or NULL. */
const struct video_frame *video_feed_peek(const struct video_feed *feed);
void video_feed_take(struct video_feed *feed);
/* The pixels of the frame last taken, if it has not been released; else NULL. */
const uint8_t *video_feed_pixels(const struct video_feed *feed);
/* Hands back every frame taken. */
void video_feed_release(struct video_feed *feed, bool late);
void video_feed_set_clock(struct video_feed *feed, const struct sound_clock *clock);
