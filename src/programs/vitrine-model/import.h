#pragma once

#include "programs/vitrine-model/materials.h"
#include "programs/vitrine-model/surface.h"

/* Every triangle of the file, where its nodes place it. With `materials`, which it fills, the
 * surface is painted. Finish `surface` even on failure. */
bool import_surface(struct surface *surface, struct files *files, struct materials *materials,
		    struct error *error);
