#include "programs/vitrine-load/shrink.h"

#include <zimg.h>

/* Beyond MOST_RATIO the filter spans so many rows that libvips's box filter needs less memory. */
enum { ALIGNMENT = 64, STRIP = 16, MOST_RATIO = 32, MOST_BANDS = 3 };

/* zimg works on a ring of rows for each band. */
struct rings {
	uint8_t *bytes;
	size_t stride, rows;
	unsigned mask;
};

struct shrinking {
	VipsRegion *source;
	VipsImage *target;
	struct rings in, out;
};

static struct rings rings_for(const VipsImage *image, unsigned rows)
{
	unsigned mask = zimg_select_buffer_mask(rows);
	struct rings rings = {.stride = VIPS_ROUND_UP(image->Xsize, ALIGNMENT),
			      .rows = mask == ZIMG_BUFFER_MAX ? (unsigned)image->Ysize : mask + 1,
			      .mask = mask};
	rings.bytes = g_aligned_alloc0(rings.rows * image->Bands, rings.stride, ALIGNMENT);
	return rings;
}

static uint8_t *row_of(const struct rings *rings, int band, unsigned y)
{
	return rings->bytes + (band * rings->rows + (y & rings->mask)) * rings->stride;
}

/* A row of the source, or NULL if the file fails there. */
static const uint8_t *read_row(VipsRegion *source, int y)
{
	VipsRect strip = {0, y, source->im->Xsize, STRIP};
	if (!vips_rect_includespoint(&source->valid, 0, y) && vips_region_prepare(source, &strip))
		return NULL;
	return VIPS_REGION_ADDR(source, 0, y);
}

static int unpack(void *data, unsigned y, unsigned left, unsigned right)
{
	const struct shrinking *shrinking = data;
	const uint8_t *pixels = read_row(shrinking->source, (int)y);
	size_t bands = shrinking->target->Bands;
	for (size_t band = 0; pixels && band < bands; band++) {
		uint8_t *row = row_of(&shrinking->in, (int)band, y);
		for (size_t x = left; x < right; x++)
			row[x] = pixels[x * bands + band];
	}
	return !pixels;
}

static int pack(void *data, unsigned y, unsigned left, unsigned right)
{
	const struct shrinking *shrinking = data;
	uint8_t *pixels = VIPS_IMAGE_ADDR(shrinking->target, 0, y);
	size_t bands = shrinking->target->Bands;
	for (size_t band = 0; band < bands; band++) {
		const uint8_t *row = row_of(&shrinking->out, (int)band, y);
		for (size_t x = left; x < right; x++)
			pixels[x * bands + band] = row[x];
	}
	return 0;
}

static zimg_image_format describe(const VipsImage *image)
{
	zimg_image_format format;
	zimg_image_format_default(&format, ZIMG_API_VERSION);
	format.width = image->Xsize;
	format.height = image->Ysize;
	format.pixel_type = ZIMG_PIXEL_BYTE;
	format.pixel_range = ZIMG_RANGE_FULL;
	format.color_family = image->Bands == 1 ? ZIMG_COLOR_GREY : ZIMG_COLOR_RGB;
	format.matrix_coefficients = image->Bands == 1 ? ZIMG_MATRIX_UNSPECIFIED : ZIMG_MATRIX_RGB;
	return format;
}

static bool run(const zimg_filter_graph *graph, VipsRegion *source, VipsImage *target)
{
	unsigned rows_in, rows_out;
	size_t scratch_size;
	if (zimg_filter_graph_get_input_buffering(graph, &rows_in) ||
	    zimg_filter_graph_get_output_buffering(graph, &rows_out) ||
	    zimg_filter_graph_get_tmp_size(graph, &scratch_size))
		return false;
	struct shrinking shrinking = {source, target, rings_for(source->im, rows_in),
				      rings_for(target, rows_out)};
	zimg_image_buffer_const in = {ZIMG_API_VERSION};
	zimg_image_buffer out = {ZIMG_API_VERSION};
	for (int band = 0; band < target->Bands; band++) {
		in.plane[band].data = row_of(&shrinking.in, band, 0);
		in.plane[band].stride = (ptrdiff_t)shrinking.in.stride;
		in.plane[band].mask = shrinking.in.mask;
		out.plane[band].data = row_of(&shrinking.out, band, 0);
		out.plane[band].stride = (ptrdiff_t)shrinking.out.stride;
		out.plane[band].mask = shrinking.out.mask;
	}
	void *scratch = g_aligned_alloc(1, scratch_size, ALIGNMENT);
	bool done = !zimg_filter_graph_process(graph, &in, &out, scratch, unpack, &shrinking, pack,
					       &shrinking);
	g_aligned_free(scratch);
	g_aligned_free(shrinking.in.bytes);
	g_aligned_free(shrinking.out.bytes);
	return done;
}

static bool read_the_rest(VipsRegion *source)
{
	for (int y = VIPS_RECT_BOTTOM(&source->valid); y < source->im->Ysize; y += STRIP)
		if (!read_row(source, y))
			return false;
	return true;
}

bool shrink_suits(const VipsImage *image, int width, int height)
{
	return image->Coding == VIPS_CODING_NONE && image->BandFmt == VIPS_FORMAT_UCHAR &&
	       (image->Bands == 1 || image->Bands == MOST_BANDS) && width <= image->Xsize &&
	       height <= image->Ysize && image->Xsize / width < MOST_RATIO &&
	       image->Ysize / height < MOST_RATIO;
}

VipsImage *shrink(struct original *original, VipsImage *image, int width, int height,
		  struct rect kept, bool to_the_end)
{
	VipsImage *target = *original_slot(original) = vips_image_new_memory();
	if (vips_image_pipelinev(target, VIPS_DEMAND_STYLE_THINSTRIP, image, NULL))
		return NULL;
	target->Xsize = kept.width;
	target->Ysize = kept.height;
	if (vips_image_write_prepare(target))
		return NULL;

	zimg_image_format from = describe(image), to = describe(target);
	double across = (double)image->Xsize / width, down = (double)image->Ysize / height;
	from.active_region.left = kept.x * across;
	from.active_region.top = kept.y * down;
	from.active_region.width = kept.width * across;
	from.active_region.height = kept.height * down;
	zimg_graph_builder_params params;
	zimg_graph_builder_params_default(&params, ZIMG_API_VERSION);
	params.resample_filter = ZIMG_RESIZE_LANCZOS;
	zimg_filter_graph *graph = zimg_filter_graph_build(&from, &to, &params);
	VipsRegion *source = vips_region_new(image);
	bool done = graph && source && run(graph, source, target) &&
		    (!to_the_end || read_the_rest(source));
	g_clear_object(&source);
	zimg_filter_graph_free(graph);
	return done ? target : NULL;
}
