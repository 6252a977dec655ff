#include "programs/vitrine-load/original.h"

#include <math.h>
#include <string.h>

#include "base/file-kind.h"
#include "base/peek.h"
#include "wire/pixels.h"

enum { MOST_MEGAPIXELS = 400, SHORTEST_DRAWING = 16, LONGEST_DRAWING = 32000 };
/* libvips rounds a page's size, and whole points are too coarse to fit it to a screen by. */
#define PIXELS_A_POINT 4

enum shortcut { NO_SHORTCUT, SHRINKS_BY_HALVES, SHRINKS_FREELY, DRAWS_AT_ANY_SCALE };

enum input { FROM_SOURCE, FROM_BYTES, FROM_PATH };

struct format {
	const char *name;
	const char *loader;
	enum shortcut shortcut;
	bool needs_files;
	enum input input;
	const char *type; /* for one that libvips cannot tell for itself */
	void (*read_colours)(struct declared *declared, int fd, VipsSource *source);
};

/* libvips knows many more, and a show has no business reaching those. */
enum { JPEG, PNG, WEBP, GIF, TIFF, JXL, HEIF, JP2, RADIANCE, EXR, BMP, PSD, ICO, PDF, SVG, TGA };
#define BY_MAGICK "magickload_buffer", .needs_files = true, FROM_BYTES
static const struct format formats[] = {
	[JPEG] = {"JPEG", "jpegload_source", SHRINKS_BY_HALVES},
	[PNG] = {"PNG", "pngload_source", .read_colours = declared_by_png},
	[WEBP] = {"WebP", "webpload_source", SHRINKS_FREELY},
	[GIF] = {"GIF", "gifload_source"},
	[TIFF] = {"TIFF", "tiffload_source", .read_colours = declared_by_tiff},
	[JXL] = {"JPEG XL", "jxlload_source", .read_colours = declared_by_jxl},
	[HEIF] = {"HEIF or AVIF", "heifload_source", .needs_files = true,
		  .read_colours = declared_by_heif},
	[JP2] = {"JPEG 2000", "jp2kload_source"},
	[RADIANCE] = {"Radiance", "radload_source", .type = "image/vnd.radiance"},
	[EXR] = {"OpenEXR", "openexrload", .needs_files = true, FROM_PATH, "image/x-exr",
		 declared_by_exr},
	[BMP] = {"BMP", BY_MAGICK, "image/bmp"},
	[PSD] = {"Photoshop", BY_MAGICK, "image/vnd.adobe.photoshop"},
	[ICO] = {"icon", BY_MAGICK, "image/vnd.microsoft.icon"},
	[PDF] = {"PDF", "pdfload_source", DRAWS_AT_ANY_SCALE, .needs_files = true},
	[SVG] = {"SVG", "svgload_source", DRAWS_AT_ANY_SCALE, .needs_files = true},
	[TGA] = {"TGA", BY_MAGICK, "image/x-tga"},
};

static bool is(const struct original *original, int format)
{
	return original->format == &formats[format];
}

/* Readers allow for a few stray bytes before it, as some web servers put there. */
static bool has_pdf_header(VipsSource *source)
{
	unsigned char *start;
	int64_t size = vips_source_sniff_at_most(source, &start, 1024);
	return size > 0 && memmem(start, size, "%PDF-", strlen("%PDF-"));
}

/* libvips does not know an animation's brand, though it reads the still that comes with one. */
static bool is_heif(const char *type)
{
	return g_str_equal(type, "image/avif") || g_str_equal(type, "image/heif");
}

static const struct format *format_of(VipsSource *source, const char *type, bool named_svg)
{
	for (const struct format *format = formats; format < formats + G_N_ELEMENTS(formats);
	     format++)
		if (vips_type_find("VipsOperation", format->loader) &&
		    ((format->type ? g_str_equal(format->type, type)
				   : vips_foreign_is_a_source(format->loader, source)) ||
		     (format == &formats[HEIF] && is_heif(type)) ||
		     (format == &formats[PDF] && !named_svg && has_pdf_header(source)) ||
		     (format == &formats[SVG] && named_svg)))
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
	g_autofree char *pages =
		original->pages || original->page || is(original, PDF)
			? g_strdup_printf(",page=%d,n=%d", original->page, 1 + original->more_pages)
			: NULL;
	g_autofree char *options =
		g_strconcat("[access=sequential,fail_on=truncated", pages ?: "", option, "]", NULL);
	const char *loader = original->format->loader;
	VipsImage **image = original_slot(original);
	if (original->format->input == FROM_SOURCE)
		return call(loader, options, original->source, image, NULL) ? NULL : *image;
	g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", original->fd);
	if (original->format->input == FROM_PATH)
		return call(loader, options, path, image, NULL) ? NULL : *image;

	VipsBlob *bytes = vips_source_map_blob(original->source);
	if (!bytes)
		return NULL;
	int failed = call(loader, options, bytes, image, NULL);
	vips_area_unref(VIPS_AREA(bytes));
	return failed ? NULL : *image;
}

