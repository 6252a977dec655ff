/* Tiles from a pyramid's file. */
#include <stdio.h>
#include <unistd.h>

#include <glib.h>
#include <jpeglib.h>

#include "base/checksum.h"
#include "programs/vitrine-tile/source.h"
#include "wire/confine.h"

#define DAMAGED "its stored tiles are damaged"

static struct {
	int file;
	struct pyramid_header header;
	struct jpeg_decompress_struct jpeg;
	struct jpeg_error_mgr jpeg_errors; /* which end the program */
	uint8_t packed[4 * TILE_BYTES], alpha[TILE_BYTES / 4];
} stored;

static bool open_stored(const struct wire_message *request, struct pyramid_shape *shape,
			struct error *error)
{
	int fd = request->fds[0];
	if (!confine(0, error))
		return false;
	if (!pyramid_read_header(fd, &stored.header))
		return error_set(error, DAMAGED);
	stored.file = fd;
	stored.jpeg.err = jpeg_std_error(&stored.jpeg_errors);
	jpeg_create_decompress(&stored.jpeg);
	*shape = stored.header.shape;
	return true;
}

static bool expand(const uint8_t *packed, size_t size, uint8_t *pixels, size_t bands)
{
	struct jpeg_decompress_struct *jpeg = &stored.jpeg;
	jpeg_mem_src(jpeg, packed, size);
	jpeg_read_header(jpeg, true);
	if (jpeg->image_width != TILE_SIDE || jpeg->image_height != TILE_SIDE)
		return false;
	jpeg->out_color_space = bands == 1 ? JCS_GRAYSCALE : JCS_EXT_RGBA;
	jpeg_start_decompress(jpeg);
	for (size_t y = 0; y < TILE_SIDE; y++)
		jpeg_read_scanlines(jpeg, &(JSAMPROW){pixels + y * TILE_SIDE * bands}, 1);
	return jpeg_finish_decompress(jpeg);
}

static bool read_tile(struct tile_key key, struct pyramid_entry *entry)
{
	int64_t at = (int64_t)(sizeof stored.header +
			       pyramid_index(stored.header.shape, key) * sizeof *entry);
	if (pread64(stored.file, entry, sizeof *entry, at) != sizeof *entry)
		return false;
	uint64_t size = (uint64_t)entry->color_size + entry->alpha_size;
	return size && size <= sizeof stored.packed &&
	       pread64(stored.file, stored.packed, size, entry->offset) == (ssize_t)size &&
	       checksum(stored.packed, size) == entry->checksum;
}

static bool fill_stored(struct tile_key key, uint8_t *rgba, struct error *error)
{
	struct pyramid_entry entry;
	if (!read_tile(key, &entry) || !expand(stored.packed, entry.color_size, rgba, 4) ||
	    (entry.alpha_size &&
	     !expand(stored.packed + entry.color_size, entry.alpha_size, stored.alpha, 1)))
		return error_set(error, DAMAGED);
	/* Compression may have left a colour above its alpha, which would glow. */
	for (size_t i = 0; entry.alpha_size && i < TILE_BYTES; i++)
		rgba[i] = MIN(rgba[i], stored.alpha[i / 4]);
	return true;
}

const struct source stored_source = {open_stored, fill_stored};
