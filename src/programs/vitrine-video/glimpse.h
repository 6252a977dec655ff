/* The still blur that stands around a clip, from a few of its frames. */
#pragma once

#include "programs/vitrine-video/source.h"

/* Writes a pixels_header and its pixels. `first` has just been read from the source. */
bool glimpse_write(struct source *source, struct picture first, const struct video_request *request,
		   int result, struct error *error);
