/* Every piece is a tube: a circle swept along a smooth path in the plane z = 0. */
#include "scenes/hatch/solids.h"

#include <cglm/cglm.h>
#include <glib.h>

/* The circle's middle, its radius, and the direction of its axis in degrees from the x axis. */
enum { X, Y, RADIUS, HEADING };

struct tube {
	const vec4 *knots; /* the path passes through each; NULL for a ball */
	int knot_count, rings, sides;
};

#define KNOTS(knots) knots, G_N_ELEMENTS(knots)

static const vec4 pot[] = {
	{0, 0.05f, 0, 90},       {0, 0.05f, 0.46f, 90},   {0, 0.00f, 0.56f, 90},
	{0, 0.01f, 0.63f, 90},   {0, 0.08f, 0.62f, 90},   {0, 0.14f, 0.68f, 90},
	{0, 0.279f, 0.855f, 90}, {0, 0.444f, 0.97f, 90},  {0, 0.623f, 1.019f, 90},
	{0, 0.806f, 0.998f, 90}, {0, 0.978f, 0.909f, 90}, {0, 1.128f, 0.758f, 90},
	{0, 1.24f, 0.58f, 90},   {0, 1.31f, 0.52f, 90},   {0, 1.37f, 0.56f, 90},
	{0, 1.40f, 0.52f, 90},   {0, 1.35f, 0.44f, 90},
};

static const vec4 lid[] = {
	{0, 1.34f, 0.45f, 90}, {0, 1.41f, 0.46f, 90}, {0, 1.50f, 0.35f, 90}, {0, 1.56f, 0.17f, 90},
	{0, 1.59f, 0.07f, 90}, {0, 1.64f, 0.06f, 90}, {0, 1.69f, 0.12f, 90}, {0, 1.76f, 0.13f, 90},
	{0, 1.82f, 0.08f, 90}, {0, 1.84f, 0, 90},
};

static const vec4 spout[] = {
	{0.78f, 0.50f, 0.29f, 4},   {1.05f, 0.55f, 0.23f, 20},  {1.27f, 0.71f, 0.17f, 52},
	{1.38f, 0.96f, 0.125f, 70}, {1.48f, 1.19f, 0.10f, 60},  {1.61f, 1.33f, 0.10f, 62},
	{1.64f, 1.36f, 0.09f, 64},  {1.61f, 1.33f, 0.065f, 62}, {1.50f, 1.21f, 0, 60},
};

static const vec4 handle[] = {
	{-0.68f, 1.00f, 0.12f, 150}, {-0.95f, 1.17f, 0.085f, 152}, {-1.26f, 1.26f, 0.08f, 182},
	{-1.53f, 1.13f, 0.08f, 232}, {-1.60f, 0.86f, 0.075f, 278}, {-1.45f, 0.59f, 0.07f, 314},
	{-1.16f, 0.41f, 0.07f, 337}, {-0.80f, 0.34f, 0.11f, 355},
};

/* `along` and `around` each run from 0 to 1. */
static void tube_point(const struct tube *tube, float along, float around, vec3 point)
{
	vec4 ring = {0, -cosf(along * GLM_PIf), sinf(along * GLM_PIf), 90};
	if (tube->knots) {
		int last = tube->knot_count - 1, knot = CLAMP((int)(along * last), 0, last - 1);
		for (int i = X; i <= HEADING; i++) {
			float from = tube->knots[knot][i], to = tube->knots[knot + 1][i];
			float leaving = (to - tube->knots[MAX(knot - 1, 0)][i]) / 2;
			float arriving = (tube->knots[MIN(knot + 2, last)][i] - from) / 2;
			ring[i] = glm_hermite(along * last - knot, from, leaving, arriving, to);
		}
	}
	float across = ring[RADIUS] * cosf(around * 2 * GLM_PIf), heading = glm_rad(ring[HEADING]);
	point[0] = ring[X] + across * sinf(heading);
	point[1] = ring[Y] - across * cosf(heading);
	point[2] = ring[RADIUS] * sinf(around * 2 * GLM_PIf);
}

static struct mesh_vertex tube_vertex(const struct tube *tube, float along, float around)
{
	const float step = 2e-3f;
	struct mesh_vertex vertex;
	vec3 ahead, behind, left, right;
	tube_point(tube, along, around, vertex.at);
	along = glm_clamp(along, step, 1 - step); /* a pole has no way round */
	tube_point(tube, along + step, around, ahead);
	tube_point(tube, along - step, around, behind);
	tube_point(tube, along, around + step, left);
	tube_point(tube, along, around - step, right);
	glm_vec3_sub(ahead, behind, ahead);
	glm_vec3_sub(left, right, left);
	glm_vec3_cross(ahead, left, vertex.normal);
	glm_vec3_divs(vertex.normal, glm_vec3_norm(vertex.normal), vertex.normal);
	return vertex;
}

static struct mesh_data *solid_of(const struct tube *tubes, int count, int fineness)
{
	g_autoptr(GArray) vertices = g_array_new(false, false, sizeof(struct mesh_vertex));
	g_autoptr(GArray) indices = g_array_new(false, false, sizeof(uint32_t));
	for (const struct tube *tube = tubes; tube < tubes + count; tube++) {
		uint32_t rings = tube->rings * fineness, sides = tube->sides * fineness;
		for (uint32_t ring = 0; ring <= rings; ring++) {
			uint32_t first = vertices->len;
			for (uint32_t side = 0; side < sides; side++) {
				struct mesh_vertex vertex =
					tube_vertex(tube, (float)ring / rings, (float)side / sides);
				g_array_append_val(vertices, vertex);
				uint32_t a = first + side, b = first + (side + 1) % sides;
				uint32_t quad[] = {a, a + sides, b, b, a + sides, b + sides};
				g_array_append_vals(indices, quad, ring < rings ? 6 : 0);
			}
		}
	}
	struct mesh_vertex *all = &g_array_index(vertices, struct mesh_vertex, 0);
	mesh_vertices_fit(all, vertices->len);
	struct mesh_data *data = mesh_data_create(
		all, NULL, vertices->len, &g_array_index(indices, uint32_t, 0), indices->len);
	data->closed = true;
	return data;
}

struct mesh_data *solid_sphere(int fineness)
{
	return solid_of(&(struct tube){.rings = 32, .sides = 64}, 1, fineness);
}

struct mesh_data *solid_teapot(int fineness)
{
	static const struct tube tubes[] = {
		{KNOTS(spout), 16, 12},
		{KNOTS(handle), 21, 10},
		{KNOTS(lid), 18, 24},
		{KNOTS(pot), 32, 36},
	};
	return solid_of(tubes, G_N_ELEMENTS(tubes), fineness);
}
