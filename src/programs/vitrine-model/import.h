/* OBJ, STL, PLY and glTF 1.0, which assimp reads. */
#pragma once

#include "programs/vitrine-model/draft.h"
#include "programs/vitrine-model/files.h"

/* Adds every triangle of the file, where its nodes place it. */
bool import_model(struct draft *draft, struct files *files, struct error *error);
