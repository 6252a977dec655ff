#include "programs/vitrine-load/declared.h"

#include <jxl/decode.h>
#include <jxl/version.h>
#include <lcms2.h>
#include <libheif/heif.h>
#include <math.h>
#include <string.h>

#include "base/peek.h"

enum { MOST_STEPS = 4096 };

/* Red, green, blue and white, as x and y. */
struct gamut {
	double xy[8];
};

#define D65 0.3127, 0.3290
#define P3 0.68, 0.32, 0.265, 0.69, 0.15, 0.06
static const struct gamut srgb = {{0.64, 0.33, 0.3, 0.6, 0.15, 0.06, D65}};

static cmsHPROFILE linear_profile(struct gamut gamut)
{
	const double *xy = gamut.xy;
	cmsToneCurve *line = cmsBuildGamma(NULL, 1);
	cmsHPROFILE profile = cmsCreateRGBProfile(
		&(cmsCIExyY){xy[6], xy[7], 1},
		&(cmsCIExyYTRIPLE){{xy[0], xy[1], 1}, {xy[2], xy[3], 1}, {xy[4], xy[5], 1}},
		(cmsToneCurve *[]){line, line, line});
	cmsFreeToneCurve(line);
	return profile;
}

/* Where its three primaries lie in sRGB. Closes the profile, which may be NULL. */
static void take_primaries(struct declared *declared, cmsHPROFILE profile)
{
	if (!profile)
		return;
	cmsHPROFILE screen = linear_profile(srgb);
	cmsHTRANSFORM transform =
		cmsCreateTransform(profile, TYPE_RGB_FLT, screen, TYPE_RGB_FLT,
				   INTENT_RELATIVE_COLORIMETRIC, cmsFLAGS_NOOPTIMIZE);
	const float pure[3][3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
	float found[3][3];
	if (transform) {
		cmsDoTransform(transform, pure, found, 3);
		cmsDeleteTransform(transform);
	}
	declared->has_primaries = false;
	for (int i = 0; transform && i < 9; i++) {
		declared->to_srgb[i % 3][i / 3] = found[i / 3][i % 3];
		declared->has_primaries |= fabsf(found[i / 3][i % 3] - pure[i / 3][i % 3]) > 0.005f;
	}
	cmsCloseProfile(screen);
	cmsCloseProfile(profile);
}

static void take_power(struct declared *declared, double power)
{
	/* Most tools write 2.2 and mean sRGB. */
	declared->curve = fabs(power - 2.2) < 0.03 ? CURVE_SRGB : CURVE_POWER;
	declared->power = (float)power;
}

/* The code points of ITU-T H.273. As in browsers, the curves of television count as sRGB's. */
static void take_codes(struct declared *declared, unsigned primaries, unsigned transfer)
{
	static const struct gamut gamuts[] = {
		[4] = {{0.67, 0.33, 0.21, 0.71, 0.14, 0.08, 0.31, 0.316}},
		[5] = {{0.64, 0.33, 0.29, 0.6, 0.15, 0.06, D65}},
		[6] = {{0.63, 0.34, 0.31, 0.595, 0.155, 0.07, D65}},
		[7] = {{0.63, 0.34, 0.31, 0.595, 0.155, 0.07, D65}},
		[9] = {{0.708, 0.292, 0.17, 0.797, 0.131, 0.046, D65}},
		[11] = {{P3, 0.314, 0.351}},
		[12] = {{P3, D65}},
	};
	static const double powers[] = {[4] = 2.2, [5] = 2.8, [8] = 1, [17] = 2.6};
	if (primaries < G_N_ELEMENTS(gamuts) && gamuts[primaries].xy[0] > 0)
		take_primaries(declared, linear_profile(gamuts[primaries]));
	declared->curve = transfer == 16 ? CURVE_PQ : transfer == 18 ? CURVE_HLG : CURVE_SRGB;
	if (transfer < G_N_ELEMENTS(powers) && powers[transfer] > 0)
		take_power(declared, powers[transfer]);
}

static bool is_hdr(unsigned transfer)
{
	return transfer == 16 || transfer == 18;
}

/* In the standard's order of rank. */
void declared_by_png(struct declared *declared, int fd, VipsSource *source G_GNUC_UNUSED)
{
	struct peek peek = {fd, MOST_STEPS};
	uint64_t codes = peek_png_chunk(&peek, "cICP");
	if (codes) {
		take_codes(declared, peek_number(&peek, codes, 1),
			   peek_number(&peek, codes + 1, 1));
		declared->narrow = !peek_number(&peek, codes + 3, 1);
		uint64_t levels = peek_png_chunk(&peek, "cLLI") ?: peek_png_chunk(&peek, "cLLi");
		declared->nits = levels ? (float)peek_number(&peek, levels, 4) / 1e4f : 0;
		return;
	}
	if (peek_png_chunk(&peek, "iCCP") || peek_png_chunk(&peek, "sRGB"))
		return;
	uint64_t gamma = peek_png_chunk(&peek, "gAMA"), points = peek_png_chunk(&peek, "cHRM");
	struct gamut gamut;
	for (uint64_t i = 0; points && i < 8; i++)
		gamut.xy[(i + 6) % 8] = (double)peek_number(&peek, points + 4 * i, 4) / 1e5;
	if (points) {
		take_primaries(declared, linear_profile(gamut));
		declared->curve = CURVE_SRGB;
	}
	double inverse = gamma ? (double)peek_number(&peek, gamma, 4) / 1e5 : 0;
	if (inverse >= 0.1 && inverse <= 10)
		take_power(declared, 1 / inverse);
}

/* Only a JPEG's decoder turns YCbCr into RGB. */
void declared_by_tiff(struct declared *declared, int fd, VipsSource *source G_GNUC_UNUSED)
{
	enum { TAG_COMPRESSION = 259, OLD_JPEG = 6, JPEG = 7, TAG_PHOTOMETRIC = 262, YCBCR = 6 };
	struct peek peek = {fd, MOST_STEPS};
	bool big;
	uint64_t first = peek_tiff_begin(&peek, &big);
	uint64_t compression = peek_tiff_number(&peek, first, TAG_COMPRESSION, big);
	declared->is_ycbcr = peek_tiff_number(&peek, first, TAG_PHOTOMETRIC, big) == YCBCR &&
			     compression != OLD_JPEG && compression != JPEG;
}

/* Older versions of libheif do not tell it. Its box has a fixed size, and lies in the header. */
static float heif_peak(const uint8_t *bytes, size_t size)
{
	enum { BOX = 12, HEADER = 1 << 16 };
	const uint8_t *box = memmem(bytes, MIN(size, HEADER), "\0\0\0\14clli", 8);
	return box && box + BOX <= bytes + size ? (float)(box[8] << 8 | box[9]) : 0;
}

void declared_by_heif(struct declared *declared, int fd G_GNUC_UNUSED, VipsSource *source)
{
	size_t size;
	const void *bytes = vips_source_map(source, &size);
	struct heif_context *file = heif_context_alloc();
	struct heif_image_handle *image = NULL;
	struct heif_color_profile_nclx *codes = NULL;
	if (bytes && !heif_context_read_from_memory_without_copy(file, bytes, size, NULL).code &&
	    !heif_context_get_primary_image_handle(file, &image).code &&
	    !heif_image_handle_get_nclx_color_profile(image, &codes).code &&
	    (is_hdr(codes->transfer_characteristics) ||
	     !heif_image_handle_get_raw_color_profile_size(image)))
		take_codes(declared, codes->color_primaries, codes->transfer_characteristics);
	declared->nits = bytes ? heif_peak(bytes, size) : 0;
	g_clear_pointer(&codes, heif_nclx_color_profile_free);
	g_clear_pointer(&image, heif_image_handle_release);
	heif_context_free(file);
}

static bool read_jxl_encoding(JxlDecoder *decoder, JxlColorEncoding *encoding)
{
	return JxlDecoderSubscribeEvents(decoder, JXL_DEC_COLOR_ENCODING) == JXL_DEC_SUCCESS &&
	       JxlDecoderProcessInput(decoder) == JXL_DEC_COLOR_ENCODING &&
	       JxlDecoderGetColorAsEncodedProfile(decoder,
#if JPEGXL_MAJOR_VERSION == 0 && JPEGXL_MINOR_VERSION < 9
						  NULL,
#endif
						  JXL_COLOR_PROFILE_TARGET_DATA,
						  encoding) == JXL_DEC_SUCCESS;
}

/* Its curves have H.273's numbers. */
void declared_by_jxl(struct declared *declared, int fd G_GNUC_UNUSED, VipsSource *source)
{
	size_t size;
	const uint8_t *bytes = vips_source_map(source, &size);
	JxlDecoder *decoder = JxlDecoderCreate(NULL);
	JxlColorEncoding own;
	JxlBasicInfo info;
	if (bytes && JxlDecoderSetInput(decoder, bytes, size) == JXL_DEC_SUCCESS &&
	    read_jxl_encoding(decoder, &own) &&
	    JxlDecoderGetBasicInfo(decoder, &info) == JXL_DEC_SUCCESS) {
		declared->nits = info.intensity_target;
		take_codes(declared, 0, own.transfer_function);
		if (own.transfer_function == JXL_TRANSFER_FUNCTION_GAMMA && own.gamma > 0)
			take_power(declared, 1 / own.gamma);
		if (own.color_space == JXL_COLOR_SPACE_RGB)
			take_primaries(
				declared,
				linear_profile((struct gamut){
					{own.primaries_red_xy[0], own.primaries_red_xy[1],
					 own.primaries_green_xy[0], own.primaries_green_xy[1],
					 own.primaries_blue_xy[0], own.primaries_blue_xy[1],
					 own.white_point_xy[0], own.white_point_xy[1]}}));
	}
	JxlDecoderDestroy(decoder);
}

static uint64_t past_text(struct peek *peek, uint64_t at)
{
	while (peek_goes_on(peek, at) && peek_number(peek, at, 1))
		at++;
	return at + 1;
}

/* Its header is a list of names, each with a type, a size and a value. */
void declared_by_exr(struct declared *declared, int fd, VipsSource *source G_GNUC_UNUSED)
{
	struct peek peek = {fd, MOST_STEPS, .little = true};
	take_power(declared, 1);
	declared->premultiplied = true;
	for (uint64_t at = 8, value; peek_goes_on(&peek, at) && peek_number(&peek, at, 1);
	     at = value + peek_number(&peek, value - 4, 4)) {
		value = past_text(&peek, past_text(&peek, at)) + 4;
		if (!peek_has(&peek, at, "chromaticities"))
			continue;
		struct gamut gamut;
		for (uint64_t i = 0; i < 8; i++) {
			union {
				uint32_t bits;
				float number;
			} point = {(uint32_t)peek_number(&peek, value + 4 * i, 4)};
			gamut.xy[i] = point.number;
		}
		take_primaries(declared, linear_profile(gamut));
	}
}

void declared_by_profile(struct declared *declared, VipsImage *header)
{
	enum { CICP = 0x63696370 };
	const void *bytes;
	size_t size;
	if (declared->curve || !vips_image_get_typeof(header, VIPS_META_ICC_NAME) ||
	    vips_image_get_blob(header, VIPS_META_ICC_NAME, &bytes, &size))
		return;
	cmsHPROFILE profile = cmsOpenProfileFromMem(bytes, size);
	uint8_t tag[12];
	if (profile &&
	    cmsReadRawTag(profile, (cmsTagSignature)CICP, tag, sizeof tag) == sizeof tag &&
	    is_hdr(tag[9]))
		take_codes(declared, tag[8], tag[9]);
	else if (header->Type == VIPS_INTERPRETATION_scRGB)
		take_primaries(declared, g_steal_pointer(&profile));
	g_clear_pointer(&profile, cmsCloseProfile);
}
