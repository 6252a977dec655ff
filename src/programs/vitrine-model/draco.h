/* A mesh in KHR_draco_mesh_compression. */
#pragma once

#include "programs/vitrine-model/accessor.h"

#define DRACO "KHR_draco_mesh_compression"

enum { DRACO_MOST_ATTRIBUTES = 8 };

struct draco_mesh {
	struct gltf_bytes packed;
	struct accessor *indices;
	struct draco_attribute {
		uint32_t id;
		struct accessor *accessor;
	} attributes[DRACO_MOST_ATTRIBUTES];
	size_t attribute_count;
};

/* Gives rows to the accessors, which come described, and returns the block that holds them: free it
 * with g_free(). Their counts may change, since not every exporter counts the vertices that Draco
 * splits. NULL if the glTF has failed. */
void *draco_unpack(struct gltf *gltf, const struct draco_mesh *draco);
