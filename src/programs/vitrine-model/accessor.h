/* A glTF's array of numbers or vectors, however they are stored. */
#pragma once

#include "programs/vitrine-model/gltf.h"
#include "programs/vitrine-model/rows.h"

/* Zeroed means none. */
struct accessor {
	struct rows rows;
	struct rows places, patches; /* a sparse one's rows that differ, and their values */
	int width;                   /* numbers in a row */
	bool normalized;             /* whole numbers are fractions of their largest */
};

/* All but the bytes. None for NULL, or if the glTF has failed. */
struct accessor accessor_describe(struct gltf *gltf, const json_t *index);
struct accessor accessor_open(struct gltf *gltf, const json_t *index);
/* Leaves those of `numbers` that the row lacks, and all of them if there is no such row. */
void accessor_read(const struct accessor *accessor, size_t row, double *numbers, int count);
/* The first number of a row that exists, as an index; UINT32_MAX if it is not one. */
uint32_t accessor_index(const struct accessor *accessor, size_t row);
