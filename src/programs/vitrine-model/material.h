/* One material of a file, whatever its format, in the terms of a look. */
#pragma once

#include <assimp/material.h>

#include "media/model-look.h"

enum material_format { FORMAT_GLTF, FORMAT_OBJ, FORMAT_OTHER };

/* How a map lies on the surface. Has no padding. */
struct placing {
	int uv_set;
	float across[3], down[3]; /* from u, v and 1 */
};

struct material {
	struct look_material look; /* its maps have no images yet */
	struct aiString map_names[MAP_COUNT];
	struct placing placing;
	float color[4];     /* sRGB */
	float tint[4];      /* in its place, where the vertices have colours or there is a map */
	uint32_t omissions; /* as in a look */
};

/* With NULL for `source`, what a model is made of when it does not say. */
void material_read(struct material *material, const struct aiMaterial *source,
		   enum material_format format);
