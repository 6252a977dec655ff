/* In C++, since Draco has no other interface. assimp's use of it fails past 65,535 vertices. */
#include "programs/vitrine-model/draco.h"

#include <draco/compression/decode.h>
#include <list>
#include <map>

struct draco_mesh {
	std::unique_ptr<draco::Mesh> mesh;
	std::list<std::vector<uint8_t>> attributes;
};

struct draco_mesh *draco_create(const uint8_t *bytes, size_t size)
{
	draco::DecoderBuffer buffer;
	buffer.Init(reinterpret_cast<const char *>(bytes), size);
	auto decoded = draco::Decoder().DecodeMeshFromBuffer(&buffer);
	return decoded.ok() ? new draco_mesh{std::move(decoded).value(), {}} : nullptr;
}

void draco_destroy(struct draco_mesh *draco)
{
	delete draco;
}

struct rows draco_indices(const struct draco_mesh *draco)
{
	static_assert(sizeof(draco::Mesh::Face) == 3 * sizeof(uint32_t));
	size_t count = draco->mesh->num_faces();
	const void *faces = count ? &draco->mesh->face(draco::FaceIndex(0)) : nullptr;
	return {static_cast<const uint8_t *>(faces), 3 * count, sizeof(uint32_t),
		COMPONENT_UNSIGNED_INT};
}

int draco_attribute(struct draco_mesh *draco, uint32_t id, struct rows *rows)
{
	const std::map<draco::DataType, component> components = {
		{draco::DT_INT8, COMPONENT_BYTE},
		{draco::DT_UINT8, COMPONENT_UNSIGNED_BYTE},
		{draco::DT_INT16, COMPONENT_SHORT},
		{draco::DT_UINT16, COMPONENT_UNSIGNED_SHORT},
		{draco::DT_UINT32, COMPONENT_UNSIGNED_INT},
		{draco::DT_FLOAT32, COMPONENT_FLOAT},
	};
	const draco::PointAttribute *attribute = draco->mesh->GetAttributeByUniqueId(id);
	if (!attribute || !components.count(attribute->data_type()))
		return 0;
	size_t count = draco->mesh->num_points(), stride = attribute->byte_stride();
	std::vector<uint8_t> &values = draco->attributes.emplace_back(count * stride);
	for (size_t i = 0; i < count; i++)
		attribute->GetMappedValue(draco::PointIndex(i), values.data() + i * stride);
	*rows = {values.data(), count, stride, components.at(attribute->data_type())};
	return attribute->num_components();
}
