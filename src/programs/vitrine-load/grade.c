#include "programs/vitrine-load/grade.h"

#include <float.h>

#include "base/color.h"
#include "base/hdr.h"

enum { LIGHT_LEVELS = 1 << 14 };

struct grader {
	struct declared declared;
	int colours; /* 1 or 3 */
	bool has_alpha;
	float full, opaque; /* the values of full strength */
	float bend;
	uint8_t encoded[LIGHT_LEVELS];
	float lights[]; /* for each whole value */
};

static int colours_of(const VipsImage *image)
{
	return image->Bands < 3 ? 1 : 3;
}

static int take_extremes(VipsRegion *region, VipsRect *area, void *data)
{
	struct extremes *most = data;
	int bands = region->im->Bands, colours = colours_of(region->im);
	for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y++) {
		const float *pixel = (const float *)(void *)VIPS_REGION_ADDR(region, 0, y);
		for (int x = 0; x < area->width; x++, pixel += bands) {
			for (int i = 0; i < colours; i++)
				most->colour = pixel[i] > most->colour ? pixel[i] : most->colour;
			if (bands > colours && pixel[colours] > most->alpha)
				most->alpha = pixel[colours];
		}
	}
	return 0;
}

bool grade_measure(VipsImage *image, struct extremes *most)
{
	*most = (struct extremes){1, 1};
	return image && !vips_sink_disc(image, take_extremes, most);
}

/* In whites, by ITU-R BT.2100. HLG's system gamma goes on each channel, as it does for clips. */
static float light_of(const struct declared *declared, float value)
{
	value = declared->narrow ? (255 * value - 16) / 219 : value;
	if (declared->curve == CURVE_POWER && declared->power == 1)
		return fminf(fmaxf(value, -HDR_HIGHEST_PEAK), HDR_HIGHEST_PEAK);
	value = fmaxf(fminf(value, declared->curve < CURVE_PQ ? 100 : 1), 0);
	if (declared->curve == CURVE_PQ) {
		float root = powf(value, 1 / 78.84375f);
		return powf(fmaxf(root - 0.8359375f, 0) / (18.8515625f - 18.6875f * root),
			    1 / 0.1593017578125f) *
		       HDR_HIGHEST_PEAK / HDR_WHITE;
	}
	if (declared->curve == CURVE_HLG) {
		float scene =
			value <= 0.5f
				? value * value / 3
				: (expf((value - 0.55991073f) / 0.17883277f) + 0.28466892f) / 12;
		return powf(scene, 1.2f) * HDR_USUAL_PEAK / HDR_WHITE;
	}
	return declared->curve == CURVE_POWER ? powf(value, declared->power) : color_linear(value);
}

static void show_light(const struct grader *grader, const float given[3], uint8_t *pixel)
{
	const struct declared *declared = &grader->declared;
	float light[3];
	for (int i = 0; i < 3; i++) {
		const float *row = declared->to_srgb[i];
		light[i] = declared->has_primaries
				   ? row[0] * given[0] + row[1] * given[1] + row[2] * given[2]
				   : given[i];
	}
	float gain = hdr_factor(MAX(MAX(light[0], light[1]), light[2]), grader->bend) *
		     (LIGHT_LEVELS - 1);
	for (int i = 0; i < 3; i++) {
		float level = light[i] * gain + 0.5f;
		pixel[i] = grader->encoded[level > 0 ? (int)MIN(level, LIGHT_LEVELS - 1) : 0];
	}
}

static float sample_of(VipsBandFormat format, const void *row, size_t index)
{
	return format == VIPS_FORMAT_UCHAR    ? (float)((const uint8_t *)row)[index]
	       : format == VIPS_FORMAT_USHORT ? (float)((const uint16_t *)row)[index]
					      : ((const float *)row)[index];
}

