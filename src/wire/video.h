/* Between the player and vitrine-video. Times are nanoseconds from the clip's first
 * frame, and go on rising as it loops. */
#pragma once

#include "base/buffer.h"
#include "wire/wire.h"

enum {
	VIDEO_SLOTS = 6,    /* the most frames that the player has at once */
	VIDEO_BUFFERS = 64, /* the most that a hardware decoder may take turns with */
};

/* WIRE_REQUEST gives the decoder a video_request with the file and, if sound is wanted, a socket
 * for its SOUND_CHUNKs. */
enum {
	VIDEO_FORMAT = WIRE_OWN, /* from the decoder, once: video_format */
	VIDEO_FRAME,             /* from the decoder: video_frame */
	VIDEO_END,               /* from the decoder: video_frame, the time at which it is over */
	VIDEO_RELEASE,           /* to the decoder: video_release */
	VIDEO_BUFFER,    /* from whoever owns the buffers, once for each: video_buffer and its
			    descriptors */
	VIDEO_MUST_COPY, /* from the decoder, as it ends: its buffers cannot be shared after all */
	/* To the decoder of a `seekable` clip: video_seek. It sends the frame at that time, perhaps
	 * after one that is quicker to reach, and then rests. A newer order overtakes it. */
	VIDEO_SEEK,
	VIDEO_LANDED, /* from the decoder: that video_seek, once its frame has been sent */
	/* To the decoder, after a seek: the int64_t place, perhaps with a new socket for the sound.
	 * Times start again as in the first lap. Sound alone needs no seek before it. */
	VIDEO_GO_ON,
	VIDEO_NOTE,  /* from the decoder: words that end "It is shown without" */
	VIDEO_NEEDS, /* from the decoder, as it ends: the int32_t video_needs of its next frame */
};

/* What few clips need, so that a decoder is started again for it when one turns out to. */
enum video_needs {
	VIDEO_NEEDS_DEINTERLACING = 1 << 0,
	VIDEO_NEEDS_ROOM = 1 << 1, /* its frames grow, so buffers are as large as it is drawn */
};

#define VIDEO_UNSUBTITLED "its subtitles: only a scene of type video shows them"

/* All but the first are jobs. Pictures are answered as vitrine-load does. */
enum video_task {
	VIDEO_PLAY,
	VIDEO_MEASURE, /* the upright size */
	VIDEO_BLUR,    /* a dim blur of the whole clip, to fill the drawn size */
	VIDEO_COVER,   /* a sound file's cover, fitted to the drawn size, on a clear ground */
	VIDEO_COVER_ON_BLUR,
	VIDEO_SUBTITLES, /* wire/cues.h, of a file of subtitles */
	VIDEO_TRACKS,    /* the same, of all that a clip holds */
};

/* No padding: for a job, these bytes are part of the cache's key. */
struct video_request {
	int32_t task;
	int32_t loop, try_hardware;
	int32_t max_side;                       /* of a texture */
	int32_t zero_copy;                      /* a hardware decoder's own buffers are welcome */
	int32_t drawn_width, drawn_height, fit; /* the frame that it is fitted to, or 0 */
	int64_t from;       /* the first frame has this time; or 0, if the clip is not that long */
	int32_t sound_only; /* any picture in the file is ignored */
	int32_t seekable;   /* its length is measured */
	int32_t needs;      /* video_needs */
	int32_t silent;     /* nobody would hear its sound, so faults of that are no news */
	int64_t until;      /* VIDEO_TRACKS may stop at this place, unless it is 0 */
};

struct video_format {
	/* Size and colour. Frames are copied as NV12 or RGBA; with `zero_copy`, buffers have their
	 * own formats. */
	struct buffer_layout layout;
	int upright_width, upright_height;
	/* About the centre: stored x = turn[0] x + turn[1] y, stored y = turn[2] x + turn[3] y. */
	int turn[4];
	int kilobits; /* a second, on average; 0 if unknown */
	uint8_t opaque, chroma_centred, hardware, zero_copy, has_sound;
	uint8_t sound_only; /* there is no layout, and neither frames nor an end will follow */
	uint8_t has_cover, has_subtitles;
	uint8_t deinterlaced, graded; /* its fields are made frames; its colours are converted */
	char decoder[32];
	int64_t length;               /* of a lap, if it is `sound_only` or `seekable` */
	char title[256], artist[128]; /* of sound alone; perhaps empty */
	struct {
		char primaries[24], transfer[24], matrix[24];
	} colour; /* as the file is taken to be, in FFmpeg's words */
};

struct video_buffer {
	struct buffer_layout layout;
	uint32_t index;
};

struct video_frame {
	int64_t time;
	int skipped; /* frames before this one that were left out to catch up */
	unsigned lap, buffer;
	uint32_t sought; /* it answers a seek, and is shown at once */
	int64_t lap_start;
};

struct video_seek {
	int64_t to, shown; /* `shown` is where the player was, before this run of seeks */
	uint64_t serial;
};

struct video_release {
	uint64_t buffers; /* a bit for each that is done with */
	bool late;
};

static inline uint64_t video_bit(unsigned buffer)
{
	return UINT64_C(1) << buffer;
}

static inline int video_count(uint64_t buffers)
{
	return __builtin_popcountll(buffers);
}
