#include "programs/vitrine-load/develop.h"

#include <math.h>

#include "programs/vitrine-load/grade.h"
#include "programs/vitrine-load/shrink.h"

/* Cutting before turning keeps only the wanted part in memory. */
static struct box as_stored(struct box part, int orientation)
{
	if (orientation >= 5)
		part = (struct box){part.y, part.x, part.height, part.width};
	if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8)
		part.x = 1 - part.x - part.width;
	if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7)
		part.y = 1 - part.y - part.height;
	return part;
}

static VipsImage *in_memory(struct original *original, VipsImage *image)
{
	return image ? *original_slot(original) = vips_image_copy_memory(image) : NULL;
}

/* Not left to vips_resize(), which enlarges half a pixel off centre. */
static VipsImage *enlarge(struct original *original, VipsImage *image, int width, int height)
{
	double across = (double)width / image->Xsize, down = (double)height / image->Ysize;
	VipsInterpolate *bicubic = vips_interpolate_new("bicubic");
	VipsArrayInt *area = vips_array_int_newv(4, 0, 0, width, height);
	APPLY(vips_affine, across, 0, 0, down, "idx", 0.5, "idy", 0.5, "odx", -0.5, "ody", -0.5,
	      "oarea", area, "interpolate", bicubic, "extend", VIPS_EXTEND_COPY, "premultiplied",
	      true);
	g_object_unref(bicubic);
	vips_area_unref(VIPS_AREA(area));
	return image;
}

static VipsImage *resize(struct original *original, VipsImage *image, int width, int height)
{
	if (image->Xsize == width && image->Ysize == height)
		return image;
	double across = (double)width / image->Xsize, down = (double)height / image->Ysize;
	VipsBandFormat format = image->BandFmt;
	bool has_alpha = vips_image_hasalpha(image);
	if (has_alpha)
		APPLY(vips_premultiply);
	APPLY(vips_resize, fmin(across, 1), "vscale", fmin(down, 1));
	if (image && (image->Xsize < width || image->Ysize < height))
		image = enlarge(original, image, width, height);
	if (has_alpha) {
		APPLY(vips_unpremultiply);
		APPLY(vips_round, VIPS_OPERATION_ROUND_RINT);
		APPLY(vips_cast, format);
	}
	return image;
}

static VipsImage *cut(struct original *original, VipsImage *image, struct box part, int width,
		      int height)
{
	/* Within a pixel of the right size is right: resampling would only blur it. */
	double across = fmin(width / (double)part.width, VIPS_MAX_COORD);
	double down = fmin(height / (double)part.height, VIPS_MAX_COORD);
	bool resizes = fabs(across - image->Xsize) > 1 || fabs(down - image->Ysize) > 1 ||
		       image->Xsize < width || image->Ysize < height;
	int whole_width = resizes ? MAX((int)lround(across), width) : image->Xsize;
	int whole_height = resizes ? MAX((int)lround(down), height) : image->Ysize;
	int left = CLAMP((int)lround((double)part.x * whole_width), 0, whole_width - width);
	int top = CLAMP((int)lround((double)part.y * whole_height), 0, whole_height - height);

	/* Reading on to the last row, where that is cheap, finds a file that is cut short. */
	int rows_to_end = whole_height - top;
	bool to_the_end =
		!original->is_drawing && rows_to_end > height && (double)rows_to_end * width < 16e6;
	struct shrinking how = {whole_width, whole_height, {left, top, width, height}, to_the_end};
	if (resizes && shrink_suits(image, &how))
		return shrink(original, image, &how);
	image = resize(original, image, whole_width, whole_height);
	if (to_the_end) {
		APPLY(vips_extract_area, left, top, width, rows_to_end);
		image = in_memory(original, image);
		left = top = 0;
	}
	APPLY(vips_extract_area, left, top, width, height);
	return image;
}

static bool holds_device_values(const VipsImage *image)
{
	return image->Coding == VIPS_CODING_NONE &&
	       (image->BandFmt == VIPS_FORMAT_UCHAR || image->BandFmt == VIPS_FORMAT_USHORT);
}

