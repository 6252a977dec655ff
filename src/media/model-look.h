/* How a model looks in its own colours, as vitrine-model writes it in front of a painted mesh. */
#pragma once

#include "gfx/mesh-data.h"
#include "wire/skin.h"

enum { LOOK_MOST_IMAGES = 64, LOOK_NAME_SIZE = 260, LOOK_SHADOW_SIDE = 64 };
enum { LOOK_NO_IMAGE = -1, LOOK_UNUSABLE_IMAGE = -2 };

enum look_map {
	MAP_COLOR,
	MAP_FINISH /* roughness in green, metal in blue */,
	MAP_GLOW,
	MAP_COUNT
};
enum look_alpha { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND };

/* Its colour is in its vertices. Has no padding, so that two can be compared as bytes. */
struct look_material {
	struct look_sampler {
		int8_t image;
		uint8_t wrap[2]; /* enum texture_wrap */
		uint8_t blocky;
	} maps[MAP_COUNT];
	uint8_t alpha, unlit, two_sided, matte;
	float plain[3]; /* sRGB: stands in for a colour map that cannot be had */
	float glow[3];  /* linear */
	float metal, roughness, cutoff;
	float middle[3]; /* of its triangles */
};

/* Has no padding either. */
struct look_image {
	char name[LOOK_NAME_SIZE]; /* as the model has it */
	int32_t file; /* which of the request's files holds it; -1 for one of its own */
	struct skin_span span;
	uint32_t keeps_alpha;
};

/* On the floor under the model. Its rows run along x. */
struct look_shadow {
	float floor, reach; /* its place on the upright axis, and half its side */
	uint8_t darkness[LOOK_SHADOW_SIDE * LOOK_SHADOW_SIDE];
};

struct model_look {
	uint32_t material_count, image_count;
	struct look_material materials[MESH_MAX_MATERIALS];
	struct look_image images[LOOK_MOST_IMAGES];
	struct look_shadow shadows[2]; /* with y up, and with z */
};

static inline const struct mesh_data *look_mesh(const struct model_look *look)
{
	return (const struct mesh_data *)(look + 1);
}

/* Whether bytes from elsewhere hold a look and its mesh, and all that these refer to. */
bool look_valid(const void *bytes, size_t size);