/* From cairo's words of premultiplied ARGB to bytes of straight RGBA. */
static void straighten(uint8_t *pixels, size_t count)
{
	for (; count--; pixels += 4) {
		uint32_t word;
		memcpy(&word, pixels, sizeof word);
		uint32_t alpha = pixels[3] = word >> 24;
		for (int i = 0; i < 3; i++) {
			uint32_t value = word >> (16 - 8 * i) & 0xff;
			pixels[i] = alpha % 255 ? (value * 255 + alpha / 2) / alpha : value;
		}
	}
}

VipsImage *original_draw(struct original *original, struct box part, int width, int height)
{
	const struct drawing *drawing = &original->drawing;
	VipsImage *image = *original_slot(original) = vips_image_new_memory();
	vips_image_init_fields(image, width, height, 4, VIPS_FORMAT_UCHAR, VIPS_CODING_NONE,
			       VIPS_INTERPRETATION_sRGB, 1, 1);
	if (vips_image_write_prepare(image))
		return NULL;
	memset(image->data, 0, VIPS_IMAGE_SIZEOF_IMAGE(image));
	cairo_surface_t *surface = cairo_image_surface_create_for_data(
		image->data, CAIRO_FORMAT_ARGB32, width, height, 4 * width);
	cairo_t *cairo = cairo_create(surface);
	cairo_scale(cairo, width / (part.width * drawing->width),
		    height / (part.height * drawing->height));
	cairo_translate(cairo, -part.x * drawing->width, -part.y * drawing->height);
	bool painted = drawing_paint(drawing, cairo, &original->failure);
	cairo_destroy(cairo);
	cairo_surface_destroy(surface);
	straighten(image->data, (size_t)width * height);
	return painted ? image : NULL;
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
		if (is(original, SVG))
			return original_draw(original, BOX_UNIT,
					     MAX((int)lround(original->width * scale), 1),
					     MAX((int)lround(original->height * scale), 1));
		/* libvips ignores a smaller scale. */
		snprintf(option, sizeof option, ",scale=%.9f", fmax(scale * PIXELS_A_POINT, 0.001));
		break;
	case NO_SHORTCUT:
		break;
	}
	return load(original, option);
}

/* A fax has half as many rows to the inch as columns. Far more is a slip of some tool's. */
static double stretch_of(const struct original *original, const VipsImage *header)
{
	double stretch = header->Yres / header->Xres, excess = fmax(stretch, 1 / stretch);
	bool says = is(original, JPEG) || is(original, PNG) || is(original, TIFF);
	return says && excess > 1.02 && excess <= 8 ? stretch : 1;
}

static const char *lack_of(const struct original *original, VipsImage *header)
{
	if (is(original, HEIF) && !original->moves && vips_image_get_n_pages(header) > 1)
		return "its other pictures: only the main one is shown; export each by itself";
	if (header->Type == VIPS_INTERPRETATION_LABS && header->Bands > 3)
		return "its transparency, which cannot be read in Lab; save it in RGB";
	return NULL;
}

static bool read_header(struct original *original, struct error *error)
{
	vips_error_clear();
	VipsImage *header =
		load(original, is(original, PDF) ? ",scale=" G_STRINGIFY(PIXELS_A_POINT) : "");
	if (!header)
		return original_blame(original, error);
	/* Through ImageMagick 6, libvips gives it full black ink. */
	if (header->Type == VIPS_INTERPRETATION_CMYK && original->format->input == FROM_BYTES &&
	    g_type_from_name("VipsForeignLoadMagickBuffer"))
		return error_set(error,
				 "a %s file in CMYK cannot be read here; export it as JPEG or TIFF",
				 original->format->name);
	original->lack = lack_of(original, header);
	bool on_its_side = vips_image_get_orientation_swap(header);
	original->stretch = stretch_of(original, header);
	int across = (int)lround(header->Xsize * fmax(original->stretch, 1));
	int down = (int)lround(header->Ysize / fmin(original->stretch, 1));
	original->width = on_its_side ? down : across;
	original->height = on_its_side ? across : down;
	original->orientation = vips_image_get_orientation(header);
	original->has_alpha = !is(original, PDF) && vips_image_hasalpha(header);
	original->has_profile = vips_image_get_typeof(header, VIPS_META_ICC_NAME) ||
				header->Type == VIPS_INTERPRETATION_CMYK;
	original->declared = (struct declared){0};
	if (original->format->read_colours)
		original->format->read_colours(&original->declared, original->fd, original->source);
	declared_by_profile(&original->declared, header);
	/* Not vips_image_get_n_pages(), which takes a long document for one page. */
	if (original->pages && vips_image_get_int(header, VIPS_META_N_PAGES, &original->pages))
		return original_blame(original, error);
	if (original->pages > PIXELS_MAX_PAGES)
		return error_set(error, "it has %d pages, and the limit is %d", original->pages,
				 PIXELS_MAX_PAGES);
	return true;
}

