#include "programs/vitrine-model/materials.h"

#include <cglm/cglm.h>

struct materials {
	struct omissions *omissions;
	struct model_look look;
	GByteArray *numbers; /* in the look, of each of the file's; twice, for meshes with no uv */
};

struct materials *materials_create(struct omissions *omissions)
{
	struct materials *materials = g_new0(struct materials, 1);
	materials->omissions = omissions;
	materials->numbers = g_byte_array_new();
	return materials;
}

void materials_destroy(struct materials *materials)
{
	if (materials)
		g_byte_array_unref(materials->numbers);
	g_free(materials);
}

static int8_t add_image(struct materials *materials, struct look_image image, bool keeps_alpha)
{
	struct model_look *look = &materials->look;
	image.keeps_alpha = keeps_alpha;
	for (uint32_t i = 0; i < look->image_count; i++)
		if (memcmp(&look->images[i], &image, sizeof image) == 0)
			return (int8_t)i;
	if (look->image_count == LOOK_MOST_IMAGES) {
		materials->omissions->kinds |= 1 << OMITS_TEXTURES;
		return LOOK_UNUSABLE_IMAGE;
	}
	look->images[look->image_count] = image;
	return (int8_t)look->image_count++;
}

static uint8_t add_material(struct materials *materials, const struct material *material,
			    bool has_uv)
{
	struct model_look *look = &materials->look;
	struct look_material added = material->look;
	materials->omissions->kinds |= material->omissions;
	for (int map = 0; map < MAP_COUNT; map++) {
		if (material_has_map(material, map) && has_uv)
			added.maps[map].image =
				add_image(materials, material->images[map],
					  map == MAP_COLOR && added.alpha != ALPHA_OPAQUE);
		else if (material_has_map(material, map))
			materials->omissions->kinds |= 1 << OMITS_UNPLACED_MAP;
	}
	/* Those that are blended are kept apart while there is room, to be drawn from the back. */
	bool apart = added.alpha == ALPHA_BLEND && look->material_count < MESH_MAX_MATERIALS / 4;
	for (uint32_t i = 0; !apart && i < look->material_count; i++)
		// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): at worst, one more draw
		if (memcmp(&look->materials[i], &added, sizeof added) == 0)
			return i;
	if (look->material_count == MESH_MAX_MATERIALS) {
		materials->omissions->kinds |= 1 << OMITS_MATERIALS;
		return 0;
	}
	look->materials[look->material_count] = added;
	return look->material_count++;
}

struct brush materials_brush(struct materials *materials, const struct material *material,
			     size_t index, bool has_uv, bool has_colors)
{
	static const uint8_t unseen = UINT8_MAX;
	has_uv &= material_has_map(material, MAP_COUNT);
	uint32_t number = 2 * index + !has_uv;
	while (materials->numbers->len <= number)
		g_byte_array_append(materials->numbers, &unseen, 1);
	if (materials->numbers->data[number] == unseen)
		materials->numbers->data[number] = add_material(materials, material, has_uv);
	const float *tint = has_colors || material_has_map(material, MAP_COLOR) ? material->tint
										: material->color;
	return (struct brush){has_uv ? material->placing : (struct placing){0},
			      {tint[0], tint[1], tint[2], tint[3]},
			      number};
}

struct mesh_paint brush_paint(const struct brush *brush, float u, float v, struct color own)
{
	const float *across = brush->placing.across, *down = brush->placing.down;
	struct color tint = brush->tint;
	/* Adding zero turns -0 into 0, so that equal places have equal bytes. */
	struct mesh_paint paint = {{across[0] * u + across[1] * v + across[2] + 0.0f,
				    down[0] * u + down[1] * v + down[2] + 0.0f},
				   .material = brush->material};
	color_to_bytes(
		(struct color){own.r * tint.r, own.g * tint.g, own.b * tint.b, own.a * tint.a},
		paint.color, 4);
	return paint;
}

struct model_look *materials_look(struct materials *materials)
{
	return &materials->look;
}

void materials_gather(struct materials *materials, struct surface *surface)
{
	struct model_look *look = &materials->look;
	size_t next[MESH_MAX_MATERIALS + 1] = {0};
	for (size_t i = 0; i < surface->vertex_count; i++)
		surface->paints[i].material = materials->numbers->data[surface->paints[i].material];
	for (size_t i = 0; i < surface->index_count; i++) {
		uint32_t material = surface->paints[surface->indices[i - i % 3]].material;
		float *middle = look->materials[material].middle;
		glm_vec3_lerp(middle, surface->vertices[surface->indices[i]].at,
			      1.0f / ++next[material + 1], middle);
	}
	for (int i = 0; i < MESH_MAX_MATERIALS; i++)
		next[i + 1] += next[i];
	uint32_t *sorted = g_new(uint32_t, surface->index_count);
	for (size_t i = 0; i < surface->index_count; i++)
		sorted[next[surface->paints[surface->indices[i - i % 3]].material]++] =
			surface->indices[i];
	g_free(surface->indices);
	surface->indices = sorted;
}
