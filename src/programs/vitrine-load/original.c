#include "programs/vitrine-load/original.h"

#include <math.h>
#include <string.h>

#include "wire/pixels.h"

enum { MOST_MEGAPIXELS = 400, LONGEST_DRAWING = 32000 };
/* libvips rounds a page's size, and whole points are too coarse to fit it to a screen by. */
enum { PIXELS_A_POINT = 4 };

enum shortcut { NO_SHORTCUT, SHRINKS_BY_HALVES, SHRINKS_FREELY, DRAWS_AT_ANY_SCALE };

struct format {
	const char *name;
	const char *loader;
	enum shortcut shortcut;
	bool needs_files;
	bool paged;
};

/* libvips knows many more, and a show has no business reaching those. */
static const struct format formats[] = {
	{"JPEG", "jpegload_source", SHRINKS_BY_HALVES},
	{"PNG", "pngload_source"},
	{"WebP", "webpload_source", SHRINKS_FREELY},
	{"GIF", "gifload_source"},
	{"TIFF", "tiffload_source"},
	{"JPEG XL", "jxlload_source"},
	{"HEIF or AVIF", "heifload_source", .needs_files = true},
	{"PDF", "pdfload_source", DRAWS_AT_ANY_SCALE, .needs_files = true, .paged = true},
	{"SVG", "svgload_source", DRAWS_AT_ANY_SCALE, .needs_files = true},
};
static const struct format bmp = {"BMP", "magickload_buffer", .needs_files = true};

/* Readers allow for a few stray bytes before it, as some web servers put there. */
static bool has_pdf_header(VipsSource *source)
{
	unsigned char *start;
	int64_t size = vips_source_sniff_at_most(source, &start, 1024);
	return size > 0 && memmem(start, size, "%PDF-", strlen("%PDF-"));
}

static const struct format *format_of(VipsSource *source, bool named_svg)
{
	const unsigned char *start = vips_source_sniff(source, 10);
	if (start && memcmp(start, "BM", 2) == 0 && memcmp(start + 6, "\0\0\0\0", 4) == 0)
		return &bmp;
	for (const struct format *format = formats; format < formats + G_N_ELEMENTS(formats);
	     format++)
		if (vips_type_find("VipsOperation", format->loader) &&
		    (vips_foreign_is_a_source(format->loader, source) ||
		     (format->paged && !named_svg && has_pdf_header(source)) ||
		     (named_svg && g_str_equal(format->name, "SVG"))))
			return format;
	return NULL;
}

VipsImage **original_slot(struct original *original)
{
	return (VipsImage **)vips_object_local_array(original->owner, 1);
}

static int call(const char *loader, const char *options, void *input, VipsImage **image, ...)
{
	va_list no_more;
	va_start(no_more, image);
	int failed = vips_call_split_option_string(loader, options, no_more, input, image);
	va_end(no_more);
	return failed;
}

static VipsImage *load(struct original *original, const char *option)
{
	g_autofree char *options =
		g_strconcat("[access=sequential,fail_on=truncated", option, "]", NULL);
	const char *loader = original->format->loader;
	VipsImage **image = original_slot(original);
	if (original->format != &bmp)
		return call(loader, options, original->source, image, NULL) ? NULL : *image;

	VipsBlob *bytes = vips_source_map_blob(original->source);
	if (!bytes)
		return NULL;
	int failed = call(loader, options, bytes, image, NULL);
	vips_area_unref(VIPS_AREA(bytes));
	return failed ? NULL : *image;
}

