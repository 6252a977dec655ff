#include "wire/baked.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/checksum.h"
#include "base/member.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
G_STATIC_ASSERT(sizeof(struct baked_header) == 40 && sizeof(struct baked_tile) == 24);

/* The heights of all the spots together, which is what it costs to index them. */
enum { MOST_SPOT_ROWS = 50000000 };

/* Once it is not `sound`, all that is taken is the least allowed, so callers need not look. */
struct input {
	struct baked *baked;
	bool sound;
	int next_tile;
	int64_t spot_rows;
};

static int take(struct input *input, const json_t *value, int least, int most)
{
	json_int_t number = json_integer_value(value);
	input->sound &= json_is_integer(value) && number >= least && number <= most;
	return input->sound ? (int)number : least;
}

static const char *take_text(struct input *input, const json_t *value)
{
	input->sound &= json_is_string(value);
	return json_string_value(value) ?: "";
}

static const json_t *take_list(struct input *input, const json_t *object, const char *key,
			       size_t least, size_t most)
{
	const json_t *list = json_object_get(object, key);
	input->sound &= json_is_array(list) && json_array_size(list) >= least &&
			json_array_size(list) <= most;
	return input->sound ? list : NULL;
}

static struct rect take_rect(struct input *input, const json_t *list)
{
	struct rect rect;
	rect.x = take(input, json_array_get(list, 0), -BAKED_WIDEST, BAKED_WIDEST);
	rect.y = take(input, json_array_get(list, 1), -BAKED_LONGEST, BAKED_LONGEST);
	rect.width = take(input, json_array_get(list, 2), 1, BAKED_WIDEST);
	rect.height = take(input, json_array_get(list, 3), 1, BAKED_LONGEST);
	return rect;
}

static struct interval take_interval(struct input *input, const json_t *list, int usual)
{
	if (!list)
		return (struct interval){-usual, usual};
	int from = take(input, json_array_get(list, 0), -BAKED_FAR, BAKED_FAR);
	return (struct interval){from, take(input, json_array_get(list, 1), from, BAKED_FAR)};
}

static void take_spot(struct input *input, const json_t *object)
{
	struct baked_spot spot = {take_text(input, json_object_get(object, "address")),
				  .is_clip = member_is_true(object, "clip"),
				  .muted = member_is_true(object, "muted"),
				  .has_controls = member_is_true(object, "controls")};
	const json_t *areas = take_list(input, object, "areas", 1, spot.is_clip ? 1 : SIZE_MAX);
	for (size_t i = 0; i < json_array_size(areas); i++) {
		spot.area = take_rect(input, json_array_get(areas, i));
		spot.continues = i > 0;
		input->spot_rows += spot.area.height;
		g_array_append_val(input->baked->spots, spot);
	}
	input->sound &= input->spot_rows <= MOST_SPOT_ROWS;
}

static void take_layer(struct input *input, const json_t *object)
{
	struct baked *baked = input->baked;
	struct baked_layer layer = {.first_tile = input->next_tile,
				    .first_spot = (int)baked->spots->len};
	layer.area = take_rect(input, json_object_get(object, "area"));
	if (json_object_get(object, "solid"))
		layer.solid = take_rect(input, json_object_get(object, "solid"));
	if (json_object_get(object, "through"))
		layer.through = take_rect(input, json_object_get(object, "through"));
	layer.held = take_interval(input, json_object_get(object, "held"), 0);
	layer.shown = take_interval(input, json_object_get(object, "shown"), BAKED_FAR);
	layer.window = take_interval(input, json_object_get(object, "window"), BAKED_FAR);
	input->next_tile += pyramid_span(layer.area.width, 0) * pyramid_span(layer.area.height, 0);
	input->sound &= input->next_tile <= baked->tile_count && layer.area.x >= 0 &&
			layer.area.x + layer.area.width <= baked->width;

	const json_t *spots = take_list(input, object, "spots", 0, SIZE_MAX);
	for (size_t i = 0; i < json_array_size(spots); i++)
		take_spot(input, json_array_get(spots, i));
	layer.spot_count = (int)baked->spots->len - layer.first_spot;
	g_array_append_val(baked->layers, layer);
}

/* It covers the page, and scrolls with it. */
static bool is_body(const struct baked *baked, const struct baked_state *state)
{
	const struct baked_layer *layer =
		BAKED_ITEM(baked, layer, state->first_layer + state->body);
	return rect_equal(layer->area, (struct rect){0, 0, baked->width, state->height}) &&
	       rect_empty(layer->through) && layer->held.from == layer->held.to &&
	       layer->shown.from == -BAKED_FAR && layer->shown.to == BAKED_FAR &&
	       layer->window.from == -BAKED_FAR && layer->window.to == BAKED_FAR;
}

static void take_state(struct input *input, const json_t *object)
{
	struct baked *baked = input->baked;
	const json_t *layers = take_list(input, object, "layers", 1, BAKED_MOST_LAYERS);
	struct baked_state state = {take_text(input, json_object_get(object, "ending")),
				    .first_layer = (int)baked->layers->len,
				    .layer_count = (int)json_array_size(layers),
				    .anchors = json_object_get(object, "anchors")};
	state.height = take(input, json_object_get(object, "height"), baked->height, BAKED_LONGEST);
	state.body = take(input, json_object_get(object, "body"), 0, state.layer_count - 1);
	for (int i = 0; i < state.layer_count && input->sound; i++)
		take_layer(input, json_array_get(layers, i));
	const char *name;
	json_t *position;
	json_object_foreach ((json_t *)state.anchors, name, position)
		take(input, position, -1, BAKED_LONGEST);
	input->sound = input->sound && json_is_object(state.anchors) && is_body(baked, &state) &&
		       rect_empty(BAKED_ITEM(baked, layer, baked->layers->len - 1)->through);
	g_array_append_val(baked->states, state);
}

