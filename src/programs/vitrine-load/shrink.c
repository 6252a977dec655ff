/* A file can be read only once, from the top, and zimg may go down a wide picture several times.
 * So strips are first narrowed as they come, and what that leaves is then shortened. */
#include "programs/vitrine-load/shrink.h"

#include <math.h>
#include <zimg.h>

enum { ALIGNMENT = 64, STRIP = 16, ALPHA_PLANE = 3, LOBES = 3 };
/* Beyond these, libvips's box filter needs less memory. */
enum { MOST_RATIO = 32, MOST_NARROWED_BYTES = 40 << 20 };

/* Each band by itself, as zimg has them. */
struct planes {
	int width, height, bands;
	zimg_alpha_type_e alpha;
	size_t stride;
	uint8_t *bytes;
};

static struct planes planes_for(VipsImage *image, int width, int height, zimg_alpha_type_e alpha)
{
	size_t stride = VIPS_ROUND_UP(width, ALIGNMENT);
	return (struct planes){
		width,        height,
		image->Bands, vips_image_hasalpha(image) ? alpha : ZIMG_ALPHA_NONE,
		stride,       g_aligned_alloc((size_t)height * image->Bands, stride, ALIGNMENT)};
}

static uint8_t *row_of(const struct planes *planes, int band, int y)
{
	return planes->bytes + ((size_t)band * planes->height + y) * planes->stride;
}

static int colour_bands(const struct planes *planes)
{
	return planes->bands - (planes->alpha != ZIMG_ALPHA_NONE);
}

static zimg_image_format describe(const struct planes *planes, int height)
{
	zimg_image_format format;
	zimg_image_format_default(&format, ZIMG_API_VERSION);
	bool grey = colour_bands(planes) == 1;
	format.width = planes->width;
	format.height = height;
	format.pixel_type = ZIMG_PIXEL_BYTE;
	format.pixel_range = ZIMG_RANGE_FULL;
	format.color_family = grey ? ZIMG_COLOR_GREY : ZIMG_COLOR_RGB;
	format.matrix_coefficients = grey ? ZIMG_MATRIX_UNSPECIFIED : ZIMG_MATRIX_RGB;
	format.alpha = planes->alpha;
	return format;
}

struct pass {
	zimg_filter_graph *graph;
	void *scratch;
};

static bool pass_init(struct pass *pass, zimg_image_format from, zimg_image_format to)
{
	zimg_graph_builder_params params;
	zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
	params.resample_filter = ZIMG_RESIZE_LANCZOS;
	params.filter_param_a = LOBES;
	size_t size;
	*pass = (struct pass){zimg_filter_graph_build(&from, &to, &params)};
	if (!pass->graph || zimg_filter_graph_get_tmp_size(pass->graph, &size))
		return false;
	pass->scratch = g_aligned_alloc(1, size, ALIGNMENT);
	return true;
}

static void pass_finish(struct pass *pass)
{
	zimg_filter_graph_free(pass->graph);
	g_aligned_free(pass->scratch);
}

static bool pass_run(const struct pass *pass, const struct planes *from, const struct planes *to,
		     int first_row)
{
	zimg_image_buffer_const in = {ZIMG_API_VERSION};
	zimg_image_buffer out = {ZIMG_API_VERSION};
	for (int band = 0; band < from->bands; band++) {
		int plane = band < colour_bands(from) ? band : ALPHA_PLANE;
		in.plane[plane].data = row_of(from, band, 0);
		in.plane[plane].stride = (ptrdiff_t)from->stride;
		out.plane[plane].data = row_of(to, band, first_row);
		out.plane[plane].stride = (ptrdiff_t)to->stride;
		in.plane[plane].mask = out.plane[plane].mask = ZIMG_BUFFER_MAX;
	}
	return !zimg_filter_graph_process(pass->graph, &in, &out, pass->scratch, NULL, NULL, NULL,
					  NULL);
}

/* Past the image's last row, that is repeated. */
static void unpack(const VipsRegion *source, const struct planes *strip)
{
	size_t width = strip->width, bands = strip->bands;
	for (int y = 0; y < STRIP; y++) {
		const uint8_t *pixels = VIPS_REGION_ADDR(
			source, 0, source->valid.top + MIN(y, source->valid.height - 1));
		for (size_t band = 0; band < bands; band++) {
			uint8_t *row = row_of(strip, (int)band, y);
#pragma GCC unroll 8
			for (size_t x = 0; x < width; x++)
				row[x] = pixels[x * bands + band];
		}
	}
}

