#include "scenes/registry.h"

#include <glib.h>
#include <string.h>

#include "base/path.h"
#include "media/model-files.h"
#include "media/shader/lone.h"

#define SCENES(X) \
	X(picture) \
	X(reveal) \
	X(crop) X(draw) X(hatch) X(model) X(site) X(video) X(shader) X(text) X(slides) X(zoom)

#define DECLARE(name) extern const struct layer_type name##_scene;
#define LIST(name) &name##_scene,

SCENES(DECLARE)
const struct layer_type *const scene_types[] = {SCENES(LIST) NULL};

static const struct layer_type *type_for_model(const char *folder, const char *name)
{
	g_autofree char *path = g_build_filename(folder, name, NULL);
	return model_has_colors(path) ? &model_scene : &hatch_scene;
}

static const struct layer_type *type_for_name(const char *folder, const char *name)
{
	if (path_has_extension(name, hatch_scene.extensions))
		return type_for_model(folder, name);
	g_autofree char *path = g_build_filename(folder, name, NULL);
	if (lone_is_shader(path))
		return &shader_scene;
	for (const struct layer_type *const *type = scene_types; *type; type++)
		if ((*type)->extensions && path_has_extension(name, (*type)->extensions))
			return *type;
	return NULL;
}

const struct layer_type *scene_type_for_file(const char *folder, const char *name,
					     enum file_kind kind)
{
	const struct layer_type *named = type_for_name(folder, name);
	/* Pages, shaders and most models have no mark of their own, and may quote another's. */
	if (named && named != &picture_scene && named != &video_scene && named != &slides_scene &&
	    !(named == &site_scene && file_is_pixels(kind)))
		return named;
	switch (kind) {
	case FILE_PICTURE:
	case FILE_DRAWING:
		return &picture_scene;
	case FILE_ANIMATION:
	case FILE_CLIP:
	case FILE_SOUND:
		return &video_scene;
	case FILE_DOCUMENT:
		return &slides_scene;
	case FILE_MODEL:
		return type_for_model(folder, name);
	case FILE_HTML:
		/* Under another's extension it is what a failed download leaves. */
		return strchr(strrchr(name, '/') ?: name, '.') ? named : &site_scene;
	default:
		return named;
	}
}

const char *scene_examine_file(const char *folder, const char *name, const struct layer_type *type,
			       GPtrArray *parts)
{
	g_autofree char *path = type == &shader_scene
					? path_resolve(folder, folder, name, &(struct error){0})
					: NULL;
	return path ? lone_examine(folder, path, parts) : NULL;
}
