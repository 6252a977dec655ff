/* Decodes the sound on a thread, as fast as vitrine-sound takes it. */
#pragma once

#include <stdint.h>

struct audio;

/* `origin` is the first picture's time on the file's clock, and it begins `from` that long after.
 * Lasts as long as the process. */
struct audio *audio_start(int file, int socket, int64_t origin, int64_t from);
/* The picture has started over, its second lap at this time. Takes NULL. */
void audio_loop(struct audio *audio, int64_t lap_length);
