/* The materials that assimp has read. */
#pragma once

#include <assimp/scene.h>

#include "programs/vitrine-model/files.h"
#include "programs/vitrine-model/material.h"

void import_material(struct material *material, const struct aiScene *scene, unsigned index,
		     enum model_format format);
/* After the last mesh: finds where in the files the embedded textures of a glTF 1.0 lie. */
void import_locate_images(struct model_look *look, const struct aiScene *scene,
			  const struct files *files);