static bool take_index(struct baked *baked)
{
	struct input input = {baked, true};
	baked->width = take(&input, json_object_get(baked->index, "width"), 1, BAKED_WIDEST);
	baked->height = take(&input, json_object_get(baked->index, "height"), 1, BAKED_WIDEST);
	baked->right_to_left = member_is_true(baked->index, "rtl");

	json_t *sources = json_object_get(baked->index, "sources"), *sum;
	const char *name;
	input.sound &= json_is_object(sources);
	json_object_foreach (sources, name, sum) {
		struct baked_source source = {name, take_text(&input, sum)};
		g_array_append_val(baked->sources, source);
	}
	const json_t *list = take_list(&input, baked->index, "notes", 0, SIZE_MAX);
	for (size_t i = 0; i < json_array_size(list); i++)
		g_ptr_array_add(baked->notes, (char *)take_text(&input, json_array_get(list, i)));
	list = take_list(&input, baked->index, "states", 1, BAKED_MOST_STATES);
	for (size_t i = 0; i < json_array_size(list) && input.sound; i++)
		take_state(&input, json_array_get(list, i));
	return input.sound && input.next_tile == baked->tile_count;
}

static bool has_sound_tiles(const struct baked *baked, const struct baked_header *header)
{
	for (const struct baked_tile *tile = baked->tiles; tile < baked->tiles + baked->tile_count;
	     tile++)
		if (tile->size > BAKED_MOST_PACKED ||
		    (uint64_t)tile->offset + tile->size > header->table_offset)
			return false;
	return true;
}

static bool read_rest(struct baked *baked, int fd, const struct baked_header *header)
{
	struct stat file;
	if (header->tile_count == 0 || header->tile_count > BAKED_MOST_TILES ||
	    header->index_size > BAKED_MOST_INDEX || header->table_offset > BAKED_MOST_BYTES)
		return false;
	size_t table = header->tile_count * sizeof *baked->tiles, size = table + header->index_size;
	if (fstat(fd, &file) < 0 || (uint64_t)file.st_size != header->table_offset + size)
		return false;
	g_autofree char *bytes = g_malloc(size);
	if (pread(fd, bytes, size, header->table_offset) != (ssize_t)size ||
	    checksum(bytes, size) != header->checksum)
		return false;
	baked->tiles = g_memdup2(bytes, table);
	baked->tile_count = (int)header->tile_count;
	baked->index = json_loadb(bytes + table, header->index_size, 0, NULL);
	return has_sound_tiles(baked, header) && take_index(baked);
}

struct baked *baked_read(int fd, struct error *error)
{
	struct baked_header header;
	bool ours = pread(fd, &header, sizeof header, 0) == sizeof header &&
		    memcmp(header.magic, BAKED_MAGIC, sizeof BAKED_MAGIC) == 0;
	if (ours && header.format > BAKED_FORMAT) {
		error_set(error, "it was baked by a later release of Vitrine");
		return NULL;
	}
	struct baked *baked = g_new(struct baked, 1);
	*baked = (struct baked){.sources = g_array_new(FALSE, FALSE, sizeof(struct baked_source)),
				.states = g_array_new(FALSE, FALSE, sizeof(struct baked_state)),
				.layers = g_array_new(FALSE, FALSE, sizeof(struct baked_layer)),
				.spots = g_array_new(FALSE, FALSE, sizeof(struct baked_spot)),
				.notes = g_ptr_array_new()};
	if (ours && header.format == BAKED_FORMAT && read_rest(baked, fd, &header))
		return baked;
	error_set(error, BAKED_DAMAGED);
	baked_destroy(baked);
	return NULL;
}

void baked_destroy(struct baked *baked)
{
	if (!baked)
		return;
	GArray *arrays[] = {baked->sources, baked->states, baked->layers, baked->spots};
	for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
		g_array_unref(arrays[i]);
	g_ptr_array_unref(baked->notes);
	json_decref(baked->index);
	g_free(baked->tiles);
	g_free(baked);
}

bool baked_read_tile(const struct baked_tile *tile, int fd, uint8_t *packed)
{
	return pread(fd, packed, tile->size, tile->offset) == (ssize_t)tile->size &&
	       checksum(packed, tile->size) == tile->checksum;
}

bool baked_verify(const struct baked *baked, int fd, struct error *error)
{
	g_autofree uint8_t *packed = g_malloc(BAKED_MOST_PACKED);
	for (int i = 0; i < baked->tile_count; i++)
		if (baked->tiles[i].size > 0 && !baked_read_tile(&baked->tiles[i], fd, packed))
			return error_set(error, BAKED_DAMAGED);
	return true;
}

static int state_ending_in(const struct baked *baked, const char *ending, size_t length)
{
	g_autofree char *plain = g_uri_unescape_segment(ending, ending + length, NULL);
	for (int i = 1; i < (int)baked->states->len; i++) {
		const char *own = BAKED_ITEM(baked, state, i)->ending;
		g_autofree char *own_plain = g_uri_unescape_string(own, NULL);
		if (plain && own_plain ? g_str_equal(plain, own_plain)
				       : strlen(own) == length && !memcmp(own, ending, length))
			return i;
	}
	return 0;
}

int baked_find_state(const struct baked *baked, const char *address)
{
	const char *ending = address + strcspn(address, "?#");
	return state_ending_in(baked, ending, strlen(ending))
		       ?: state_ending_in(baked, ending, strcspn(ending, "#"));
}

char *baked_folder_of(const char *name)
{
	return g_build_filename(BAKED_FOLDER, name, NULL);
}
