#include "programs/vitrine-load/skin.h"

#include <math.h>
#include <unistd.h>

#include "programs/vitrine-load/original.h"
#include "wire/blob.h"
#include "wire/budget.h"

static bool holds(size_t whole, size_t at, size_t size)
{
	return at <= whole && size <= whole - at;
}

static bool copy_span(struct skin_span span, int from, int to)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new_from_fd(from, false, NULL);
	if (!file || !holds(g_mapped_file_get_length(file), span.text_at, span.text_size))
		return false;
	const char *bytes = g_mapped_file_get_contents(file);
	size_t size = g_mapped_file_get_length(file);
	g_autofree uint8_t *decoded =
		span.text_size ? skin_decode_text(bytes + span.text_at, span.text_size, &size)
			       : NULL;
	return holds(size, span.at, span.size) &&
	       blob_write(to, (decoded ? (char *)decoded : bytes) + span.at, span.size) &&
	       lseek(to, 0, SEEK_SET) == 0;
}

int skin_open(const struct skin_request *request, int fd, struct error *error)
{
	if (request->span.size == 0)
		return dup(fd);
	int part = blob_create(error);
	if (part < 0 || copy_span(request->span, fd, part))
		return part;
	close(part);
	error_set(error, "the model's file has changed");
	return -1;
}

/* In 8-bit sRGB, as it is stored: a model's coordinates take no account of EXIF. */
static VipsImage *load(struct original *original, double scale, bool keeps_alpha)
{
	VipsImage *image = original_load(original, scale);
	APPLY(vips_colourspace, VIPS_INTERPRETATION_sRGB);
	APPLY(vips_extract_band, 0, "n", keeps_alpha && image->Bands > 3 ? 4 : 3);
	if (image && image->Bands == 4)
		APPLY(vips_premultiply);
	return image;
}

static VipsImage *shrink(struct original *original, VipsImage *image, int width, int height,
			 VipsKernel kernel)
{
	APPLY(vips_resize, (double)width / image->Xsize, "vscale", (double)height / image->Ysize,
	      "kernel", kernel);
	if (image && image->BandFmt != VIPS_FORMAT_UCHAR) {
		APPLY(vips_round, VIPS_OPERATION_ROUND_RINT);
		APPLY(vips_cast, VIPS_FORMAT_UCHAR);
	}
	if (image && image->Bands == 3)
		APPLY(vips_bandjoin_const1, 255);
	APPLY(vips_gravity, VIPS_COMPASS_DIRECTION_NORTH_WEST, width, height, "extend",
	      VIPS_EXTEND_COPY);
	return image ? *original_slot(original) = vips_image_copy_memory(image) : NULL;
}

static bool write_levels(struct original *original, VipsImage *image, struct skin_header header,
			 int result, struct error *error)
{
	if (!blob_write(result, &header, sizeof header))
		return error_set(error, "%m");
	for (int level = 0; level < skin_level_count(header); level++) {
		image = shrink(original, image, skin_side(header.width, level),
			       skin_side(header.height, level),
			       level ? VIPS_KERNEL_LINEAR : VIPS_KERNEL_LANCZOS3);
		if (!image)
			return original_blame(original, error);
		if (!blob_write(result, image->data, VIPS_IMAGE_SIZEOF_IMAGE(image)))
			return error_set(error, "%m");
	}
	return true;
}

bool skin_write(const struct skin_request *request, struct original *original, int result,
		struct error *error)
{
	bool on_its_side = original->orientation >= 5;
	double width = on_its_side ? original->height : original->width;
	double height = on_its_side ? original->width : original->height;
	double scale = fmin(1, fmin(request->longest_side / fmax(width, height),
				    sqrt(request->most_texels / (width * height))));
	struct skin_header header = {MAX((int)lround(width * scale), 1),
				     MAX((int)lround(height * scale), 1)};
	VipsImage *image = load(original, scale, request->keeps_alpha);
	if (!image)
		return original_blame(original, error);
	size_t copies = skin_size(header) + request->span.size; /* neither is on the heap */
	budget_take(copies);
	bool written = write_levels(original, image, header, result, error);
	budget_return(copies);
	return written;
}
