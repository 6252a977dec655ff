/* One material of a file, whatever its format, in the terms of a look. */
#pragma once

#include "media/model-look.h"

/* How a map lies on the surface, in glTF's terms, where v runs down. Has no padding. */
struct placing {
	int uv_set;
	float across[3], down[3]; /* from u, v and 1 */
};

struct material {
	struct look_material look;           /* its maps have no images yet */
	struct look_image images[MAP_COUNT]; /* with no name where it has no such map */
	struct placing placing;
	float color[4];     /* sRGB */
	float tint[4];      /* in its place, where the vertices have colours or there is a map */
	uint32_t omissions; /* a bit for each enum omission */
};

/* To what a model is made of when it does not say. */
void material_init(struct material *material);
/* Whether it has a picture for this map, or with MAP_COUNT for any. */
bool material_has_map(const struct material *material, enum look_map map);
void material_set_map(struct material *material, enum look_map map, const struct look_image *image,
		      struct look_sampler sampler, struct placing placing);
/* Last, for one that has been read. */
void material_settle(struct material *material);

/* A picture that is a file of its own. */
struct look_image material_image_named(const char *name);

static inline bool material_is_black(const float color[3])
{
	return color[0] + color[1] + color[2] == 0;
}