VipsImage *original_load(struct original *original, double scale)
{
	char option[64] = "";
	switch (original->format->shortcut) {
	case SHRINKS_BY_HALVES: {
		/* The decoder's own shrinking is coarse, so the last factor of two is left to us.
		 */
		int shrink = 1;
		while (shrink < 8 && shrink * 4 * scale <= 1 &&
		       shrink * 4 <= MIN(original->width, original->height))
			shrink *= 2;
		snprintf(option, sizeof option, ",shrink=%d", shrink);
		break;
	}
	case SHRINKS_FREELY:
		if (scale < 0.5)
			snprintf(option, sizeof option, ",scale=%.9f", scale * 2);
		break;
	case DRAWS_AT_ANY_SCALE:
		scale = fmin(scale,
			     (double)LONGEST_DRAWING / MAX(original->width, original->height));
		/* libvips ignores a smaller scale. */
		if (original->format->paged)
			snprintf(option, sizeof option, ",page=%d,n=%d,scale=%.9f", original->page,
				 1 + original->more_pages, fmax(scale * PIXELS_A_POINT, 0.001));
		else
			snprintf(option, sizeof option, ",scale=%.9f", fmax(scale, 0.001));
		break;
	case NO_SHORTCUT:
		break;
	}
	return load(original, option);
}

static bool read_header(struct original *original, struct error *error)
{
	vips_error_clear();
	g_autofree char *page = original->format->paged
					? g_strdup_printf(",page=%d,n=%d,scale=%d", original->page,
							  1 + original->more_pages, PIXELS_A_POINT)
					: NULL;
	VipsImage *header = load(original, page ? page : "");
	if (!header)
		return original_blame(original, error);
	bool on_its_side = vips_image_get_orientation_swap(header);
	original->width = on_its_side ? header->Ysize : header->Xsize;
	original->height = on_its_side ? header->Xsize : header->Ysize;
	original->orientation = vips_image_get_orientation(header);
	original->has_alpha = !page && vips_image_hasalpha(header);
	/* Not vips_image_get_n_pages(), which takes a long document for one page. */
	if (page && vips_image_get_int(header, VIPS_META_N_PAGES, &original->pages))
		return original_blame(original, error);
	if (original->pages > PIXELS_MAX_PAGES)
		return error_set(error, "it has %d pages, and the limit is %d", original->pages,
				 PIXELS_MAX_PAGES);
	return true;
}

bool original_init(struct original *original, int fd, bool named_svg, struct error *error)
{
	if (!original_init_any_size(original, fd, named_svg, error))
		return false;
	if (!original->is_drawing &&
	    (double)original->width * original->height > MOST_MEGAPIXELS * 1e6)
		return error_set(error, "it is %dx%d, and the limit is %d megapixels",
				 original->width, original->height, MOST_MEGAPIXELS);
	return true;
}

bool original_init_any_size(struct original *original, int fd, bool named_svg, struct error *error)
{
	vips_error_clear();
	*original = (struct original){.owner = VIPS_OBJECT(vips_image_new()),
				      .source = vips_source_new_from_descriptor(fd)};
	if (!original->source)
		return error_set(error, "the file cannot be read");
	original->format = format_of(original->source, named_svg);
	if (!original->format)
		return error_set(error,
				 "it is not a picture in a known format (JPEG, PNG, WebP, GIF, "
				 "TIFF, SVG, AVIF, HEIC, JPEG XL, BMP or PDF)");
	original->is_drawing = original->format->shortcut == DRAWS_AT_ANY_SCALE;
	original->needs_files = original->format->needs_files;
	return read_header(original, error);
}

bool original_turn(struct original *original, int page, int more_pages, struct error *error)
{
	if (page == original->page && more_pages == original->more_pages)
		return true;
	if (page < 0 || more_pages < 0 || page + more_pages >= original->pages)
		return error_set(error, "it has no page %d", page + more_pages + 1);
	original->page = page;
	original->more_pages = more_pages;
	return read_header(original, error);
}

void original_finish(struct original *original)
{
	g_clear_object(&original->owner);
	g_clear_object(&original->source);
}

bool original_blame(const struct original *original, struct error *error)
{
	const char *complaint = vips_error_buffer();
	const char *name = original->format->name;
	if (original->format->paged && strstr(complaint, "encrypted"))
		return error_set(error,
				 "the PDF is locked with a password; save a copy without one");
	int length = (int)strcspn(complaint, "\n");
	return error_set(error, "the %s file is cut short or damaged%s%.*s%s", name,
			 length ? " (" : "", length, complaint, length ? ")" : "");
}