static VipsImage *to_srgb(struct original *original, VipsImage *image)
{
	bool cmyk = image->Type == VIPS_INTERPRETATION_CMYK;
	if (cmyk || (!original->declared.curve && holds_device_values(image) &&
		     vips_image_get_typeof(image, VIPS_META_ICC_NAME))) {
		/* As in a browser, a profile that is broken or does not fit is ignored. */
		VipsImage *untouched = image;
		APPLY(vips_icc_transform, "srgb", "embedded", true, "input_profile",
		      cmyk ? "cmyk" : "srgb", "intent", VIPS_INTENT_PERCEPTUAL, "depth", 8);
		if (!image) {
			vips_error_clear();
			image = untouched;
		}
	}
	APPLY(vips_colourspace, VIPS_INTERPRETATION_sRGB);
	APPLY(vips_cast, VIPS_FORMAT_UCHAR);
	if (image && image->Bands > 4)
		APPLY(vips_extract_band, 0, "n", 4);
	return image;
}

static bool holds_light(const VipsImage *image)
{
	return image->Coding == VIPS_CODING_RAD ||
	       (vips_band_format_isfloat(image->BandFmt) &&
		(image->Type == VIPS_INTERPRETATION_scRGB || image->Bands < 3));
}

static VipsImage *as_floats(struct original *original, VipsImage *image)
{
	if (image && image->Coding == VIPS_CODING_RAD)
		APPLY(vips_rad2float);
	APPLY(vips_cast, VIPS_FORMAT_FLOAT);
	return image;
}

/* BT.601 at full range. */
static VipsImage *from_ycbcr(struct original *original, VipsImage *image)
{
	static const double to_rgb[] = {1, 0, 1.402, 1, -0.344136, -0.714136, 1, 1.772, 0};
	VipsImage *matrix = *original_slot(original) =
		vips_image_new_matrix_from_array(3, 3, to_rgb, G_N_ELEMENTS(to_rgb));
	/* The half rounds all three. */
	APPLY(vips_linear, ((double[]){1, 1, 1}), ((double[]){0.5, -128, -128}), 3);
	APPLY(vips_recomb, matrix);
	APPLY(vips_cast, VIPS_FORMAT_UCHAR);
	return image;
}

/* In 8 or 16 bits, which can be resampled. `*graded` says that they are sRGB already. */
static VipsImage *load_device_values(struct original *original, double scale, bool *graded)
{
	VipsImage *image = original_load(original, scale);
	if (image && original->declared.is_ycbcr && image->Bands == 3 &&
	    image->BandFmt == VIPS_FORMAT_UCHAR)
		image = from_ycbcr(original, image);
	struct extremes most;
	if (!(*graded = image && !holds_device_values(image)))
		return image;
	if (!holds_light(image)) {
		if (image->Type == VIPS_INTERPRETATION_LABS)
			APPLY(vips_extract_band, 0, "n", 3); /* libvips garbles its alpha */
		else if (image->Coding == VIPS_CODING_NONE && image->BandFmt == VIPS_FORMAT_UINT)
			APPLY(vips_msb);
		APPLY(vips_colourspace, VIPS_INTERPRETATION_sRGB);
		*graded = false;
		return image;
	}
	/* Floats do not say how bright they get, so they are read twice. */
	if (!grade_measure(as_floats(original, image), &most))
		return NULL;
	return grade(original, as_floats(original, original_load(original, scale)), &most);
}

static VipsImage *finish_colours(struct original *original, VipsImage *image, bool graded)
{
	if (!image || graded)
		return image;
	return declared_differs(&original->declared) && holds_device_values(image) &&
			       image->Type != VIPS_INTERPRETATION_CMYK
		       ? grade(original, image, NULL)
		       : to_srgb(original, image);
}

VipsImage *develop_as_stored(struct original *original, double scale)
{
	bool graded, on_its_side = original->orientation >= 5;
	VipsImage *image = load_device_values(original, scale, &graded);
	if (image && original->stretch != 1)
		image = resize(original, image, on_its_side ? original->height : original->width,
			       on_its_side ? original->width : original->height);
	return finish_colours(original, image, graded);
}

VipsImage *develop(struct original *original, struct box part, int width, int height)
{
	if (original->drawing.handle)
		return original_draw(original, part, width, height);
	double scale = fmax(width / ((double)part.width * original->width),
			    height / ((double)part.height * original->height));
	bool graded, on_its_side = original->orientation >= 5;
	VipsImage *image = load_device_values(
		original, scale * fmax(original->stretch, 1 / original->stretch), &graded);
	if (!image)
		return NULL;

	image = cut(original, image, as_stored(part, original->orientation),
		    on_its_side ? height : width, on_its_side ? width : height);
	if (original->orientation != 1) {
		image = in_memory(original, image);
		APPLY(vips_autorot);
	}
	return finish_colours(original, image, graded);
}
