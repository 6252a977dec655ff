/* Adds up streams of samples, each kept in step with a clock of its own. */
#pragma once

#include "wire/sound.h"

struct mixer;

struct mixer *mixer_create(void);
void mixer_destroy(struct mixer *mixer);
/* Takes over the socket. */
void mixer_add(struct mixer *mixer, const struct sound_order *order, int samples);
void mixer_set_clock(struct mixer *mixer, const struct sound_order *order);
void mixer_remove(struct mixer *mixer, uint32_t stream);
/* Fills the chunk with what should be heard from its time on, which is on CLOCK_MONOTONIC. Never
 * waits: a stream that has sent nothing is silent. */
void mixer_fill(struct mixer *mixer, struct sound_chunk *chunk);
