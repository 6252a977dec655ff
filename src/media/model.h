/* Users' 3D models, read by vitrine-model: centred, fitted to the unit sphere, with normals. */
#pragma once

#include "base/model-format.h"
#include "media/media.h"
#include "media/model-look.h"

enum { MODEL_MOST_BYTES = 256 << 20, MODEL_MOST_FILES = 8, MODEL_NAME_SIZE = 200 };

struct model;

/* With `texels` for its textures to share, a model comes in its own colours; with 0, without. */
struct model_colors {
	int64_t texels;
	bool only; /* nothing of its finish or glow is loaded, or missed */
};

/* Never blocks and never fails; the player is woken when it is done. Any further file that the
 * model names must lie in `folder`. A heavier model is simplified to `most_triangles`. */
struct model *model_request(struct media *media, const char *folder, const char *path,
			    int most_triangles, struct model_colors colors);
/* Takes NULL. */
void model_release(struct model *model);

/* While loading, both are NULL. */
const struct mesh_data *model_mesh(const struct model *model);
const char *model_problem(const struct model *model);
/* The rest are for one that has its mesh. What it has to do without, as a new array. */
GPtrArray *model_list_warnings(const struct model *model);
/* Whether its format stands things on their z axis. */
bool model_z_is_up(const struct model *model);
/* In its own colours. The texture is NULL if there is no such image, or it could not be had. */
const struct model_look *model_look(const struct model *model);
struct texture *model_texture(const struct model *model, int image);
/* The brightness, from 0 to 1, that all but the palest tenth of its colours stay under. */
float model_white(const struct model *model);

/* The helper opens nothing by itself. It is sent this, with the files that have these names... */
struct model_request {
	uint32_t most_triangles;
	uint8_t painted, colors_only;
	uint16_t lacks_library; /* an OBJ's has been asked for, and is not to be had */
	char names[MODEL_MOST_FILES][MODEL_NAME_SIZE]; /* the model's is only its extension */
};

/* ...and answers with this, and then a mesh_data, or a model_look if it is painted... */
struct model_notes {
	uint32_t z_is_up;
	char omitted[560]; /* all that is not drawn, in words that follow "without"; or empty */
};

/* ...or, to be asked again with one more file, with this. */
struct model_need {
	char name[MODEL_NAME_SIZE];
	uint32_t is_library; /* of materials, which it can do without */
};
