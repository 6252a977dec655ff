#pragma once

#include "programs/vitrine-model/gltf.h"
#include "programs/vitrine-model/material.h"
#include "programs/vitrine-model/omissions.h"

/* With NULL for `source`, plaster. Textures in forms that cannot be decoded go into `omissions`. */
void gltf_read_material(struct gltf *gltf, const json_t *source, struct material *material,
			struct omissions *omissions);
