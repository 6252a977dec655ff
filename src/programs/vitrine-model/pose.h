/* A primitive as one node shows it: morphed, skinned, and once for each of its instances. */
#pragma once

#include "programs/vitrine-model/draft.h"
#include "programs/vitrine-model/gltf-nodes.h"
#include "programs/vitrine-model/primitive.h"

size_t pose_count_instances(struct gltf *gltf, const json_t *node);
/* The weights of the morph targets, as a JSON array; or NULL. */
const json_t *pose_weights(struct gltf *gltf, const json_t *node);
/* The draft must have room. `brush` is used if it is painted. */
void pose_add(struct draft *draft, struct gltf *gltf, struct nodes *nodes,
	      const struct placement *placement, const struct primitive *primitive,
	      const struct brush *brush);
