/* A picture file, opened by the loader that its bytes call for. */
#pragma once

#include <vips/vips.h>

#include "base/error.h"

struct original {
	VipsObject *owner; /* holds every image made from it; see original_slot() */
	VipsSource *source;
	const struct format *format;
	int width, height; /* upright */
	int orientation;   /* as in EXIF, 1 to 8 */
	int page, pages;   /* of a PDF; else 0 */
	int more_pages;    /* that hang below that one */
	bool has_alpha;
	bool is_drawing;  /* sharp at any scale */
	bool needs_files; /* its loader reads fonts or plug-ins */
};

/* Reads only the header. Finish it even if this fails. */
bool original_init(struct original *original, int fd, bool named_svg, struct error *error);
/* Turns to another page of a PDF than the first. */
bool original_turn(struct original *original, int page, int more_pages, struct error *error);
/* The same, with no limit on its pixels. */
bool original_init_any_size(struct original *original, int fd, bool named_svg, struct error *error);
void original_finish(struct original *original);

/* The pixels as stored, to be read once from the top. They may come at any size from `scale` times
 * the original's upward, where the format makes that cheaper. NULL on failure. */
VipsImage *original_load(struct original *original, double scale);
/* Somewhere for a libvips operation to put its output, freed with the original. */
VipsImage **original_slot(struct original *original);

/* Replaces `image` by what the operation makes of it; after a failure it stays NULL. */
#define APPLY(operation, ...) \
	do { \
		VipsImage **out = original_slot(original); \
		image = image && !operation(image, out, ##__VA_ARGS__, NULL) ? *out : NULL; \
	} while (0)

/* Puts libvips's last complaint into a technician's words. Returns false. */
bool original_blame(const struct original *original, struct error *error);
