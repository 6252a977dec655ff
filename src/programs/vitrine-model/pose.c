#include "programs/vitrine-model/pose.h"

enum { TRANSLATION, ROTATION, SCALE, TINT, INSTANCE_PARTS };

static const char *const instance_parts[] = {"TRANSLATION", "ROTATION", "SCALE", "_COLOR_0"};

struct target {
	double weight;
	struct accessor shifts[MORPHED_ATTRIBUTES];
};

struct pose {
	const struct primitive *primitive;
	GArray *targets;      /* those that have a weight */
	const GArray *joints; /* or NULL */
	struct affine place;  /* of this instance */
	double tint[4];
};

struct posed_vertex {
	double values[MORPHED_ATTRIBUTES][4];
	struct affine place;
};

static const json_t *instancing_of(const json_t *node)
{
	return json_object_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
}

size_t pose_count_instances(struct gltf *gltf, const json_t *node)
{
	const json_t *instancing = instancing_of(node);
	for (int i = 0; instancing && i < INSTANCE_PARTS; i++)
		if (json_object_get(instancing, instance_parts[i]))
			return accessor_describe(gltf,
						 json_object_get(instancing, instance_parts[i]))
				.rows.count;
	return 1;
}

const json_t *pose_weights(struct gltf *gltf, const json_t *node)
{
	return json_object_get(node, "weights")
		       ?: json_object_get(gltf_item(gltf, "meshes", json_object_get(node, "mesh")),
					  "weights");
}

static GArray *open_targets(struct gltf *gltf, const struct primitive *primitive,
			    const json_t *weights)
{
	GArray *targets = g_array_new(false, false, sizeof(struct target));
	const json_t *all = json_object_get(primitive->json, "targets");
	for (size_t i = 0; i < MIN(json_array_size(weights), json_array_size(all)); i++) {
		struct target target = {json_number_value(json_array_get(weights, i))};
		if (target.weight == 0)
			continue;
		for (int j = 0; j < MORPHED_ATTRIBUTES; j++)
			if (primitive->attributes[j].width)
				target.shifts[j] =
					accessor_open(gltf, json_object_get(json_array_get(all, i),
									    primitive->names[j]));
		g_array_append_val(targets, target);
	}
	return targets;
}

static void morph(const struct target *target, uint32_t row, struct posed_vertex *vertex)
{
	for (int i = 0; i < MORPHED_ATTRIBUTES; i++) {
		double shift[4] = {0};
		accessor_read(&target->shifts[i], row, shift, 4);
		for (int j = 0; j < 4; j++)
			vertex->values[i][j] += target->weight * shift[j];
	}
}

/* The joints alone place a vertex that has any. Rounded weights do not quite add up to 1. */
static void skin(const struct pose *pose, uint32_t row, struct affine *place)
{
	enum { MOST = 8 };
	const struct accessor *attributes = pose->primitive->attributes;
	double joints[MOST] = {0}, weights[MOST] = {0}, total = 0;
	for (int set = 0; set < MOST / 4; set++) {
		accessor_read(&attributes[ATTRIBUTE_JOINTS + set], row, joints + 4 * set, 4);
		accessor_read(&attributes[ATTRIBUTE_WEIGHTS + set], row, weights + 4 * set, 4);
	}
	struct affine sum = {0};
	for (int i = 0; i < MOST; i++) {
		if (!(weights[i] > 0 && joints[i] >= 0 && joints[i] < pose->joints->len))
			continue;
		const struct affine *joint =
			&g_array_index(pose->joints, struct affine, (int)joints[i]);
		for (int j = 0; j < 12; j++)
			sum.columns[j / 3][j % 3] += weights[i] * joint->columns[j / 3][j % 3];
		total += weights[i];
	}
	for (int j = 0; total > 0 && j < 12; j++)
		place->columns[j / 3][j % 3] = sum.columns[j / 3][j % 3] / total;
}

