/* When a photo or a clip was taken, from a few bytes of its file. A decoder takes a millisecond or
 * more to say so, which is too long for each of thousands. Decodes nothing. */
#pragma once

#include <glib.h>
#include <stdint.h>

struct recording {
	int64_t taken; /* milliseconds since 1970, or 0 if it does not say */
	double length; /* in seconds, of an MP4 or QuickTime clip; else 0 */
};

/* JPEG, TIFF, PNG, WebP, HEIF, AVIF, JPEG XL, MP4, QuickTime and Matroska. A camera that gives no
 * time zone is taken to be in `zone`. Blocks. */
struct recording recording_read(int fd, GTimeZone *zone);
