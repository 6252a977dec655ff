#include "media/model-look.h"

#include <glib.h>
#include <math.h>

#include "gfx/texture.h"

static bool material_valid(const struct look_material *material, int image_count)
{
	for (const struct look_sampler *map = material->maps; map < material->maps + MAP_COUNT;
	     map++)
		if (map->image < LOOK_UNUSABLE_IMAGE || map->image >= image_count ||
		    MAX(map->wrap[0], map->wrap[1]) > WRAP_MIRROR)
			return false;
	return material->alpha <= ALPHA_BLEND &&
	       isfinite(material->middle[0] + material->middle[1] + material->middle[2]);
}

static bool shadow_valid(const struct look_shadow *shadow)
{
	return fabsf(shadow->floor) < 1.001f && shadow->reach > 0 && shadow->reach < 1.5f;
}

static bool is_text(const char *text, size_t room)
{
	return memchr(text, '\0', room);
}

bool look_valid(const void *bytes, size_t size)
{
	const struct model_look *look = bytes;
	if (size < sizeof *look || !mesh_data_valid(look_mesh(look), size - sizeof *look) ||
	    look->material_count > MESH_MAX_MATERIALS || look->image_count > LOOK_MOST_IMAGES)
		return false;
	const struct mesh_data *mesh = look_mesh(look);
	bool valid =
		mesh->painted && shadow_valid(&look->shadows[0]) && shadow_valid(&look->shadows[1]);
	for (uint32_t i = 0; i < mesh->part_count; i++)
		valid &= mesh->parts[i].material < look->material_count;
	for (uint32_t i = 0; i < look->material_count; i++)
		valid &= material_valid(&look->materials[i], (int)look->image_count);
	for (uint32_t i = 0; i < look->image_count; i++)
		valid &= is_text(look->images[i].name, LOOK_NAME_SIZE);
	return valid;
}
