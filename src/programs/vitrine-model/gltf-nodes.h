/* Where a glTF's nodes stand at rest, and which of them show a mesh. */
#pragma once

#include "programs/vitrine-model/affine.h"
#include "programs/vitrine-model/gltf.h"

/* A node that shows a mesh. */
struct placement {
	const json_t *node;
	uint32_t mesh;
	struct affine place;
};

struct nodes {
	GArray *placements;    /* in the default scene, in the order of their meshes */
	struct affine *places; /* of each node, if there are skins */
	GHashTable *skins;     /* each one's joints, by its JSON object */
};

/* Finish it even on failure. */
bool nodes_init(struct nodes *nodes, struct gltf *gltf);
void nodes_finish(struct nodes *nodes);
/* A GArray of struct affine: how each joint of a node's skin moves a vertex. NULL if it has none.
 */
const GArray *nodes_joints(struct nodes *nodes, struct gltf *gltf, const json_t *node);
