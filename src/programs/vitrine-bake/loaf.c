#include "programs/vitrine-bake/loaf.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <jpeglib.h>
#include <png.h>

#include "base/checksum.h"
#include "base/descriptor.h"
#include "base/text.h"
#include "wire/blob.h"

enum { JPEG_QUALITY = 95, MOST_NOTES = 100, TILE_PIXELS = TILE_SIDE * TILE_SIDE };
/* Type and drawings are kept exact, unless that takes so many times the room of a JPEG. */
enum { PRICE_OF_EXACTNESS = 2 };

struct loaf *loaf_create(int width, int height)
{
	struct loaf *loaf = g_new(struct loaf, 1);
	*loaf = (struct loaf){
		width,
		height,
		json_object(),
		json_array(),
		json_array(),
		.bytes = g_byte_array_new(),
		.tiles = g_array_new(FALSE, FALSE, sizeof(struct baked_tile)),
		.packed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
	g_byte_array_set_size(loaf->bytes, sizeof(struct baked_header));
	return loaf;
}

void loaf_destroy(struct loaf *loaf)
{
	json_decref(loaf->sources);
	json_decref(loaf->notes);
	json_decref(loaf->states);
	g_byte_array_unref(loaf->bytes);
	g_array_unref(loaf->tiles);
	g_hash_table_unref(loaf->packed);
	g_free(loaf);
}

void loaf_note(struct loaf *loaf, const char *format, ...)
{
	va_list arguments;
	va_start(arguments, format);
	g_autofree char *whole = g_strdup_vprintf(format, arguments);
	va_end(arguments);
	struct error note;
	error_set(&note, "%.500s", json_array_size(loaf->notes) < MOST_NOTES ? whole : "and more");
	for (char *c = note.text; *c; c++)
		*c = g_ascii_iscntrl(*c) ? ' ' : *c;
	for (size_t i = 0; i < json_array_size(loaf->notes); i++)
		if (g_str_equal(json_string_value(json_array_get(loaf->notes, i)), note.text))
			return;
	json_array_append_new(loaf->notes, json_string(note.text));
}

static size_t pack_jpeg(const uint8_t *rgba, uint8_t *packed)
{
	struct jpeg_error_mgr errors;
	struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
	unsigned long size = BAKED_MOST_PACKED;
	jpeg_create_compress(&jpeg);
	jpeg_mem_dest(&jpeg, &packed, &size);
	jpeg.image_width = jpeg.image_height = TILE_SIDE;
	jpeg.input_components = 4;
	jpeg.in_color_space = JCS_EXT_RGBA;
	jpeg_set_defaults(&jpeg);
	jpeg_set_quality(&jpeg, JPEG_QUALITY, true);
	jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1; /* sharp colour */
	jpeg_start_compress(&jpeg, true);
	for (size_t y = 0; y < TILE_SIDE; y++)
		jpeg_write_scanlines(&jpeg, &(JSAMPROW){(uint8_t *)rgba + y * TILE_SIDE * 4}, 1);
	jpeg_finish_compress(&jpeg);
	jpeg_destroy_compress(&jpeg);
	return size;
}

static size_t pack_png(const uint8_t *rgba, uint8_t *packed)
{
	png_image png = {.version = PNG_IMAGE_VERSION,
			 .width = TILE_SIDE,
			 .height = TILE_SIDE,
			 .format = PNG_FORMAT_RGBA,
			 .flags = PNG_IMAGE_FLAG_FAST};
	png_alloc_size_t size = BAKED_MOST_PACKED;
	if (!png_image_write_to_memory(&png, packed, &size, false, rgba, 0, NULL))
		g_error("cannot write a PNG: %s", png.message);
	return size;
}

static struct baked_tile pack(struct loaf *loaf, const uint8_t *rgba)
{
	struct baked_tile tile = {0};
	unsigned sums[4] = {0};
	memset(tile.clear, TILE_SIDE - 1, sizeof tile.clear);
	for (int i = 0; i < TILE_PIXELS; i++) {
		int x = i % TILE_SIDE, y = i / TILE_SIDE;
		const int margins[] = {x, y, TILE_SIDE - 1 - x, TILE_SIDE - 1 - y};
		for (int j = 0; j < 4; j++) {
			sums[j] += rgba[4 * i + j];
			if (rgba[4 * i + 3] > 0)
				tile.clear[j] = MIN(tile.clear[j], margins[j]);
		}
	}
	for (int band = 0; band < 4; band++)
		tile.mean[band] = sums[band] / TILE_PIXELS;

	static uint8_t exact[BAKED_MOST_PACKED], rough[BAKED_MOST_PACKED];
	size_t exact_size = pack_png(rgba, exact);
	size_t rough_size = tile.mean[3] == 255 ? pack_jpeg(rgba, rough) : exact_size;
	const uint8_t *packed = exact_size <= PRICE_OF_EXACTNESS * rough_size ? exact : rough;
	tile.size = packed == exact ? exact_size : rough_size;
	tile.offset = loaf->bytes->len;
	tile.checksum = checksum(packed, tile.size);
	g_byte_array_append(loaf->bytes, packed, tile.size);
	return tile;
}

struct baked_tile loaf_add_tile(struct loaf *loaf, const uint8_t *rgba)
{
	if (memcmp(rgba, rgba + 4, TILE_BYTES - 4) == 0)
		return (struct baked_tile){.mean = {rgba[0], rgba[1], rgba[2], rgba[3]}};
	g_autofree char *digest = g_compute_checksum_for_data(BAKED_SUM, rgba, TILE_BYTES);
	const struct baked_tile *twin = g_hash_table_lookup(loaf->packed, digest);
	struct baked_tile tile = twin ? *twin : pack(loaf, rgba);
	if (!twin)
		g_hash_table_insert(loaf->packed, g_steal_pointer(&digest),
				    g_memdup2(&tile, sizeof tile));
	return tile;
}

bool loaf_is_full(const struct loaf *loaf)
{
	return loaf->bytes->len > BAKED_MOST_BYTES || loaf->tiles->len > BAKED_MOST_TILES;
}

static bool is_readable(const GByteArray *bytes, struct error *error)
{
	auto_close int fd = blob_create(error);
	if (fd < 0)
		return false;
	struct baked *baked =
		blob_write(fd, bytes->data, bytes->len) ? baked_read(fd, error) : NULL;
	bool readable = baked != NULL;
	baked_destroy(baked);
	return readable || error_set(error, "it has too many links, or parts too far off the page");
}

size_t loaf_write(struct loaf *loaf, const char *path, struct error *error)
{
	json_auto_t *index = json_pack("{si si sb sO sO sO}", "width", loaf->width, "height",
				       loaf->height, "rtl", loaf->right_to_left, "sources",
				       loaf->sources, "notes", loaf->notes, "states", loaf->states);
	g_autofree char *text = json_dumps(index, JSON_COMPACT | JSON_SORT_KEYS);
	GByteArray *bytes = loaf->bytes;
	struct baked_header header = {BAKED_MAGIC, BAKED_FORMAT, bytes->len, loaf->tiles->len,
				      strlen(text)};
	g_byte_array_append(bytes, (uint8_t *)loaf->tiles->data,
			    loaf->tiles->len * sizeof(struct baked_tile));
	g_byte_array_append(bytes, (uint8_t *)text, header.index_size);
	header.checksum =
		checksum(bytes->data + header.table_offset, bytes->len - header.table_offset);
	memcpy(bytes->data, &header, sizeof header);
	return is_readable(bytes, error) && text_write(path, bytes->data, bytes->len, 0644, error)
		       ? bytes->len
		       : 0;
}