static void pack(const struct planes *planes, VipsImage *target)
{
	size_t width = planes->width, bands = planes->bands;
	for (int y = 0; y < planes->height; y++) {
		uint8_t *pixels = VIPS_IMAGE_ADDR(target, 0, y);
		for (size_t band = 0; band < bands; band++) {
			const uint8_t *row = row_of(planes, (int)band, y);
#pragma GCC unroll 8
			for (size_t x = 0; x < width; x++)
				pixels[x * bands + band] = row[x];
		}
	}
}

/* The image's rows that bear on the kept ones. */
struct rows {
	int first, count;
};

static struct rows rows_for(const VipsImage *image, const struct shrinking *how)
{
	double ratio = (double)image->Ysize / how->height;
	int first = MAX((int)((how->kept.y - LOBES) * ratio), 0);
	int end = (int)ceil((how->kept.y + how->kept.height + LOBES) * ratio);
	return (struct rows){first, MIN(end, image->Ysize) - first};
}

static bool narrow(VipsImage *image, const struct shrinking *how, const struct planes *narrowed)
{
	struct rows rows = rows_for(image, how);
	struct planes strip = planes_for(image, image->Xsize, STRIP, ZIMG_ALPHA_STRAIGHT);
	zimg_image_format from = describe(&strip, STRIP);
	double ratio = (double)image->Xsize / how->width;
	from.active_region.left = how->kept.x * ratio;
	from.active_region.width = how->kept.width * ratio;
	struct pass pass;
	VipsRegion *source = vips_region_new(image);
	bool done = pass_init(&pass, from, describe(narrowed, STRIP)) && source;
	int count = how->to_the_end ? image->Ysize - rows.first : rows.count;
	for (int y = 0; done && y < count; y += STRIP) {
		done = !vips_region_prepare(source,
					    &(VipsRect){0, rows.first + y, image->Xsize, STRIP});
		if (done && y < rows.count) {
			unpack(source, &strip);
			done = pass_run(&pass, &strip, narrowed, y);
		}
	}
	g_clear_object(&source);
	pass_finish(&pass);
	g_aligned_free(strip.bytes);
	return done;
}

static bool shorten(const VipsImage *image, const struct shrinking *how,
		    const struct planes *narrowed, const struct planes *shortened)
{
	struct rows rows = rows_for(image, how);
	zimg_image_format from = describe(narrowed, rows.count);
	double ratio = (double)image->Ysize / how->height;
	from.active_region.top = how->kept.y * ratio - rows.first;
	from.active_region.height = how->kept.height * ratio;
	struct pass pass;
	bool done = pass_init(&pass, from, describe(shortened, shortened->height)) &&
		    pass_run(&pass, narrowed, shortened, 0);
	pass_finish(&pass);
	return done;
}

bool shrink_suits(VipsImage *image, const struct shrinking *how)
{
	int colours = image->Bands - vips_image_hasalpha(image);
	return image->Coding == VIPS_CODING_NONE && image->BandFmt == VIPS_FORMAT_UCHAR &&
	       (colours == 1 || colours == 3) && how->width <= image->Xsize &&
	       how->height <= image->Ysize && image->Xsize / how->width < MOST_RATIO &&
	       image->Ysize / how->height < MOST_RATIO &&
	       (int64_t)how->kept.width * rows_for(image, how).count * image->Bands <=
		       MOST_NARROWED_BYTES;
}

VipsImage *shrink(struct original *original, VipsImage *image, const struct shrinking *how)
{
	int width = how->kept.width, height = how->kept.height;
	struct planes narrowed =
		planes_for(image, width, VIPS_ROUND_UP(rows_for(image, how).count, STRIP),
			   ZIMG_ALPHA_PREMULTIPLIED);
	struct planes shortened = planes_for(image, width, height, ZIMG_ALPHA_STRAIGHT);
	bool done = narrow(image, how, &narrowed) && shorten(image, how, &narrowed, &shortened);
	g_aligned_free(narrowed.bytes);

	VipsImage *target = *original_slot(original) = vips_image_new_memory();
	done = done && !vips_image_pipelinev(target, VIPS_DEMAND_STYLE_THINSTRIP, image, NULL);
	target->Xsize = width;
	target->Ysize = height;
	done = done && !vips_image_write_prepare(target);
	if (done)
		pack(&shortened, target);
	g_aligned_free(shortened.bytes);
	return done ? target : NULL;
}
