#include "programs/vitrine-model/material.h"

#include <math.h>

#include "base/geometry.h"
#include "programs/vitrine-model/omissions.h"

void material_init(struct material *material)
{
	*material = (struct material){
		.look = {.two_sided = true, .plain = {1, 1, 1}, .roughness = 0.6f},
		.color = {0.87f, 0.84f, 0.79f, 1}, /* plaster */
		.tint = {1, 1, 1, 1},
	};
	for (int map = 0; map < MAP_COUNT; map++)
		material->look.maps[map].image = LOOK_NO_IMAGE;
}

bool material_has_map(const struct material *material, enum look_map map)
{
	for (enum look_map each = 0; each < MAP_COUNT; each++)
		if ((map == each || map == MAP_COUNT) && material->images[each].name[0])
			return true;
	return false;
}

/* A vertex has one place in all of its maps, which is that of the first. */
void material_set_map(struct material *material, enum look_map map, const struct look_image *image,
		      struct look_sampler sampler, struct placing placing)
{
	material->look.maps[map] = sampler;
	material->look.maps[map].image = LOOK_UNUSABLE_IMAGE;
	if (!image->name[0])
		return;
	// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same sums give the same bytes
	bool strays = memcmp(&placing, &material->placing, sizeof placing) != 0;
	if (strays && material_has_map(material, MAP_COUNT)) {
		material->omissions |= 1 << OMITS_STRAY_MAP;
		return;
	}
	material->placing = placing;
	material->images[map] = *image;
}

void material_settle(struct material *material)
{
	/* In steps, so that more materials are alike, and drawn as one. */
	struct look_material *look = &material->look;
	look->metal = roundf(clampf(look->metal, 0, 1) * 40) / 40;
	look->roughness = roundf(clampf(look->roughness, 0, 1) * 40) / 40;
	if (look->alpha == ALPHA_OPAQUE)
		material->color[3] = material->tint[3] = 1;
}

struct look_image material_image_named(const char *name)
{
	/* Of a very long path, it is the end that may be of use. */
	struct look_image image = {.file = -1};
	g_strlcpy(image.name, name + MAX(strlen(name) + 1, LOOK_NAME_SIZE) - LOOK_NAME_SIZE,
		  sizeof image.name);
	return image;
}
