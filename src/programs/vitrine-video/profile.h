/* An ICC profile, as animations and some clips carry one. */
#pragma once

#include <libavutil/frame.h>
#include <stdbool.h>

struct profile;

/* NULL if there is none, or if it would change nothing. */
struct profile *profile_create(const AVBufferRef *icc);
/* Takes NULL. */
void profile_destroy(struct profile *profile);
/* Turns a frame of straight RGBA into sRGB. */
void profile_apply(const struct profile *profile, AVFrame *rgba);
