#include "base/file-kind.h"

#include <fcntl.h>
#include <gio/gio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/model-format.h"
#include "base/peek.h"

/* Enough for a GIF whose first frame takes 16 MB; a larger one is a picture. */
enum { MOST_STEPS = 1 << 16 };

#define UNKNOWN "application/octet-stream"
#define RAW "image/x-dcraw"

/* Animations. */

static uint64_t gif_palette_size(struct peek *peek, uint64_t flags_at)
{
	uint64_t flags = peek_number(peek, flags_at, 1);
	return flags & 0x80 ? 6U << (flags & 7) : 0;
}

static enum file_kind gif_kind(struct peek *peek)
{
	enum { IMAGE = 0x2c, EXTENSION = 0x21 };
	uint64_t at = 13 + gif_palette_size(peek, 10);
	for (int images = 0; peek_goes_on(peek, at); at++) {
		uint64_t block = peek_number(peek, at, 1);
		if (block == IMAGE && ++images == 2)
			return FILE_ANIMATION;
		if (block != IMAGE && block != EXTENSION)
			break;
		at += block == IMAGE ? 11 + gif_palette_size(peek, at + 9) : 2;
		while (peek_goes_on(peek, at) && peek_number(peek, at, 1))
			at += 1 + peek_number(peek, at, 1);
	}
	return FILE_PICTURE;
}

static enum file_kind png_kind(struct peek *peek)
{
	uint64_t control = peek_png_chunk(peek, "acTL");
	return control && peek_number(peek, control, 4) > 1 ? FILE_ANIMATION : FILE_PICTURE;
}

static enum file_kind webp_kind(struct peek *peek)
{
	return peek_has(peek, 12, "VP8X") && peek_number(peek, 20, 1) & 2 ? FILE_ANIMATION
									  : FILE_PICTURE;
}

static enum file_kind heif_kind(struct peek *peek)
{
	for (uint64_t at = 8, end = peek_number(peek, 0, 4); at < end && peek_goes_on(peek, at);
	     at += 4)
		if (peek_has(peek, at, "avis") || peek_has(peek, at, "msf1"))
			return FILE_ANIMATION;
	return FILE_PICTURE;
}

/* JPEG XL packs its fields from each byte's least bit. */
struct bits {
	struct peek *peek;
	uint64_t at;
};

static unsigned take_bits(struct bits *bits, unsigned count)
{
	unsigned value = 0;
	for (unsigned i = 0; i < count; i++, bits->at++)
		value |= (peek_number(bits->peek, bits->at / 8, 1) >> bits->at % 8 & 1) << i;
	return value;
}

/* A height, and then a ratio or a width. `widths` are those of the four forms of a side. */
static void skip_jxl_size(struct bits *bits, const unsigned *small_widths, const unsigned *widths)
{
	bool small = take_bits(bits, 1);
	for (int side = 0; side < 2 && !(side && take_bits(bits, 3)); side++)
		take_bits(bits, !small         ? widths[take_bits(bits, 2)]
				: small_widths ? small_widths[take_bits(bits, 2)]
					       : 5);
}

static uint64_t find_jxl_codestream(struct peek *peek)
{
	if (peek_has(peek, 0, "\xff\x0a"))
		return 0;
	for (uint64_t at = 0; peek_goes_on(peek, at);) {
		uint64_t size = peek_number(peek, at, 4), head = size == 1 ? 16 : 8;
		if (peek_has(peek, at + 4, "jxlc") || peek_has(peek, at + 4, "jxlp"))
			return at + head + (peek_has(peek, at + 4, "jxlp") ? 4 : 0);
		at += CLAMP(size == 1 ? peek_number(peek, at + 8, 8) : size, head, PEEK_FARTHEST);
	}
	return PEEK_FARTHEST;
}

static enum file_kind jxl_kind(struct peek *peek)
{
	static const unsigned sides[] = {9, 13, 18, 30};
	struct bits bits = {peek, 8 * (find_jxl_codestream(peek) + 2)};
	skip_jxl_size(&bits, NULL, sides);
	bool all_default = take_bits(&bits, 1);
	if (all_default || !take_bits(&bits, 1))
		return FILE_PICTURE;
	take_bits(&bits, 3); /* orientation */
	if (take_bits(&bits, 1))
		skip_jxl_size(&bits, NULL, sides); /* the size at which to show it */
	if (take_bits(&bits, 1))                   /* that of a preview */
		skip_jxl_size(&bits, (unsigned[]){0, 0, 5, 9}, (unsigned[]){6, 8, 10, 12});
	return take_bits(&bits, 1) ? FILE_ANIMATION : FILE_PICTURE;
}

