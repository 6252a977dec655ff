/* A mesh in KHR_draco_mesh_compression. */
#pragma once

#include <glib.h>

#include "programs/vitrine-model/rows.h"

G_BEGIN_DECLS

struct draco_mesh;

/* NULL if it is damaged. */
struct draco_mesh *draco_create(const uint8_t *bytes, size_t size);
/* Takes NULL. */
void draco_destroy(struct draco_mesh *draco);

/* Rows last as long as `draco`. These are three for each triangle. */
struct rows draco_indices(const struct draco_mesh *draco);
/* A row for each vertex. Gives how many numbers each has, or 0 if glTF can have no such attribute.
 */
int draco_attribute(struct draco_mesh *draco, uint32_t id, struct rows *rows);

G_END_DECLS