static void find_vertex(const struct pose *pose, size_t number, struct posed_vertex *vertex)
{
	const struct primitive *primitive = pose->primitive;
	uint32_t row = primitive_row(primitive, number);
	*vertex = (struct posed_vertex){
		{[ATTRIBUTE_POSITION] = {NAN}, [ATTRIBUTE_COLOR] = {1, 1, 1, 1}}, pose->place};
	for (int i = 0; i < MORPHED_ATTRIBUTES; i++)
		accessor_read(&primitive->attributes[i], row, vertex->values[i], 4);
	for (unsigned i = 0; i < pose->targets->len; i++)
		morph(&g_array_index(pose->targets, struct target, i), row, vertex);
	if (pose->joints)
		skin(pose, row, &vertex->place);
}

static struct mesh_paint paint_of(const struct pose *pose, const struct posed_vertex *vertex,
				  const struct brush *brush)
{
	const double *uv = vertex->values[ATTRIBUTE_UV];
	float own[4];
	for (int i = 0; i < 4; i++) {
		own[i] = vertex->values[ATTRIBUTE_COLOR][i] * pose->tint[i];
		own[i] = i < 3 && own[i] != 1 ? color_encoded(own[i]) : own[i];
	}
	return brush_paint(brush, uv[0], uv[1], (struct color){own[0], own[1], own[2], own[3]});
}

static void add_instance(struct draft *draft, const struct pose *pose, const struct brush *brush)
{
	const struct primitive *primitive = pose->primitive;
	size_t first_vertex = draft->surface.vertex_count;
	uint32_t corners[3];
	struct posed_vertex vertex;
	primitive_triangle(primitive, 0, corners);
	find_vertex(pose, corners[0], &vertex);
	draft_anchor(draft, &vertex.place, vertex.values[ATTRIBUTE_POSITION]);
	bool mirrored = affine_mirrors(&vertex.place);
	bool has_normals = primitive->attributes[ATTRIBUTE_NORMAL].width;

	struct mesh_paint paint = {0};
	for (size_t i = 0; i < primitive->vertex_count; i++) {
		find_vertex(pose, i, &vertex);
		if (draft->materials)
			paint = paint_of(pose, &vertex, brush);
		draft_add_vertex(draft, &vertex.place, vertex.values[ATTRIBUTE_POSITION],
				 has_normals ? vertex.values[ATTRIBUTE_NORMAL] : NULL, &paint);
	}
	for (size_t i = 0; i < primitive->triangle_count; i++) {
		primitive_triangle(primitive, i, corners);
		draft_add_triangle(draft, first_vertex, corners, mirrored);
	}
}

void pose_add(struct draft *draft, struct gltf *gltf, struct nodes *nodes,
	      const struct placement *placement, const struct primitive *primitive,
	      const struct brush *brush)
{
	const json_t *node = placement->node, *instancing = instancing_of(node);
	g_autoptr(GArray) targets = open_targets(gltf, primitive, pose_weights(gltf, node));
	struct pose pose = {primitive, targets, nodes_joints(nodes, gltf, node)};
	struct accessor parts[INSTANCE_PARTS] = {0};
	for (int i = 0; instancing && i < INSTANCE_PARTS; i++)
		parts[i] = accessor_open(gltf, json_object_get(instancing, instance_parts[i]));
	size_t count = pose_count_instances(gltf, node);
	for (size_t instance = 0; instance < count && !gltf->failed; instance++) {
		double values[INSTANCE_PARTS][4] = {
			[ROTATION] = {0, 0, 0, 1}, [SCALE] = {1, 1, 1}, [TINT] = {1, 1, 1, 1}};
		for (int i = 0; i < INSTANCE_PARTS; i++)
			accessor_read(&parts[i], instance, values[i], 4);
		struct affine own =
			affine_from_parts(values[TRANSLATION], values[ROTATION], values[SCALE]);
		pose.place = affine_multiply(&placement->place, &own);
		memcpy(pose.tint, values[TINT], sizeof pose.tint);
		add_instance(draft, &pose, brush);
	}
}