/* TIFF. */

enum { TAG_ROLE = 254, TAG_WIDTH = 256, TAG_TILES = 322, TAG_CHILDREN = 330, TAG_DNG = 50706 };
enum { ROLE_REDUCED = 1, ROLE_MASK = 4 };

static uint64_t tiff_next(struct peek *peek, uint64_t directory, bool big)
{
	uint64_t end = big ? directory + 8 + 20 * peek_number(peek, directory, 8)
			   : directory + 2 + 12 * peek_number(peek, directory, 2);
	return peek_number(peek, end, big ? 8 : 4);
}

/* Many raw files are TIFFs that begin with a thumbnail. A later picture is no page if it is a
 * thumbnail, a mask, or a smaller level of a tiled scan. */
static enum file_kind tiff_kind(struct peek *peek)
{
	enum { MOST_LOOKED_AT = 32 };
	bool big;
	uint64_t first = peek_tiff_begin(peek, &big);
	if (peek_has(peek, 8, "CR\2") || peek_tiff_tag(peek, first, TAG_DNG, big) ||
	    (peek_tiff_number(peek, first, TAG_ROLE, big) & ROLE_REDUCED &&
	     peek_tiff_tag(peek, first, TAG_CHILDREN, big)))
		return FILE_RAW;
	uint64_t quarters = peek_tiff_tag(peek, first, TAG_TILES, big) ? 3 : 1;
	uint64_t too_narrow = peek_tiff_number(peek, first, TAG_WIDTH, big) * quarters / 4,
		 next = first;
	for (int i = 0; i < MOST_LOOKED_AT && (next = tiff_next(peek, next, big)); i++)
		if (!(peek_tiff_number(peek, next, TAG_ROLE, big) & (ROLE_REDUCED | ROLE_MASK)) &&
		    peek_tiff_number(peek, next, TAG_WIDTH, big) > too_narrow)
			return FILE_DOCUMENT;
	return FILE_PICTURE;
}

/* Types. */

/* The first that a type is, or is a kind of. */
static const struct {
	const char *type;
	enum file_kind kind;
	enum file_kind (*look_closer)(struct peek *peek);
} kinds[] = {
	{"video/x-mjpeg", FILE_CLIP},
	{"image/jpeg", FILE_PICTURE},
	{"image/png", .look_closer = png_kind},
	{"image/gif", .look_closer = gif_kind},
	{"image/webp", .look_closer = webp_kind},
	{"image/avif", .look_closer = heif_kind},
	{"image/heif", .look_closer = heif_kind},
	{"image/jxl", .look_closer = jxl_kind},
	{RAW, FILE_RAW},
	{"image/tiff", .look_closer = tiff_kind},
	{"image/bmp", FILE_PICTURE},
	{"image/jp2", FILE_PICTURE},
	{"image/jpx", FILE_PICTURE},
	{"image/x-jp2-codestream", FILE_PICTURE},
	{"image/x-exr", FILE_PICTURE},
	{"image/vnd.radiance", FILE_PICTURE},
	{"image/vnd.adobe.photoshop", FILE_PICTURE},
	{"image/vnd.microsoft.icon", FILE_PICTURE},
	{"image/x-tga", FILE_PICTURE},
	{"image/svg+xml", FILE_DRAWING},
	{"application/pdf", FILE_DOCUMENT},
	{"text/html", FILE_HTML},
	{"text/plain", FILE_OTHER}, /* playlists, though some are called video */
	{"application/x-matroska", FILE_CLIP},
	{"application/vnd.ms-asf", FILE_CLIP},
	{"application/mxf", FILE_CLIP},
};

static enum file_kind kind_of(const char *type, struct peek *peek)
{
	for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
		if (g_content_type_is_a(type, kinds[i].type))
			return kinds[i].look_closer ? kinds[i].look_closer(peek) : kinds[i].kind;
	return g_str_has_prefix(type, "video/")   ? FILE_CLIP
	       : g_str_has_prefix(type, "audio/") ? FILE_SOUND
						  : FILE_OTHER;
}

