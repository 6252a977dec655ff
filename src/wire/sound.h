/* Between the player, vitrine-sound, and the decoders that each send it a stream of samples. */
#pragma once

#include "wire/wire.h"

enum { SOUND_RATE = 48000, SOUND_CHUNK_FRAMES = 480 };

enum {
	SOUND_ROUTE = WIRE_OWN, /* to vitrine-sound, first and at each change: sound_route */
	SOUND_OPEN,             /* to it: sound_order, with the socket that the chunks come on */
	SOUND_CLOCK,            /* to it: sound_order */
	SOUND_CLOSE,            /* to it: sound_order */
	SOUND_STATE,            /* from it, at each change: why it cannot play, or nothing */
	SOUND_CHUNK,            /* from a decoder: sound_chunk, perhaps short */
};

/* As for sound_choose(). */
struct sound_route {
	char wanted[64], connector[32];
};

struct sound_clock {
	bool playing;
	int64_t origin; /* the stream's time 0 on CLOCK_MONOTONIC */
	float volume;
};

struct sound_order {
	uint32_t stream;
	struct sound_clock clock;
};

struct sound_chunk {
	int64_t time; /* in nanoseconds, which go on rising as a stream loops */
	int16_t samples[SOUND_CHUNK_FRAMES][2];
};
