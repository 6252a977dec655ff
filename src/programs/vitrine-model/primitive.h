/* The triangles of one material in a glTF's mesh, as the file keeps them. */
#pragma once

#include "programs/vitrine-model/accessor.h"
#include "programs/vitrine-model/omissions.h"

enum attribute {
	ATTRIBUTE_POSITION,
	ATTRIBUTE_NORMAL,
	ATTRIBUTE_UV,
	ATTRIBUTE_COLOR,
	MORPHED_ATTRIBUTES,
	ATTRIBUTE_JOINTS = MORPHED_ATTRIBUTES, /* twice, for four joints each */
	ATTRIBUTE_WEIGHTS = ATTRIBUTE_JOINTS + 2,
	ATTRIBUTE_COUNT = ATTRIBUTE_WEIGHTS + 2,
};

struct primitive {
	const json_t *json;
	enum { MODE_TRIANGLES = 4, MODE_STRIP, MODE_FAN } mode;
	size_t triangle_count; /* 0 for points and lines */
	/* If it uses few of the rows of its attributes, as when a whole mesh shares them, each
	 * index is given a vertex. */
	bool by_index;
	size_t vertex_count;

	char names[ATTRIBUTE_COUNT][24]; /* empty for those that are not wanted */
	struct accessor attributes[ATTRIBUTE_COUNT], indices;
	void *unpacked; /* or NULL: what those point into */
};

/* Gives its counts, and reads no data. */
struct primitive primitive_describe(struct gltf *gltf, const json_t *json,
				    struct omissions *omissions);
/* Then finds its data: with `colors`, and with that set of coordinates unless it is -1. Draco's may
 * turn out to have other counts. */
void primitive_open(struct primitive *primitive, struct gltf *gltf, bool colors, int uv_set,
		    struct omissions *omissions);
void primitive_close(struct primitive *primitive);

/* A vertex's row in the attributes, which may lack it. */
uint32_t primitive_row(const struct primitive *primitive, size_t vertex);
/* Its vertices, which the primitive may lack. */
void primitive_triangle(const struct primitive *primitive, size_t triangle, uint32_t corners[3]);
