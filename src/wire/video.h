/* Between the player, vitrine-video and vitrine-sound. Times are nanoseconds from the clip's first
 * frame, and go on rising as it loops. */
#pragma once

#include "wire/wire.h"

enum {
	VIDEO_SLOTS = 5, /* frame n lies in slot n % VIDEO_SLOTS of the ring */
	SOUND_RATE = 48000,
	SOUND_CHUNK_FRAMES = 480,
};

/* WIRE_REQUEST gives the decoder a video_request with the file and, if sound is wanted, a socket
 * for it; it gives vitrine-sound that socket's other end. */
enum {
	VIDEO_FORMAT = WIRE_OWN, /* from the decoder, once: video_format and the ring */
	VIDEO_FRAME,             /* from the decoder: video_frame */
	VIDEO_END,               /* from the decoder: video_frame, the time at which it is over */
	VIDEO_RELEASE,           /* to the decoder: video_release */
	SOUND_CHUNK,             /* from the decoder to vitrine-sound: sound_chunk, perhaps short */
	SOUND_CLOCK,             /* to vitrine-sound: sound_clock */
	SOUND_STATE,             /* from vitrine-sound: why it cannot play, or nothing */
};

struct video_request {
	int32_t measure; /* as a job: the answer is a pixels_header that gives the upright size */
	int32_t loop, try_hardware;
	int max_side;   /* of a texture */
	int drawn_side; /* or 0 */
};

/* A frame is three planes of 4:2:0, or premultiplied RGBA; rows have no padding. */
struct video_format {
	int width, height;
	int upright_width, upright_height;
	/* About the centre: stored x = turn[0] x + turn[1] y, stored y = turn[2] x + turn[3] y. */
	int turn[4];
	float red_weight, blue_weight; /* in luma */
	int kilobits;                  /* a second, on average; 0 if unknown */
	uint8_t rgba, opaque, full_range, chroma_centred, hardware, has_sound;
	char decoder[32];
};

struct video_frame {
	int64_t time;
	int skipped; /* frames before this one that were left out to catch up */
	unsigned lap;
};

struct video_release {
	uint64_t frames; /* so many, from the first, are done with */
	bool late;
};

struct sound_chunk {
	int64_t time;
	int16_t samples[SOUND_CHUNK_FRAMES][2];
};

struct sound_clock {
	bool playing;
	int64_t origin; /* the clip's time 0 on CLOCK_MONOTONIC */
	float volume;
};

static inline int video_chroma_side(int side)
{
	return (side + 1) / 2;
}

static inline size_t video_frame_bytes(const struct video_format *format)
{
	size_t pixels = (size_t)format->width * format->height;
	size_t chroma =
		(size_t)video_chroma_side(format->width) * video_chroma_side(format->height);
	return format->rgba ? 4 * pixels : pixels + 2 * chroma;
}
