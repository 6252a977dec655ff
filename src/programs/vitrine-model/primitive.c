#include "programs/vitrine-model/primitive.h"

#include "programs/vitrine-model/draco.h"

G_STATIC_ASSERT((int)ATTRIBUTE_COUNT <= DRACO_MOST_ATTRIBUTES);

static const json_t *attribute_of(const json_t *json, const char *name)
{
	return *name ? json_object_get(json_object_get(json, "attributes"), name) : NULL;
}

static void count(struct primitive *primitive)
{
	size_t rows = primitive->attributes[ATTRIBUTE_POSITION].rows.count;
	size_t corners = primitive->indices.width ? primitive->indices.rows.count : rows;
	if (primitive->mode < MODE_TRIANGLES || rows == 0 || corners < 3)
		corners = 0;
	primitive->by_index = corners < rows;
	primitive->vertex_count = MIN(corners, rows);
	primitive->triangle_count =
		primitive->mode == MODE_TRIANGLES ? corners / 3 : MAX(corners, 2) - 2;
}

struct primitive primitive_describe(struct gltf *gltf, const json_t *json,
				    struct omissions *omissions)
{
	struct primitive primitive = {
		json, json_object_get(json, "mode") ? gltf_count(json, "mode") : MODE_TRIANGLES,
		.attributes[ATTRIBUTE_POSITION] =
			accessor_describe(gltf, attribute_of(json, "POSITION")),
		.indices = accessor_describe(gltf, json_object_get(json, "indices"))};
	if (primitive.mode > MODE_FAN)
		gltf_blame(gltf, "a mesh has a mode that glTF does not allow");
	omissions->kinds |= (primitive.mode < MODE_TRIANGLES) << OMITS_POINTS_AND_LINES;
	count(&primitive);
	return primitive;
}

static void name_attributes(struct primitive *primitive, bool colors, int uv_set)
{
	static const char *const names[ATTRIBUTE_COUNT] = {"POSITION",  "NORMAL",   "",
							   "COLOR_0",   "JOINTS_0", "JOINTS_1",
							   "WEIGHTS_0", "WEIGHTS_1"};
	for (int i = 0; i < ATTRIBUTE_COUNT; i++)
		if (colors || i != ATTRIBUTE_COLOR)
			g_strlcpy(primitive->names[i], names[i], sizeof *primitive->names);
	if (uv_set >= 0)
		g_snprintf(primitive->names[ATTRIBUTE_UV], sizeof *primitive->names, "TEXCOORD_%d",
			   uv_set);
}

static void open_accessors(struct primitive *primitive, struct gltf *gltf)
{
	const json_t *compression = gltf_extension(primitive->json, DRACO);
	struct draco_mesh draco = {.indices = &primitive->indices};
	for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
		const json_t *index = attribute_of(primitive->json, primitive->names[i]);
		const json_t *id = index ? attribute_of(compression, primitive->names[i]) : NULL;
		primitive->attributes[i] = (id ? accessor_describe : accessor_open)(gltf, index);
		if (id && primitive->attributes[i].width)
			draco.attributes[draco.attribute_count++] =
				(struct draco_attribute){gltf_whole(id), &primitive->attributes[i]};
	}
	if (!compression) {
		primitive->indices =
			accessor_open(gltf, json_object_get(primitive->json, "indices"));
		return;
	}
	draco.packed = gltf_view(
		gltf, gltf_item(gltf, "bufferViews", json_object_get(compression, "bufferView")));
	primitive->indices.rows.count = 3 * primitive->triangle_count;
	primitive->mode = MODE_TRIANGLES;
	primitive->unpacked = draco_unpack(gltf, &draco);
}

void primitive_open(struct primitive *primitive, struct gltf *gltf, bool colors, int uv_set,
		    struct omissions *omissions)
{
	const json_t *json = primitive->json;
	name_attributes(primitive, colors, uv_set);
	open_accessors(primitive, gltf);
	for (int i = 0; i < ATTRIBUTE_COUNT; i++) {
		struct accessor *accessor = &primitive->attributes[i];
		if (accessor->width &&
		    accessor->rows.count < primitive->attributes[ATTRIBUTE_POSITION].rows.count) {
			*accessor = (struct accessor){0};
			omissions->kinds |= 1 << OMITS_SHORT_ATTRIBUTE;
		}
	}
	omissions->kinds |= (attribute_of(json, "JOINTS_2") != NULL) << OMITS_JOINTS;
	count(primitive);
}

void primitive_close(struct primitive *primitive)
{
	g_clear_pointer(&primitive->unpacked, g_free);
}

uint32_t primitive_row(const struct primitive *primitive, size_t vertex)
{
	return primitive->by_index && vertex < primitive->vertex_count
		       ? accessor_index(&primitive->indices, vertex)
		       : vertex;
}

void primitive_triangle(const struct primitive *primitive, size_t triangle, uint32_t corners[3])
{
	uint32_t t = triangle;
	const uint32_t *order =
		primitive->mode == MODE_STRIP ? (uint32_t[]){t, t + 1 + t % 2, t + 2 - t % 2}
		: primitive->mode == MODE_FAN ? (uint32_t[]){t + 1, t + 2, 0}
					      : (uint32_t[]){3 * t, 3 * t + 1, 3 * t + 2};
	for (int i = 0; i < 3; i++)
		corners[i] = primitive->indices.width && !primitive->by_index
				     ? accessor_index(&primitive->indices, order[i])
				     : order[i];
}
