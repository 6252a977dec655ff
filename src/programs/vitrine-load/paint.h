/* A picture fitted to its frame, with all that was asked to be around or under it. */
#pragma once

#include "programs/vitrine-load/original.h"
#include "wire/pixels.h"

/* Fills in the header, and writes what follows it up to the notes. It may add to `lacks`. */
bool paint_pixels(const struct pixels_request *request, struct original *original,
		  struct pixels_header *header, GPtrArray *lacks, int result, struct error *error);
/* A crop, as a JPEG or a PNG. */
bool paint_file(const struct pixels_request *request, struct original *original, int result,
		struct error *error);
