/* All that assimp may read: the files that the player sent, under the names that it gave them. */
#pragma once

#include <assimp/cfileio.h>

#include "media/model.h"
#include "wire/wire.h"

struct files {
	struct aiFileIO io;
	const struct wire_message *message;
	struct model_need missing; /* the first other file that was asked for */
	size_t strips_at; /* where a PLY's header says "tristrips", which is read as "face"; or 0 */
	bool has_face_uvs; /* a PLY's, of which assimp keeps only one for each vertex */
};

bool files_init(struct files *files, const struct wire_message *message, struct error *error);
/* Whether an OBJ names a library of materials that was not sent; it is then `missing`. */
bool files_lack_library(struct files *files);
/* What to call the model itself. */
const char *files_main_name(const struct files *files);
