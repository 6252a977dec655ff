/* The model of decoding a clip in software. */
#pragma once

#include "gfx/cost.h"

struct clip_facts {
	char decoder[32];
	int width, height;
	double fps, bit_rate; /* 0 if unknown */
	bool deinterlaced;    /* `fps` then counts its fields */
	bool graded, transparent, rgb;
	char colour[128]; /* as the options of FFmpeg's setparams */
};

/* From the `video` of a player's status, which may be NULL. */
struct clip_facts clip_facts_of(const json_t *video);
/* Frames a second. */
double decoding_rate(const struct clip_facts *clip, const struct board *board);
/* Says that it is too slow for the board, with the command that mends it. Free with g_free(). */
char *decoding_advise(const struct clip_facts *clip, const struct board *board, const char *file);
