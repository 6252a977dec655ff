/* A baked file's index. If it is taken, it can be placed in any view and every tile can be found.
 * The input is the index alone, since no mutation would get past the checksum; one that is no JSON
 * object is taken for a whole file. */
#include <unistd.h>

#include "base/checksum.h"
#include "fuzz.h"
#include "scenes/site/facsimile.h"
#include "wire/blob.h"

/* As many as the index asks for, if it is at all sound. */
static uint32_t count_tiles(const uint8_t *bytes, size_t size)
{
	json_auto_t *index = json_loadb((const char *)bytes, size, 0, NULL);
	const json_t *state, *layer;
	size_t i, j;
	uint32_t count = 0;
	json_array_foreach (json_object_get(index, "states"), i, state) {
		json_array_foreach (json_object_get(state, "layers"), j, layer) {
			const json_t *area = json_object_get(layer, "area");
			count += pyramid_span((int)(json_integer_value(json_array_get(area, 2)) &
						    0xffff),
					      0) *
				 pyramid_span((int)(json_integer_value(json_array_get(area, 3)) &
						    0xfffff),
					      0);
		}
	}
	return MIN(count, 20000);
}

static void write_around(int fd, const uint8_t *index, size_t size)
{
	struct baked_header header = {BAKED_MAGIC, BAKED_FORMAT, sizeof header + 1,
				      count_tiles(index, size), size};
	g_autoptr(GByteArray) rest = g_byte_array_new();
	for (uint32_t i = 0; i < header.tile_count; i++) {
		struct baked_tile tile = {.offset = sizeof header,
					  .size = i % 3 > 0,
					  .mean = {[3] = index[i % size]}};
		g_byte_array_append(rest, (uint8_t *)&tile, sizeof tile);
	}
	g_byte_array_append(rest, index, size);
	header.checksum = checksum(rest->data, rest->len);
	assert(blob_write(fd, &header, sizeof header) && blob_write(fd, "", 1) &&
	       blob_write(fd, rest->data, rest->len));
}

static void place(const struct baked *baked, int state, const struct document *document,
		  const struct layout_spec *spec)
{
	struct facsimile *facsimile = facsimile_create(baked, state, document, spec);
	assert(facsimile->window_height >= 1 && facsimile->window_height <= spec->height);
	facsimile_paper(facsimile, true);
	facsimile_anchor(facsimile, "end");
	for (int i = 0; i < facsimile->leaf_count; i++) {
		const struct leaf *leaf = &facsimile->leaves[i];
		assert(leaf->first_facet + leaf->rows * leaf->columns <= facsimile->facet_count);
		for (int scroll = -300; scroll < 3000; scroll += 700) {
			struct interval rows = facsimile_rows(facsimile, leaf, scroll, 100);
			assert(0 <= rows.from && rows.from <= rows.to && rows.to <= leaf->rows);
		}
	}
	facsimile_destroy(facsimile);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	struct error error;
	int fd = blob_create(&error);
	if (size > 0 && bytes[0] == '{')
		write_around(fd, bytes, size);
	else
		assert(blob_write(fd, bytes, size));
	struct baked *baked = baked_read(fd, &error);
	close(fd);
	if (!baked) {
		fuzz_expect_cause(&error);
		return 0;
	}

	struct document *document = facsimile_document(baked, "page");
	for (unsigned i = 0; i < document->references->len; i++)
		assert(baked_find_state(baked, document_reference(document, i)->written) <
		       (int)baked->states->len);
	for (int state = 0; state < (int)baked->states->len; state++) {
		place(baked, state, document, &(struct layout_spec){.width = 1920, .height = 1080});
		place(baked, state, document,
		      &(struct layout_spec){
			      .width = 1 + size % 200, .height = 1 + size % 97, .fit = size % 2});
	}
	document_destroy(document);
	baked_destroy(baked);
	return 0;
}
