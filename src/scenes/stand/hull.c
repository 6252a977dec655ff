#include "scenes/stand/hull.h"

#include <cglm/cglm.h>
#include <glib.h>

static int cell_of(const float at[3])
{
	int cell = 0;
	for (int axis = 0; axis < 3; axis++)
		cell = cell * HULL_CELLS +
		       CLAMP((int)((at[axis] + 1) * (HULL_CELLS / 2.0f)), 0, HULL_CELLS - 1);
	return cell;
}

void hull_init(struct hull *hull, const struct mesh_data *data)
{
	g_autofree struct {
		vec3 low, high;
		bool used;
	} *cells = g_malloc0_n(G_N_ELEMENTS(hull->balls), sizeof *cells);
	for (uint32_t i = 0; i < data->vertex_count; i++) {
		const float *at = data->vertices[i].at;
		int cell = cell_of(at);
		for (int axis = 0; axis < 3; axis++) {
			float *low = &cells[cell].low[axis], *high = &cells[cell].high[axis];
			*low = cells[cell].used ? MIN(*low, at[axis]) : at[axis];
			*high = cells[cell].used ? MAX(*high, at[axis]) : at[axis];
		}
		cells[cell].used = true;
	}
	hull->count = 0;
	for (size_t cell = 0; cell < G_N_ELEMENTS(hull->balls); cell++) {
		if (!cells[cell].used)
			continue;
		struct ball *ball = &hull->balls[hull->count++];
		glm_vec3_center(cells[cell].low, cells[cell].high, ball->at);
		ball->radius = glm_vec3_distance(ball->at, cells[cell].high);
	}
}

float hull_sphere_radius(void)
{
	return 1 / sqrtf(MESH_DISTANCE * MESH_DISTANCE - 1);
}

/* The way that each side faces. The sine is the cosine of a quarter turn before. */
static const float COSINES[SHAPE_SIDES + SHAPE_SIDES / 4] = {
	0,         0.38268f,  0.70711f,  0.92388f,  1,         0.92388f, 0.70711f,
	0.38268f,  0,         -0.38268f, -0.70711f, -0.92388f, -1,       -0.92388f,
	-0.70711f, -0.38268f, 0,         0.38268f,  0.70711f,  0.92388f};
static const float *const ACROSS = COSINES + SHAPE_SIDES / 4, *const DOWN = COSINES;

static float reach_of(int side, struct point centre, float radius)
{
	return centre.x * ACROSS[side] + centre.y * DOWN[side] + radius;
}

struct shape hull_shape(const struct hull *hull, const struct mesh_pose *pose)
{
	struct shape shape;
	for (int side = 0; side < SHAPE_SIDES; side++)
		shape.reach[side] = -INFINITY;
	for (const struct ball *ball = hull->balls; ball < hull->balls + hull->count; ball++) {
		float depth = MESH_DISTANCE;
		for (int axis = 0; axis < 3; axis++)
			depth -= pose->turn[axis][2] * ball->at[axis];
		/* Perspective stretches a ball that is off the axis, by less than a tenth. */
		float radius = 1.1f * ball->radius * pose->focal_length / (depth - ball->radius);
		struct point at = mesh_project(pose, ball->at);
		for (int side = 0; side < SHAPE_SIDES; side++)
			shape.reach[side] = MAX(shape.reach[side], reach_of(side, at, radius));
	}
	float most = pose->focal_length * hull_sphere_radius();
	for (int side = 0; side < SHAPE_SIDES; side++)
		shape.reach[side] = MIN(shape.reach[side], reach_of(side, pose->middle, most));
	return shape;
}

struct box shape_bounds(const struct shape *shape)
{
	float left = -shape->reach[SHAPE_SIDES / 2], top = -shape->reach[SHAPE_SIDES * 3 / 4];
	return (struct box){left, top, shape->reach[0] - left, shape->reach[SHAPE_SIDES / 4] - top};
}

struct rect shape_within(const struct shape *shape, int margin, struct rect band)
{
	float left = band.x, right = band.x + band.width;
	for (int side = 0; side < SHAPE_SIDES; side++) {
		if (ACROSS[side] == 0)
			continue;
		int row = DOWN[side] > 0 ? band.y - margin : band.y + band.height + margin;
		float limit = (shape->reach[side] - row * DOWN[side]) / ACROSS[side];
		if (ACROSS[side] > 0)
			right = MIN(right, limit + margin);
		else
			left = MAX(left, limit - margin);
	}
	return rect_around((struct box){left, band.y, right - left, band.height});
}
