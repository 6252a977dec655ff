/* What a picture says of its colours in ways that libvips passes over. */
#pragma once

#include <stdbool.h>
#include <vips/vips.h>

enum curve { CURVE_UNSAID, CURVE_SRGB, CURVE_POWER, CURVE_PQ, CURVE_HLG };

/* Zeroed, it says nothing, and any ICC profile decides. */
struct declared {
	enum curve curve;
	float power;         /* from a value to light */
	bool narrow;         /* its values run from 16 to 235 of 255 */
	bool premultiplied;  /* by its alpha */
	bool is_ycbcr;       /* though libvips calls it RGB */
	float nits;          /* of its brightest light, or 0 */
	bool has_primaries;  /* else they are sRGB's */
	float to_srgb[3][3]; /* for light */
};

/* From sRGB. */
static inline bool declared_differs(const struct declared *declared)
{
	return declared->curve > CURVE_SRGB || declared->has_primaries || declared->narrow;
}

void declared_by_png(struct declared *declared, int fd, VipsSource *source);
void declared_by_tiff(struct declared *declared, int fd, VipsSource *source);
void declared_by_heif(struct declared *declared, int fd, VipsSource *source);
void declared_by_jxl(struct declared *declared, int fd, VipsSource *source);
void declared_by_exr(struct declared *declared, int fd, VipsSource *source);
/* For what lcms does not apply: the tag of an HDR profile, and the primaries of floats. */
void declared_by_profile(struct declared *declared, VipsImage *header);
