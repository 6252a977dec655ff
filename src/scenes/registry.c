#include "scenes/registry.h"

#include <glib.h>

#include "base/path.h"
#include "media/model-files.h"
#include "media/video.h"

#define SCENES(X) \
	X(picture) \
	X(reveal) \
	X(crop) X(draw) X(hatch) X(model) X(site) X(video) X(shader) X(text) X(slides) X(zoom)

#define DECLARE(name) extern const struct layer_type name##_scene;
#define LIST(name) &name##_scene,

SCENES(DECLARE)
const struct layer_type *const scene_types[] = {SCENES(LIST) NULL};

const struct layer_type *scene_type_for_file(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	if (path_has_extension(name, "gif webp") && video_is_animation(path))
		return &video_scene;
	if (model_has_colors(path))
		return &model_scene;
	for (const struct layer_type *const *type = scene_types; *type; type++)
		if ((*type)->extensions && path_has_extension(name, (*type)->extensions))
			return *type;
	return NULL;
}
