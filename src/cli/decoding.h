/* The model of decoding a clip in software. */
#pragma once

#include "gfx/cost.h"

struct clip_facts {
	char decoder[32];
	int width, height;
	double fps, bit_rate; /* 0 if unknown */
};

/* From the `video` of a player's status, which may be NULL. */
struct clip_facts clip_facts_of(const json_t *video);
/* Frames a second. */
double decoding_rate(const struct clip_facts *clip, const struct board *board);
bool decoding_has_hardware(const struct clip_facts *clip, const struct board *board);
/* The best H.264 of it that the board is modelled to keep up with. */
struct clip_facts decoding_fit(const struct clip_facts *clip, const struct board *board);
