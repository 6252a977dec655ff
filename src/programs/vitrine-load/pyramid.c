/* Each level holds one tile's height of rows. A row that completes a band of tiles has them
 * written, and one that completes a pair sends their average up to the next level. Rows come in the
 * order in which they are stored, which for a turned picture is from the bottom or from a side. */
#include "programs/vitrine-load/pyramid.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include <jpeglib.h>

#include "base/checksum.h"
#include "base/clock.h"
#include "base/disk.h"
#include "programs/vitrine-load/develop.h"
#include "programs/vitrine-load/linked.h"
#include "wire/confine.h"

enum { COLOR_QUALITY = 93, ALPHA_QUALITY = 100 };
enum { PAGE_LENGTH = 8192 }; /* for a PDF, which has no pixels of its own */
#define REPORT_EVERY (250 * MILLISECOND)

struct level {
	int length, rows; /* along a stored row, and across them */
	uint8_t *ring;
};

struct mason {
	int file;
	int64_t most_bytes, reported;
	struct pyramid_header header;
	bool transposed, mirrored, upward;
	int bands, top;
	struct level levels[PYRAMID_MOST_LEVELS];
	struct jpeg_compress_struct jpeg;
	struct jpeg_error_mgr jpeg_errors;
	uint8_t *tile, *alpha, *packed;
	struct error *error;
	bool failed;
};

/* Far more than noise takes at the best quality. */
enum { MOST_PACKED = 4 * TILE_BYTES };

static uint8_t *row_of(const struct mason *mason, const struct level *level, int row)
{
	return level->ring + (size_t)(row % TILE_SIDE) * level->length * mason->bands;
}

static void fail_to_store(struct mason *mason, bool cramped)
{
	if (mason->failed)
		return;
	mason->failed = true;
	if (!cramped) {
		error_set(mason->error, "its tiles cannot be stored: %m");
		return;
	}
	wire_send(WIRE_SOCKET, PYRAMID_CRAMPED, NULL, 0, NULL, 0);
	error_set(mason->error,
		  "its tiles need more than the %.0f MB that the disk can spare for them",
		  mason->header.file_size / 1e6);
}

static void put(struct mason *mason, const void *bytes, size_t size, int64_t offset)
{
	if (mason->failed)
		return;
	errno = ENOSPC; /* what a short write means */
	if (pwrite64(mason->file, bytes, size, offset) != (ssize_t)size)
		fail_to_store(mason, errno == ENOSPC);
}

static uint32_t compress(struct mason *mason, uint8_t *pixels, int bands, uint8_t *packed)
{
	struct jpeg_compress_struct *jpeg = &mason->jpeg;
	unsigned long size = MOST_PACKED / 2;
	jpeg_mem_dest(jpeg, &packed, &size);
	jpeg->image_width = jpeg->image_height = TILE_SIDE;
	jpeg->input_components = bands;
	jpeg->in_color_space = bands == 1 ? JCS_GRAYSCALE : JCS_RGB;
	jpeg_set_defaults(jpeg);
	jpeg_set_quality(jpeg, bands == 1 ? ALPHA_QUALITY : COLOR_QUALITY, true);
	jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1; /* sharp colour */
	jpeg_start_compress(jpeg, true);
	for (size_t y = 0; y < TILE_SIDE; y++)
		jpeg_write_scanlines(jpeg, &(JSAMPROW){pixels + y * TILE_SIDE * bands}, 1);
	jpeg_finish_compress(jpeg);
	return (uint32_t)size;
}

