/* All that may be read: the files that the player sent, under the names that it gave them. */
#pragma once

#include <assimp/cfileio.h>

#include "media/model.h"
#include "wire/wire.h"

struct files {
	struct aiFileIO io;
	const struct wire_message *message;
	enum model_format format;
	struct model_need missing; /* the first other file that was asked for */
	GBytes *converted;         /* if not NULL, the model, which was saved as UTF-16 */
	GBytes *recentred;         /* if not NULL, what assimp reads in the model's place */
	size_t strips_at; /* where a PLY's header says "tristrips", which is read as "face"; or 0 */
	bool has_face_uvs; /* a PLY's, of which assimp keeps only one for each vertex */
};

/* Finish it even on failure. */
bool files_init(struct files *files, const struct wire_message *message, struct error *error);
void files_finish(struct files *files);

/* The number of the file that the model calls this; or -1, and it is then `missing`. */
int files_find(struct files *files, const char *name);
/* The model is number 0. Empty if it cannot be read. */
GBytes *files_map(const struct files *files, int number);
/* Whether an OBJ names a library of materials that was not sent; it is then `missing`. */
bool files_lack_library(struct files *files);
/* Whether an OBJ has free-form geometry, which assimp passes over. */
bool files_have_curves(const struct files *files);

/* ply_corner_uvs() of the model. */
GArray *files_corner_uvs(const struct files *files);

/* The name under which assimp finds the model, and by which it picks its reader. */
const char *files_main_name(const struct files *files);
/* Has assimp see the model with `origin` taken from its vertices, if that would tell it more. */
bool files_recentre(struct files *files, const double origin[3]);
