/* What the picture and model helpers return. If it is taken, all that it promises can be read. */
#include "fuzz.h"
#include "gfx/mesh-data.h"
#include "media/model-look.h"
#include "wire/pixels.h"
#include "wire/tiles.h"

static void check_pixels(const struct pixels_header *header, size_t size)
{
	assert(header->width >= 0 && header->height >= 0 && header->original_width > 0 &&
	       header->original_height > 0);
	assert(sizeof(*header) + 4 * (uint64_t)header->width * header->height <= size);
}

static void check_mesh(const struct mesh_data *mesh)
{
	const struct mesh_vertex *vertices = mesh->vertices;
	const uint16_t *index = mesh_data_indices(mesh);

	for (const struct mesh_part *part = mesh->parts; part < mesh->parts + mesh->part_count;
	     part++) {
		for (uint32_t i = 0; i < part->index_count; i++, index++) {
			assert(vertices + *index < mesh->vertices + mesh->vertex_count);
			assert(vertices[*index].at[0] > -1.01f && vertices[*index].at[0] < 1.01f);
		}
		vertices += part->vertex_count;
	}
}

static void check_shape(struct pyramid_shape shape)
{
	int top = pyramid_top(shape);
	assert(top < PYRAMID_MOST_LEVELS && pyramid_tile_count(shape) > top);
	assert(MAX(shape.width, shape.height) <= TILE_STEP << top);
}

static void check_look(const struct model_look *look)
{
	const struct mesh_data *mesh = look_mesh(look);

	check_mesh(mesh);
	for (uint32_t i = 0; i < mesh->part_count; i++)
		for (int map = 0; map < MAP_COUNT; map++) {
			int image = (int)look->materials[mesh->parts[i].material].maps[map].image;
			assert(image < 0 || strlen(look->images[image].name) < LOOK_NAME_SIZE);
		}
}

static void check_skin(const struct skin_header *header, size_t size)
{
	assert(header->width > 0 && header->height > 0);
	assert(sizeof(*header) + 4 * (uint64_t)header->width * header->height <= size);
}

/* A look is too large to be found by chance, so these bytes become the start of one that has a
 * triangle. */
static void try_as_look(const uint8_t *bytes, size_t size)
{
	g_autofree struct mesh_data *mesh = mesh_data_create(
		(struct mesh_vertex[3]){0}, (struct mesh_paint[3]){0}, 3, (uint32_t[]){0, 1, 2}, 3);
	g_autofree struct model_look *look = g_malloc0(sizeof *look + mesh_data_size(mesh));

	look->shadows[0].reach = look->shadows[1].reach = 1;
	memcpy(look, bytes, MIN(size, sizeof *look));
	memcpy(look + 1, mesh, mesh_data_size(mesh));
	if (look_valid(look, sizeof *look + mesh_data_size(mesh)))
		check_look(look);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	g_autofree void *aligned = g_memdup2(bytes, size);

	if (size == sizeof(struct pyramid_shape) &&
	    pyramid_shape_valid(*(struct pyramid_shape *)aligned))
		check_shape(*(struct pyramid_shape *)aligned);
	if (pixels_valid(aligned, size))
		check_pixels(aligned, size);
	if (mesh_data_valid(aligned, size))
		check_mesh(aligned);
	if (skin_valid(aligned, size))
		check_skin(aligned, size);
	try_as_look(bytes, size);
	return 0;
}
