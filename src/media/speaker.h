/* The one owner of the sound device: a vitrine-sound that mixes any number of streams. It runs
 * while the screen is lit and there is a stream to be heard, or a hold. While all is well it sends
 * nothing and sets no timer. */
#pragma once

#include <systemd/sd-event.h>

#include "wire/sound.h"

struct speaker;
struct sound_stream;

struct speaker_listener {
	/* A stream has begun to be heard, or one that had has been turned down to nothing. */
	void (*heard)(void *data, bool audible);
	void *data;
};

struct speaker *speaker_create(sd_event *loop, struct speaker_listener listener);
/* After every stream has been closed. Takes NULL. */
void speaker_destroy(struct speaker *speaker);
/* As for sound_choose(). Unless `lit`, the device is let go. */
void speaker_set_route(struct speaker *speaker, const char *wanted, const char *connector,
		       bool lit);
/* Keeps the device playing silence between streams: a TV mutes the first second of a new signal. */
void speaker_hold(struct speaker *speaker, bool hold);
/* Replaces a vitrine-sound that has hung. For whoever is awake anyway while a stream plays. */
void speaker_watch(struct speaker *speaker);

/* Why nothing can be heard, or NULL. */
const char *speaker_problem(const struct speaker *speaker);
/* "closed", "silent" or "playing" */
const char *speaker_state(const struct speaker *speaker);

/* Takes over a socket on which SOUND_CHUNKs come. The stream is paused until it is given a clock,
 * but the device opens at once. */
struct sound_stream *sound_stream_open(struct speaker *speaker, int samples);
/* Takes NULL. */
void sound_stream_close(struct sound_stream *stream);
void sound_stream_set_clock(struct sound_stream *stream, const struct sound_clock *clock);
