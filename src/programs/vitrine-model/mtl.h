/* The options of a map in an MTL file, as in "map_Kd -s 2 2 brick.png". assimp drops -o and -s, and
 * with fewer than three numbers the file's name too. So it is made to take them for a part of that
 * name, from which they are then read. */
#pragma once

#include <assimp/material.h>
#include <stdbool.h>

/* What to give assimp in place of this library. Free with g_free(). */
char *mtl_rewrite(const char *bytes, size_t size);

struct mtl_options {
	struct aiUVTransform transform;
	bool clamp;
};

/* Leaves only the file's name. Takes that of any format's map. */
struct mtl_options mtl_take_options(struct aiString *name);
