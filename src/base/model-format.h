/* Which format a 3D model is in, by its bytes. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MODEL_HEAD = 8192 }; /* no more of a file is looked at */

#define MODEL_EXTENSIONS "obj stl ply gltf glb"
#define MODEL_FORMATS "an OBJ, STL, PLY, glTF or GLB file"

enum model_format { MODEL_UNKNOWN, MODEL_OBJ, MODEL_STL, MODEL_PLY, MODEL_GLTF, MODEL_GLB };

static inline bool model_is_gltf(enum model_format format)
{
	return format == MODEL_GLTF || format == MODEL_GLB;
}

/* By the first `size` bytes of a file that has `file_size`. Not every format has a
 * signature, so the name decides where the bytes cannot. */
enum model_format model_format_of(const char *bytes, size_t size, uint64_t file_size,
				  const char *name);
/* What else it is, such as "an FBX file"; or NULL. */
const char *model_other_format(const char *bytes, size_t size);
/* Whether it seems to have materials or coloured vertices. */
bool model_format_has_colors(enum model_format format, const char *bytes, size_t size);

/* Of a byte order mark of UTF-8, or 0. */
size_t model_mark_size(const char *bytes, size_t size);
bool model_stl_is_binary(const char *bytes, size_t size);
/* What the header of such a one says. */
uint64_t model_stl_size(const char *bytes);
