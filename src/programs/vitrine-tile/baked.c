/* Tiles of a baked page, with blue first. Those of a smaller level are made from the stored ones.
 */
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

#include <jpeglib.h>
#include <png.h>

#include "programs/vitrine-tile/source.h"
#include "wire/baked.h"
#include "wire/confine.h"

enum { HALF_STEP = TILE_STEP / 2 };

static struct {
	int file;
	struct baked *baked;
	struct jpeg_decompress_struct jpeg;
	struct jpeg_error_mgr jpeg_errors;
	jmp_buf escape;
	uint8_t packed[BAKED_MOST_PACKED], larger[BAKED_LEVELS][TILE_BYTES];
} page;

static void escape(G_GNUC_UNUSED j_common_ptr jpeg)
{
	longjmp(page.escape, 1);
}

static bool open_baked(const struct wire_message *request, struct pyramid_shape *shape,
		       struct error *error)
{
	int fd = request->fds[0];
	json_object_seed(0); /* which opens a file */
	if (!confine(0, error) || !(page.baked = baked_read(fd, error)))
		return false;
	page.file = fd;
	page.jpeg.err = jpeg_std_error(&page.jpeg_errors);
	page.jpeg_errors.error_exit = escape;
	jpeg_create_decompress(&page.jpeg);
	*shape = (struct pyramid_shape){page.baked->width, page.baked->height};
	return true;
}

static bool expand_jpeg(size_t size, uint8_t *bgra)
{
	struct jpeg_decompress_struct *jpeg = &page.jpeg;
	if (setjmp(page.escape))
		return false;
	jpeg_mem_src(jpeg, page.packed, size);
	jpeg_read_header(jpeg, true);
	if (jpeg->image_width != TILE_SIDE || jpeg->image_height != TILE_SIDE)
		return false;
	jpeg->out_color_space = JCS_EXT_BGRA;
	jpeg_start_decompress(jpeg);
	for (size_t y = 0; y < TILE_SIDE; y++)
		jpeg_read_scanlines(jpeg, &(JSAMPROW){bgra + y * TILE_SIDE * 4}, 1);
	return jpeg_finish_decompress(jpeg);
}

static bool expand_png(size_t size, uint8_t *bgra)
{
	png_image png = {.version = PNG_IMAGE_VERSION};
	bool fits = png_image_begin_read_from_memory(&png, page.packed, size) &&
		    png.width == TILE_SIDE && png.height == TILE_SIDE;
	png.format = PNG_FORMAT_BGRA;
	fits = fits && png_image_finish_read(&png, NULL, bgra, 0, NULL);
	png_image_free(&png);
	return fits;
}

static bool expand(const struct baked_tile *tile, uint8_t *bgra)
{
	if (tile->size == 0) {
		const uint8_t pixel[] = {tile->mean[2], tile->mean[1], tile->mean[0],
					 tile->mean[3]};
		for (size_t at = 0; at < TILE_BYTES; at += 4)
			memcpy(bgra + at, pixel, 4);
		return true;
	}
	if (!baked_read_tile(tile, page.file, page.packed))
		return false;
	return (png_sig_cmp(page.packed, 0, tile->size) ? expand_jpeg : expand_png)(tile->size,
										    bgra);
}

/* Into a quarter of `bgra`, and on to its edges, where later quarters will overwrite it. */
static void halve(const uint8_t *larger, uint8_t *bgra, int across, int down)
{
	for (int y = down ? HALF_STEP + 1 : 0; y < TILE_SIDE; y++) {
		for (int x = across ? HALF_STEP + 1 : 0; x < TILE_SIDE; x++) {
			int sums[4] = {2, 2, 2, 2};
			for (int i = 0; i < 4; i++) {
				int column = 2 * (x - across * HALF_STEP) - i % 2;
				int row = 2 * (y - down * HALF_STEP) - i / 2;
				int at = CLAMP(row, 0, TILE_SIDE - 1) * TILE_SIDE +
					 CLAMP(column, 0, TILE_SIDE - 1);
				for (int band = 0; band < 4; band++)
					sums[band] += larger[4 * at + band];
			}
			for (int band = 0; band < 4; band++)
				bgra[4 * (y * TILE_SIDE + x) + band] = sums[band] / 4;
		}
	}
}

static bool has_tile(const struct baked_layer *layer, struct tile_key key)
{
	return key.column >= 0 && key.column < pyramid_span(layer->area.width, key.level) &&
	       key.row >= 0 && key.row < pyramid_span(layer->area.height, key.level);
}

static bool make(const struct baked_layer *layer, struct tile_key key, uint8_t *bgra)
{
	if (key.level == 0)
		return expand(baked_tile_at(page.baked, layer, key.column, key.row), bgra);
	for (int i = 0; i < 4; i++) {
		struct tile_key part = {key.level - 1, 2 * key.column + i % 2, 2 * key.row + i / 2};
		if (!has_tile(layer, part))
			continue;
		if (!make(layer, part, page.larger[part.level]))
			return false;
		halve(page.larger[part.level], bgra, i % 2, i / 2);
	}
	return true;
}

static bool fill_baked(struct tile_key key, uint8_t *bgra, struct error *error)
{
	unsigned index = (unsigned)key.level / BAKED_LEVELS;
	key.level %= BAKED_LEVELS;
	if (index >= page.baked->layers->len ||
	    !has_tile(BAKED_ITEM(page.baked, layer, index), key))
		return error_set(error, "its baked file has changed");
	return make(BAKED_ITEM(page.baked, layer, index), key, bgra) ||
	       error_set(error, BAKED_DAMAGED);
}

const struct source baked_source = {open_baked, fill_baked};
