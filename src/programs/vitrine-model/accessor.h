/* A glTF's array of numbers or vectors, however they are stored. */
#pragma once

#include "programs/vitrine-model/gltf.h"

enum component {
	COMPONENT_BYTE = 5120,
	COMPONENT_UNSIGNED_BYTE,
	COMPONENT_SHORT,
	COMPONENT_UNSIGNED_SHORT,
	COMPONENT_UNSIGNED_INT = 5125,
	COMPONENT_FLOAT,
};

/* Rows of such numbers. */
struct rows {
	const uint8_t *bytes; /* NULL if all are zero */
	size_t count, stride;
	enum component component;
};

/* Zeroed means none. */
struct accessor {
	struct rows rows;
	struct rows places, patches; /* a sparse one's rows that differ, and their values */
	int width;                   /* numbers in a row */
	double divisor;              /* if its numbers stand for fractions; otherwise 0 */
};

/* The name of the type that has that many numbers, such as "VEC3". */
const char *accessor_type(int width);

/* All but the bytes. None for NULL, or if the glTF has failed. */
struct accessor accessor_describe(struct gltf *gltf, const json_t *index);
struct accessor accessor_open(struct gltf *gltf, const json_t *index);
/* Leaves those of `numbers` that the row lacks, and all of them if there is no such row. */
void accessor_read(const struct accessor *accessor, size_t row, double *numbers, int count);
/* The first number of a row that exists, as an index; UINT32_MAX if it is not one. */
uint32_t accessor_index(const struct accessor *accessor, size_t row);
