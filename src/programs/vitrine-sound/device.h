/* An ALSA device that is kept a little way ahead, and never blocks. While it is closed it takes
 * samples at the same pace, so that streams keep their place. */
#pragma once

#include <alsa/asoundlib.h>

#include "wire/sound.h"

/* Zero it to begin. */
struct device {
	snd_pcm_t *pcm;
	int64_t length; /* of its buffer */
	int64_t ahead;  /* how much is kept in it */
	int64_t due;    /* when the next sample that is written will be heard */
	int64_t written_at;
};

/* These give 0 or ALSA's error; after an error it is closed. */
int device_open(struct device *device, const char *name);
/* Sets `due`, and how many chunks to write now. */
int device_poll(struct device *device, int *chunks);
int device_write(struct device *device, const struct sound_chunk *chunk);
void device_close(struct device *device);