/* Past the picture's edge its last pixel is repeated. Returns whether the tile is opaque. */
static bool cut_tile(struct mason *mason, const struct level *level, int along, int across)
{
	size_t step = mason->transposed ? TILE_SIDE : 1, bands = mason->bands;
	int left = along * TILE_STEP - 1, least = 255;
	bool plain = step == 1 && bands == 3 && left >= 0 && left + TILE_SIDE <= level->length;
	for (int y = 0; y < TILE_SIDE; y++) {
		const uint8_t *row =
			row_of(mason, level, CLAMP(across * TILE_STEP - 1 + y, 0, level->rows - 1));
		size_t to = mason->transposed ? y : y * TILE_SIDE;
		if (plain)
			memcpy(mason->tile + to * 3, row + left * bands, TILE_SIDE * bands);
		for (int x = 0; !plain && x < TILE_SIDE; x++, to += step) {
			const uint8_t *pixel = row + CLAMP(left + x, 0, level->length - 1) * bands;
			memcpy(mason->tile + to * 3, pixel, 3);
			mason->alpha[to] = bands == 4 ? pixel[3] : 255;
			least = MIN(least, mason->alpha[to]);
		}
	}
	return least == 255;
}

static void write_tile(struct mason *mason, int level, int along, int across)
{
	struct pyramid_header *header = &mason->header;
	bool opaque = cut_tile(mason, &mason->levels[level], along, across);
	struct pyramid_entry entry = {.offset = header->file_size};
	entry.color_size = compress(mason, mason->tile, 3, mason->packed);
	if (!opaque)
		entry.alpha_size =
			compress(mason, mason->alpha, 1, mason->packed + entry.color_size);
	size_t size = entry.color_size + entry.alpha_size;
	entry.checksum = checksum(mason->packed, size);
	if (header->file_size + (int64_t)size > mason->most_bytes)
		fail_to_store(mason, true);

	struct tile_key key = {level, mason->transposed ? across : along,
			       mason->transposed ? along : across};
	put(mason, mason->packed, size, entry.offset);
	put(mason, &entry, sizeof entry,
	    (int64_t)(sizeof *header + pyramid_index(header->shape, key) * sizeof entry));
	header->file_size += (int64_t)size;
	header->shape.transparent |= !opaque;
}

static void write_bands_ending_at(struct mason *mason, int index, int row)
{
	const struct level *level = &mason->levels[index];
	for (int band = MAX(row - 1, 0) / TILE_STEP;
	     band <= MIN(row + 1, level->rows - 1) / TILE_STEP; band++) {
		int last = mason->upward ? MAX(band * TILE_STEP - 1, 0)
					 : MIN((band + 1) * TILE_STEP, level->rows - 1);
		for (int along = 0;
		     row == last && along * TILE_STEP < level->length && !mason->failed; along++)
			write_tile(mason, index, along, band);
	}
}

static inline void halve(uint8_t *to, const uint8_t *a, const uint8_t *b, int length, int bands)
{
	for (int x = 0; x < length; x += 2, a += 2 * bands, b += 2 * bands) {
		int next = x + 1 < length ? bands : 0;
		for (int i = 0; i < bands; i++)
			*to++ = (a[i] + a[next + i] + b[i] + b[next + i] + 2) / 4;
	}
}

/* That row of level 0 has been filled. */
static void climb(struct mason *mason, int row)
{
	for (int index = 0;; index++, row /= 2) {
		const struct level *level = &mason->levels[index];
		write_bands_ending_at(mason, index, row);
		int first = row & ~1, second = MIN(row | 1, level->rows - 1);
		if (index == mason->top || row != (mason->upward ? first : second))
			return;
		uint8_t *to = row_of(mason, level + 1, row / 2);
		const uint8_t *a = row_of(mason, level, first), *b = row_of(mason, level, second);
		/* Apart, so that each is unrolled. */
		if (mason->bands == 3)
			halve(to, a, b, level->length, 3);
		else
			halve(to, a, b, level->length, 4);
	}
}

static void take_row(struct mason *mason, const uint8_t *from, int stored_row)
{
	const struct level *level = mason->levels;
	int row = mason->upward ? level->rows - 1 - stored_row : stored_row;
	size_t bands = mason->bands, length = level->length;
	uint8_t *to = row_of(mason, level, row);
	if (!mason->mirrored)
		memcpy(to, from, length * bands);
	for (size_t x = 0; mason->mirrored && x < length; x++)
		memcpy(to + x * bands, from + (length - 1 - x) * bands, bands);
	for (uint8_t *pixel = to; bands == 4 && pixel < to + length * 4; pixel += 4)
		for (int i = 0; i < 3 && pixel[3] < 255; i++)
			pixel[i] = (pixel[i] * pixel[3] + 127) / 255;
	climb(mason, row);
}

