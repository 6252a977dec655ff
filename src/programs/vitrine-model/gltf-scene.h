/* glTF 2.0, of which assimp knows neither quantised nor packed nor instanced meshes. */
#pragma once

#include "programs/vitrine-model/draft.h"
#include "programs/vitrine-model/gltf.h"

/* Adds every triangle of the default scene, as it stands before any animation. */
bool gltf_add_scene(struct gltf *gltf, struct draft *draft);
