/* All that a file's meshes are made of, on its way to a look. */
#pragma once

#include <assimp/scene.h>

#include "programs/vitrine-model/files.h"
#include "programs/vitrine-model/surface.h"

struct materials;

struct materials *materials_create(const struct files *files);
/* Takes NULL. */
void materials_destroy(struct materials *materials);

/* Gives each of a mesh's vertices its colour, its place in the textures and its material. */
void materials_paint(struct materials *materials, const struct aiScene *scene,
		     const struct aiMesh *mesh, struct mesh_paint *paints);
/* After the last mesh: finds where in the files the embedded textures lie. */
void materials_locate_images(struct materials *materials, const struct aiScene *scene);
/* Last: makes one of the materials that differ only in colour, and brings each one's triangles
 * together, in the order that they had. The look lasts as long as `materials`. */
struct model_look *materials_gather(struct materials *materials, struct surface *surface);