/* An icon holds its picture in several sizes, each in an entry whose 0 means 256. */
static int largest_icon(int fd)
{
	struct peek peek = {fd, .little = true};
	int best = 0, widest = -1;
	for (int i = 0, count = (int)MIN(peek_number(&peek, 4, 2), 256); i < count; i++) {
		int width = (uint8_t)(peek_number(&peek, 6 + 16 * (uint64_t)i, 1) - 1);
		best = width >= widest ? i : best;
		widest = MAX(width, widest);
	}
	return best;
}

bool original_take_mended(struct original *original, GBytes *mended, struct error *error)
{
	g_clear_pointer(&original->svg, svg_destroy);
	struct drawing *drawing = &original->drawing;
	if (!drawing_init(drawing, original->fd, mended, error))
		return false;
	/* Its size is in whole pixels, which would give a very small or large one another shape. */
	double longer = fmax(drawing->width, drawing->height);
	double scale = CLAMP(longer, SHORTEST_DRAWING, LONGEST_DRAWING) / longer;
	original->width = MAX((int)lround(drawing->width * scale), 1);
	original->height = MAX((int)lround(drawing->height * scale), 1);
	return true;
}

static bool refuse(struct file_facts facts, struct error *error)
{
	if (facts.kind == FILE_RAW)
		return error_set(error, FILE_RAW_CAUSE);
	g_autofree char *format = file_facts_describe(facts);
	return error_set(error,
			 "it is not a picture in a known format (JPEG, PNG, WebP, GIF, TIFF, SVG, "
			 "AVIF, HEIC, JPEG XL, PDF and some rarer ones)%s%s",
			 format ? "; its format is: " : "", format ?: "");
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
				      .fd = fd,
				      .source = vips_source_new_from_descriptor(fd),
				      .stretch = 1,
				      .orientation = 1};
	if (!original->source)
		return error_set(error, "the file cannot be read");
	struct file_facts facts = file_facts_read(fd, NULL);
	original->format = facts.kind == FILE_RAW
				   ? NULL
				   : format_of(original->source, facts.type,
					       named_svg || facts.kind == FILE_DRAWING);
	if (!original->format)
		return refuse(facts, error);
	original->is_drawing = original->format->shortcut == DRAWS_AT_ANY_SCALE;
	original->needs_files = original->format->needs_files;
	original->moves = facts.kind == FILE_ANIMATION;
	original->pages = is(original, PDF) || (is(original, TIFF) && facts.kind == FILE_DOCUMENT);
	original->page = is(original, ICO) ? largest_icon(fd) : 0;
	if (!is(original, SVG))
		return read_header(original, error);
	g_autoptr(GBytes) file = drawing_map(fd);
	original->has_alpha = true;
	return (original->svg = svg_read(file, error));
}

bool original_turn(struct original *original, int page, int more_pages, struct error *error)
{
	if (page == 0 && more_pages == 0)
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
	g_clear_pointer(&original->svg, svg_destroy);
	drawing_finish(&original->drawing);
}

const char *original_plain_type(const struct original *original)
{
	bool plain = !original->has_profile && !declared_differs(&original->declared) &&
		     original->orientation == 1 && original->stretch == 1;
	return !plain               ? NULL
	       : is(original, JPEG) ? "image/jpeg"
	       : is(original, PNG)  ? "image/png"
				    : NULL;
}

bool original_is_lossy(const struct original *original)
{
	return is(original, JPEG) || is(original, HEIF);
}

/* The libraries have no codes for this, only words. */
static bool is_beyond_us(const char *complaint)
{
	return g_regex_match_simple("unsupported|not supported|not configured|not implemented|"
				    "no decod|cannot handle|can not handle|limit|not allowed",
				    complaint, G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

bool original_blame(const struct original *original, struct error *error)
{
	const char *complaint = vips_error_buffer();
	const char *name = original->format->name;
	if (original->failure.text[0])
		return error_set(error, "%s", original->failure.text);
	if (is(original, PDF) && strstr(complaint, "encrypted"))
		return error_set(error,
				 "the PDF is locked with a password; save a copy without one");
	if (original->moves && strstr(complaint, "No 'meta' box"))
		return error_set(
			error,
			"it is an animation with no still picture; play it with \"type = video\"");
	int length = (int)strcspn(complaint, "\n");
	return error_set(error, "the %s file %s%s%.*s%s", name,
			 is_beyond_us(complaint) ? "is of a kind that cannot be read here"
						 : "is cut short or damaged",
			 length ? " (" : "", length, complaint, length ? ")" : "");
}
