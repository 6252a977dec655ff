/* Decodes the sound on a thread, as fast as vitrine-sound takes it. */
#pragma once

#include "wire/video.h"

struct audio;

/* `origin` is the first picture's time on the file's clock, and it begins `from` that long after.
 * Takes over the socket. */
struct audio *audio_start(int file, int socket, int64_t origin, int64_t from);
/* The picture has started over, its second lap at this time, unless that is 0. Both take NULL. */
void audio_loop(struct audio *audio, int64_t lap_length);
void audio_stop(struct audio *audio);

/* Whether a clip's sound can be decoded. One that is started tells the player itself. */
bool audio_try(int file, struct error *error);
/* For a file that plays as sound alone: its format, and the time of its first sample. Unless
 * `in_any_file`, one that has pictures or no sound fails and leaves `error` as it was. */
bool audio_describe(int file, bool in_any_file, struct video_format *format, int64_t *origin,
		    GPtrArray *notes, struct error *error);
