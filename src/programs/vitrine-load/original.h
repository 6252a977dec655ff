/* A picture file, opened by the loader that its bytes call for. */
#pragma once

#include <vips/vips.h>

#include "base/geometry.h"
#include "programs/vitrine-load/declared.h"
#include "svg/drawing.h"
#include "svg/mend.h"

struct original {
	VipsObject *owner; /* holds every image made from it; see original_slot() */
	int fd;
	VipsSource *source;
	const struct format *format;
	int width, height; /* upright, and in square pixels */
	double stretch;    /* a stored pixel's width over its height */
	int orientation;   /* as in EXIF, 1 to 8 */
	int page, pages;   /* of a PDF or of a TIFF that has several; else 0 */
	int more_pages;    /* that hang below that one */
	struct declared declared;
	bool has_alpha, has_profile, moves;
	const char *lack; /* what it is shown without, or NULL */
	bool is_drawing;  /* sharp at any scale */
	bool needs_files; /* its loader reads fonts or plug-ins */
	/* An SVG is first only read, and has no size until it is completed (linked.h). */
	struct svg *svg;
	struct drawing drawing;
	struct error failure; /* to draw it */
};

/* Reads only the header. Finish it even if this fails. */
bool original_init(struct original *original, int fd, bool named_svg, struct error *error);
/* Turns to another page than the first. */
bool original_turn(struct original *original, int page, int more_pages, struct error *error);
/* The same, with no limit on its pixels. */
bool original_init_any_size(struct original *original, int fd, bool named_svg, struct error *error);
/* For an SVG, in place of its `svg`. */
bool original_take_mended(struct original *original, GBytes *mended, struct error *error);
void original_finish(struct original *original);

/* The pixels as stored, to be read once from the top. They may come at any size from `scale` times
 * the original's upward, where the format makes that cheaper. NULL on failure. */
VipsImage *original_load(struct original *original, double scale);
/* For an SVG: only this part of it, in fractions, at exactly this size. */
VipsImage *original_draw(struct original *original, struct box part, int width, int height);
/* "image/png" or "image/jpeg" if it is one that any decoder shows as we do; else NULL. */
const char *original_plain_type(const struct original *original);
bool original_is_lossy(const struct original *original);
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
