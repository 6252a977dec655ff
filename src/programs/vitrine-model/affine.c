#include "programs/vitrine-model/affine.h"

#include <math.h>

static double dot(const double a[3], const double b[3])
{
	return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* The two other axes crossed: a column of the inverse's transpose, times the determinant. */
static void cofactors(const struct affine *affine, int axis, double column[3])
{
	const double *a = affine->columns[(axis + 1) % 3], *b = affine->columns[(axis + 2) % 3];
	column[0] = a[1] * b[2] - a[2] * b[1];
	column[1] = a[2] * b[0] - a[0] * b[2];
	column[2] = a[0] * b[1] - a[1] * b[0];
}

static void apply(const struct affine *affine, const double vector[3], double w, double result[3])
{
	const double(*columns)[3] = affine->columns;
	for (int row = 0; row < 3; row++)
		result[row] = columns[0][row] * vector[0] + columns[1][row] * vector[1] +
			      columns[2][row] * vector[2] + columns[3][row] * w;
}

struct affine affine_from_matrix(const double matrix[16])
{
	struct affine affine;
	for (int i = 0; i < 12; i++)
		affine.columns[i / 3][i % 3] = matrix[i / 3 * 4 + i % 3];
	return affine;
}

struct affine affine_from_parts(const double translation[3], const double rotation[4],
				const double scale[3])
{
	double x = rotation[0], y = rotation[1], z = rotation[2], w = rotation[3];
	double square = dot(rotation, rotation) + w * w, s = square > 0 ? 2 / square : 0;
	struct affine affine = {{
		{1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)},
		{s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)},
		{s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y)},
		{translation[0], translation[1], translation[2]},
	}};
	for (int i = 0; i < 9; i++)
		affine.columns[i / 3][i % 3] *= scale[i / 3];
	return affine;
}

struct affine affine_multiply(const struct affine *outer, const struct affine *inner)
{
	struct affine product;
	for (int column = 0; column < 4; column++)
		apply(outer, inner->columns[column], column == 3, product.columns[column]);
	return product;
}

bool affine_mirrors(const struct affine *affine)
{
	double column[3];
	cofactors(affine, 0, column);
	return dot(affine->columns[0], column) < 0;
}

void affine_move_point(const struct affine *affine, const double point[3], double moved[3])
{
	apply(affine, point, 1, moved);
}

/* By the cofactors, which exist even when the inverse does not. */
void affine_turn_normal(const struct affine *affine, const double normal[3], float turned[3])
{
	struct affine turn = {0};
	double direction[3];
	for (int axis = 0; axis < 3; axis++)
		cofactors(affine, axis, turn.columns[axis]);
	apply(&turn, normal, 0, direction);
	double length = sqrt(dot(direction, direction));
	double scale = (dot(affine->columns[0], turn.columns[0]) < 0 ? -1 : 1) / length;
	for (int axis = 0; axis < 3; axis++)
		turned[axis] = isnormal(length) ? (float)(direction[axis] * scale) : 0;
}