static int take_strip(VipsRegion *region, VipsRect *area, void *data)
{
	struct mason *mason = data;
	for (int y = area->top; y < VIPS_RECT_BOTTOM(area); y++)
		take_row(mason, VIPS_REGION_ADDR(region, 0, y), y);
	if (clock_now() - mason->reported >= REPORT_EVERY) {
		float done = (float)VIPS_RECT_BOTTOM(area) / (float)mason->levels->rows;
		wire_send(WIRE_SOCKET, PYRAMID_PROGRESS, &done, sizeof done, NULL, 0);
		mason->reported = clock_now();
		if (disk_spare_around(mason->file) < 0)
			fail_to_store(mason, true);
	}
	return mason->failed ? -1 : 0;
}

static bool lay(struct mason *mason, struct original *original)
{
	struct pyramid_header *header = &mason->header;
	double longer = MAX(original->width, original->height);
	VipsImage *image =
		develop_as_stored(original, original->is_drawing ? PAGE_LENGTH / longer : 1);
	if (!image || image->Bands < 3)
		return original_blame(original, mason->error);
	int turn = original->orientation;
	mason->transposed = turn >= 5;
	mason->mirrored = turn == 2 || turn == 3 || turn == 7 || turn == 8;
	mason->upward = turn == 3 || turn == 4 || turn == 6 || turn == 7;
	header->shape.width = mason->transposed ? image->Ysize : image->Xsize;
	header->shape.height = mason->transposed ? image->Xsize : image->Ysize;
	if (!pyramid_shape_valid(header->shape))
		return error_set(mason->error, "it is %dx%d, and the limit is %d pixels a side",
				 original->width, original->height, PYRAMID_LONGEST);
	header->file_size = (int64_t)(sizeof *header + pyramid_tile_count(header->shape) *
							       sizeof(struct pyramid_entry));
	mason->bands = image->Bands;
	mason->top = pyramid_top(header->shape);
	for (int i = 0; i <= mason->top; i++) {
		struct level *level = &mason->levels[i];
		*level = (struct level){pyramid_length(image->Xsize, i),
					pyramid_length(image->Ysize, i)};
		level->ring = g_malloc_n(MIN(level->rows, TILE_SIDE),
					 (size_t)level->length * mason->bands);
	}
	if (vips_sink_disc(image, take_strip, mason) && !mason->failed)
		return original_blame(original, mason->error);
	header->checksum = pyramid_header_checksum(header);
	put(mason, header, sizeof *header, 0);
	return !mason->failed;
}

bool pyramid_write(const struct wire_message *request, struct error *error)
{
	if (!confine(CONFINE_ALLOW_READING, error))
		return false;
	g_autofree uint8_t *tile = g_malloc(TILE_BYTES), *packed = g_malloc(MOST_PACKED);
	struct mason mason = {
		.file = request->fds[1],
		.most_bytes = ((const struct pyramid_request *)request->bytes)->most_bytes,
		.header.format = PYRAMID_FORMAT,
		.tile = tile,
		.alpha = tile + TILE_BYTES / 4 * 3,
		.packed = packed,
		.error = error,
	};
	mason.jpeg.err = jpeg_std_error(&mason.jpeg_errors);
	jpeg_create_compress(&mason.jpeg);
	struct original original;
	bool done = original_init_any_size(&original, request->fds[0], false, error) &&
		    linked_stand_alone(&original, error) &&
		    (original.needs_files || confine(0, error)) && lay(&mason, &original);
	original_finish(&original);
	jpeg_destroy_compress(&mason.jpeg);
	for (int i = 0; i <= mason.top; i++)
		g_free(mason.levels[i].ring);
	return done;
}
