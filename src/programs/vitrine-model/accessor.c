#include "programs/vitrine-model/accessor.h"

#include "base/member.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

static const struct storage {
	size_t size;
	double one; /* when normalised */
} storages[] = {
	{1, INT8_MAX}, {1, UINT8_MAX},  {2, INT16_MAX}, {2, UINT16_MAX},
	{0},           {4, UINT32_MAX}, {4, 0},
};

static struct storage storage_of(uint32_t component)
{
	component -= COMPONENT_BYTE;
	return component < G_N_ELEMENTS(storages) ? storages[component] : (struct storage){0};
}

static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};

const char *accessor_type(int width)
{
	return types[width];
}

static int width_of(const char *type)
{
	for (int width = 1; width < (int)G_N_ELEMENTS(types); width++)
		if (g_strcmp0(types[width], type) == 0)
			return width;
	return 0;
}

struct accessor accessor_describe(struct gltf *gltf, const json_t *index)
{
	const json_t *json = gltf_item(gltf, "accessors", index);
	struct accessor accessor = {{.count = gltf_count(json, "count"),
				     .component = gltf_count(json, "componentType")},
				    .width = width_of(member_text(json, "type"))};
	if (member_is_true(json, "normalized"))
		accessor.divisor = storage_of(accessor.rows.component).one;
	if (json && (!storage_of(accessor.rows.component).size || !accessor.width))
		gltf_blame(gltf, "accessor %u has a type that glTF does not allow there",
			   gltf_whole(index));
	return json && !gltf->failed ? accessor : (struct accessor){0};
}

/* `source` has a "bufferView" and a "byteOffset". */
static bool find_rows(struct gltf *gltf, const json_t *source, int width, struct rows *rows)
{
	json_t *view = gltf_item(gltf, "bufferViews", json_object_get(source, "bufferView"));
	uint64_t size = width * storage_of(rows->component).size,
		 at = gltf_count(source, "byteOffset");
	if (!view || !size)
		return false;
	struct gltf_bytes bytes = gltf_view(gltf, view);
	rows->stride = gltf_count(view, "byteStride") ?: size;
	if (rows->count &&
	    (at + size > bytes.size || rows->count - 1 > (bytes.size - at - size) / rows->stride))
		return false;
	rows->bytes = rows->count ? bytes.data + at : NULL;
	return true;
}

struct accessor accessor_open(struct gltf *gltf, const json_t *index)
{
	struct accessor accessor = accessor_describe(gltf, index);
	if (!accessor.width)
		return accessor;
	const json_t *json = gltf_item(gltf, "accessors", index);
	const json_t *sparse = json_object_get(json, "sparse"),
		     *places = json_object_get(sparse, "indices");
	bool found = !json_object_get(json, "bufferView") ||
		     find_rows(gltf, json, accessor.width, &accessor.rows);
	if (found && sparse) {
		accessor.places.count = accessor.patches.count = gltf_count(sparse, "count");
		accessor.places.component = gltf_count(places, "componentType");
		accessor.patches.component = accessor.rows.component;
		found = find_rows(gltf, places, 1, &accessor.places) &&
			find_rows(gltf, json_object_get(sparse, "values"), accessor.width,
				  &accessor.patches);
	}
	if (!found)
		gltf_blame(gltf, "accessor %u runs past the end of its data", gltf_whole(index));
	return gltf->failed ? (struct accessor){0} : accessor;
}

/* Rows need not be aligned. */
#define LOAD(type) (*(type *)memcpy(&(type){0}, row + column * sizeof(type), sizeof(type)))

static inline double number_in(const struct rows *rows, size_t index, int column)
{
	if (!rows->bytes)
		return 0;
	const uint8_t *row = rows->bytes + index * rows->stride;
	switch (rows->component) {
	case COMPONENT_BYTE:
		return LOAD(int8_t);
	case COMPONENT_UNSIGNED_BYTE:
		return LOAD(uint8_t);
	case COMPONENT_SHORT:
		return LOAD(int16_t);
	case COMPONENT_UNSIGNED_SHORT:
		return LOAD(uint16_t);
	case COMPONENT_UNSIGNED_INT:
		return LOAD(uint32_t);
	default:
		return LOAD(float);
	}
}

/* The rows that hold this one, and its number among them. A sparse one's places are in order. */
static const struct rows *locate(const struct accessor *accessor, size_t *row)
{
	for (size_t low = 0, high = accessor->places.count; low < high;) {
		size_t middle = (low + high) / 2;
		double place = number_in(&accessor->places, middle, 0);
		if (place == *row) {
			*row = middle;
			return &accessor->patches;
		}
		if (place < *row)
			low = middle + 1;
		else
			high = middle;
	}
	return &accessor->rows;
}

void accessor_read(const struct accessor *accessor, size_t row, double *numbers, int count)
{
	if (row >= accessor->rows.count)
		return;
	const struct rows *rows = locate(accessor, &row);
	for (int i = 0; i < MIN(count, accessor->width); i++) {
		numbers[i] = number_in(rows, row, i);
		if (accessor->divisor)
			numbers[i] = MAX(numbers[i] / accessor->divisor, -1);
	}
}

uint32_t accessor_index(const struct accessor *accessor, size_t row)
{
	const struct rows *rows = locate(accessor, &row);
	double index = number_in(rows, row, 0);
	return index >= 0 && index < UINT32_MAX ? (uint32_t)index : UINT32_MAX;
}
