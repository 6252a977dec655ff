/* Which card sound goes to. Nothing is remembered and nothing is opened for playing, so the player,
 * vitrine-sound and a command with no player all come to the same answer. */
#pragma once

#include "base/error.h"
#include "sound/outlets.h"
#include "sound/sink.h"

struct sound_choice {
	char card[32];   /* "vc4hdmi0"; "default" if that is left to ALSA; empty if there is none */
	char device[64]; /* for snd_pcm_open(); empty if there is a problem */
	const char *reason;   /* "the screen's own"; NULL without a card */
	struct error problem; /* what was asked for is not there; otherwise empty */
};

/* `wanted` is sound.output. `connector` is output.name, or NULL for the first with a screen. */
struct sound_choice sound_choose(const char *wanted, const char *connector);
struct sound_choice sound_choose_for(const char *wanted, const struct sink *sink);
/* The same among these, whatever ALSA's own settings say. */
struct sound_choice sound_choose_among(const struct outlets *outlets, const char *wanted,
				       const struct sink *sink);