static void grade_row(const struct grader *grader, const VipsImage *image, const void *row,
		      uint8_t *to, size_t count)
{
	for (size_t at = 0; count--; at += image->Bands, to += 3 + grader->has_alpha) {
		float light[3], alpha = 1;
		if (grader->has_alpha) {
			alpha = sample_of(image->BandFmt, row, at + grader->colours) /
				grader->opaque;
			to[3] = alpha > 0 ? (uint8_t)lrintf(255 * MIN(alpha, 1)) : 0;
		}
		for (int i = 0; i < 3; i++) {
			float sample = sample_of(image->BandFmt, row, at + i % grader->colours);
			light[i] = image->BandFmt == VIPS_FORMAT_FLOAT
					   ? light_of(&grader->declared, sample / grader->full)
					   : grader->lights[(int)sample];
			if (grader->declared.premultiplied && alpha > FLT_EPSILON)
				light[i] /= alpha;
		}
		show_light(grader, light, to);
	}
}

static int generate(VipsRegion *out, void *in, void *image, void *grader,
		    gboolean *stop G_GNUC_UNUSED)
{
	const VipsRect *area = &out->valid;
	if (vips_region_prepare(in, area))
		return -1;
	for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y++)
		grade_row(grader, image, VIPS_REGION_ADDR((VipsRegion *)in, area->left, y),
			  VIPS_REGION_ADDR(out, area->left, y), area->width);
	return 0;
}

/* Floats that say nothing are light, but for grey scans, which run from black to white. */
static float settle_floats(struct grader *grader, struct extremes most)
{
	struct declared *declared = &grader->declared;
	/* Versions of libvips differ in this. */
	grader->opaque = most.alpha > 2 ? UINT8_MAX : 1;
	if (!declared->curve && grader->colours == 1) {
		grader->full = fminf(most.colour, FLT_MAX);
		return 1;
	}
	if (!declared->curve)
		declared->curve = CURVE_POWER, declared->power = 1;
	return fminf(light_of(declared, most.colour), (float)HDR_HIGHEST_PEAK / HDR_WHITE);
}

VipsImage *grade(struct original *original, VipsImage *image, const struct extremes *most)
{
	if (!image)
		return NULL;
	VipsImage *out = *original_slot(original) = vips_image_new();
	size_t values = most ? 0 : image->BandFmt == VIPS_FORMAT_UCHAR ? 1 << 8 : 1 << 16;
	struct grader *grader =
		vips_malloc(VIPS_OBJECT(out), sizeof *grader + values * sizeof(float));
	grader->declared = original->declared;
	grader->colours = colours_of(image);
	grader->has_alpha = image->Bands > grader->colours;
	grader->full = grader->opaque = most ? 1 : (float)(values - 1);
	float peak = most ? settle_floats(grader, *most) : 1;
	const struct declared *declared = &grader->declared;
	if (declared->curve >= CURVE_PQ)
		peak = declared->curve == CURVE_PQ && declared->nits > 0
			       ? CLAMP(declared->nits, HDR_WHITE, HDR_HIGHEST_PEAK) / HDR_WHITE
			       : (float)HDR_USUAL_PEAK / HDR_WHITE;
	grader->bend = hdr_bend(fmaxf(peak, 1));
	for (size_t i = 0; i < values; i++)
		grader->lights[i] = light_of(declared, (float)i / grader->full);
	for (int i = 0; i < LIGHT_LEVELS; i++)
		grader->encoded[i] =
			(uint8_t)lrintf(255 * color_encoded(i / (LIGHT_LEVELS - 1.0f)));
	if (vips_image_pipelinev(out, VIPS_DEMAND_STYLE_THINSTRIP, image, NULL))
		return NULL;
	out->Bands = 3 + grader->has_alpha;
	out->BandFmt = VIPS_FORMAT_UCHAR;
	out->Type = VIPS_INTERPRETATION_sRGB;
	vips_image_remove(out, VIPS_META_ICC_NAME);
	return vips_image_generate(out, vips_start_one, generate, vips_stop_one, image, grader)
		       ? NULL
		       : out;
}