/* H.264 or HEVC with no container: a start code, and then a unit with which a stream may begin. */
static bool is_bare_stream(struct peek *peek)
{
	uint64_t at = peek_number(peek, 0, 4) == 1 ? 4 : peek_number(peek, 0, 3) == 1 ? 3 : 0;
	uint64_t unit = peek_number(peek, at, 1), h264 = unit & 0x9f, hevc = unit >> 1;
	return at && (h264 == 6 || h264 == 7 || h264 == 9 || hevc == 32 || hevc == 35);
}

static const char *type_that_the_database_lacks(struct peek *peek)
{
	if (peek_has(peek, 4, "ftyp"))
		return peek_has(peek, 8, "crx ") ? RAW : "video/mp4";
	if (peek_has(peek, 0, "#?RADIANCE") || peek_has(peek, 0, "#?RGBE"))
		return "image/vnd.radiance";
	if (peek_number(peek, 0, 4) == 0x49492b00 || peek_number(peek, 0, 4) == 0x4d4d002b)
		return "image/tiff"; /* BigTIFF */
	if (peek_has(peek, 0, "DKIF"))
		return "video/x-ivf";
	if (peek_has(peek, 0, "YUV4MPEG2 "))
		return "video/x-yuv4mpeg";
	if (peek_has(peek, 0, "nut/multimedia container"))
		return "video/x-nut";
	return is_bare_stream(peek) ? "video/h264" : NULL;
}

static const char *guess(const char *name, const uint8_t *bytes, size_t size)
{
	/* Or GLib would set them for the first description, read its database again, and leak. */
	g_content_type_get_mime_dirs();
	g_autofree char *type = g_content_type_guess(name, bytes, size, NULL);
	return g_intern_string(type);
}

static bool is_model(struct peek *peek)
{
	struct stat file;
	return peek_bytes(peek, 0, 1) && fstat(peek->fd, &file) == 0 &&
	       model_format_of((const char *)peek->window, peek->size, file.st_size, "");
}

struct file_facts file_facts_read(int fd, const char *name)
{
	struct peek peek = {fd, MOST_STEPS};
	if (!peek_bytes(&peek, 0, 1))
		return (struct file_facts){FILE_OTHER, UNKNOWN};
	const char *type = guess(NULL, peek.window, peek.size);
	const char *named = name ? guess(name, NULL, 0) : UNKNOWN;
	/* A raw file may begin as a TIFF does, and a stream of JPEGs as one does. */
	if ((g_content_type_is_a(type, "image/tiff") && g_content_type_is_a(named, RAW)) ||
	    (g_str_equal(type, "image/jpeg") && g_str_equal(named, "video/x-mjpeg")))
		type = named;
	/* Words may begin as a format does: "GIF89a", or "The free" as QuickTime. */
	bool is_words =
		g_content_type_is_a(named, "text/plain") && !memchr(peek.window, 0, peek.size);
	enum file_kind kind = kind_of(type, &peek);
	if (is_words && file_is_pixels(kind))
		return (struct file_facts){FILE_OTHER, named};
	const char *lacking = kind == FILE_OTHER ? type_that_the_database_lacks(&peek) : NULL;
	if (lacking)
		return (struct file_facts){kind_of(lacking, &peek), g_intern_string(lacking)};
	if (kind == FILE_OTHER && is_model(&peek))
		kind = FILE_MODEL;
	/* A Word file is a zip, and only its name says which. */
	if (kind == FILE_OTHER && g_content_type_is_a(named, type) &&
	    !g_str_has_prefix(named, "image/") && !g_str_has_prefix(named, "video/"))
		type = named;
	return (struct file_facts){
		kind == FILE_OTHER && g_content_type_is_a(named, RAW) ? FILE_RAW : kind, type};
}

struct file_facts file_facts_at(const char *path)
{
	/* Only an ordinary file is opened: a device may do something when it is. */
	struct stat file;
	auto_close int fd = stat(path, &file) == 0 && S_ISREG(file.st_mode)
				    ? open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)
				    : -1;
	g_autofree char *name = g_path_get_basename(path);
	return file_facts_read(fd, name);
}

char *file_facts_describe(struct file_facts facts)
{
	return g_content_type_is_unknown(facts.type) ? NULL
						     : g_content_type_get_description(facts.type);
}
