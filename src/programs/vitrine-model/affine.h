/* Transforms in doubles, in which a place on a map keeps its millimetres. */
#pragma once

#include <stdbool.h>

struct affine {
	double columns[4][3]; /* the three axes, and the translation */
};

#define AFFINE_IDENTITY ((struct affine){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}})

/* From a 4 x 4 matrix, column by column. */
struct affine affine_from_matrix(const double matrix[16]);
/* The rotation is a quaternion, with w last. */
struct affine affine_from_parts(const double translation[3], const double rotation[4],
				const double scale[3]);
struct affine affine_multiply(const struct affine *outer, const struct affine *inner);
bool affine_mirrors(const struct affine *affine);
void affine_move_point(const struct affine *affine, const double point[3], double moved[3]);
/* Gives a unit vector, or zero if there is no direction. */
void affine_turn_normal(const struct affine *affine, const double normal[3], float turned[3]);
