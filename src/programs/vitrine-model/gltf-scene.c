#include "programs/vitrine-model/gltf-scene.h"

#include "programs/vitrine-model/gltf-material.h"
#include "programs/vitrine-model/pose.h"

/* In vertices moved by one morph target. Finding a target's data costs about as much as so many. */
enum { MOST_MORPHING = 100000000, TARGET_COST = 50 };

struct scene {
	struct gltf *gltf;
	struct draft *draft;
	struct nodes nodes;
	double morphing;
};

/* For a primitive that has triangles, and all the nodes that show it. */
typedef void primitive_visitor(struct scene *scene, struct primitive *primitive,
			       const struct placement *first, const struct placement *end);

static void each_primitive(struct scene *scene, primitive_visitor *visit)
{
	struct gltf *gltf = scene->gltf;
	const GArray *placements = scene->nodes.placements;
	const struct placement *all = (const struct placement *)placements->data;
	for (size_t first = 0, end = 0; first < placements->len; first = end) {
		while (end < placements->len && all[end].mesh == all[first].mesh)
			end++;
		const json_t *mesh =
			json_array_get(json_object_get(gltf->root, "meshes"), all[first].mesh);
		const json_t *primitives = json_object_get(mesh, "primitives");
		for (size_t i = 0; i < json_array_size(primitives) && !gltf->failed; i++) {
			struct primitive primitive = primitive_describe(
				gltf, json_array_get(primitives, i), &scene->draft->omissions);
			if (primitive.triangle_count)
				visit(scene, &primitive, all + first, all + end);
		}
	}
}

static void measure(struct scene *scene, struct primitive *primitive, const struct placement *first,
		    const struct placement *end)
{
	struct gltf *gltf = scene->gltf;
	for (const struct placement *each = first; each < end && !gltf->failed; each++) {
		/* A node with no instances is not free. */
		size_t copies = MAX(pose_count_instances(gltf, each->node), 1), i;
		struct error error;
		if (!draft_expect(scene->draft, primitive->vertex_count, primitive->triangle_count,
				  copies, &error))
			gltf_refuse(gltf, "%s", error.text);
		const json_t *weights = pose_weights(gltf, each->node), *weight;
		json_array_foreach (weights, i, weight)
			scene->morphing +=
				json_number_value(weight) == 0
					? 1
					: TARGET_COST + (double)primitive->vertex_count * copies;
		if (scene->morphing > MOST_MORPHING)
			gltf_refuse(
				gltf,
				"its morph targets move more than %d million vertices; apply them first",
				MOST_MORPHING / 1000000);
	}
}

/* Draco may split vertices, and not every exporter counts them afterwards. */
static void make_room_for_excess(struct scene *scene, const struct primitive *found,
				 const struct primitive *declared, const struct placement *first,
				 const struct placement *end)
{
	struct primitive excess = {
		.vertex_count =
			MAX(found->vertex_count, declared->vertex_count) - declared->vertex_count,
		.triangle_count = MAX(found->triangle_count, declared->triangle_count) -
				  declared->triangle_count};
	if (excess.vertex_count + excess.triangle_count == 0)
		return;
	measure(scene, &excess, first, end);
	draft_reserve(scene->draft);
}

static void add(struct scene *scene, struct primitive *primitive, const struct placement *first,
		const struct placement *end)
{
	struct gltf *gltf = scene->gltf;
	struct draft *draft = scene->draft;
	const json_t *number =
		draft->materials ? json_object_get(primitive->json, "material") : NULL;
	const json_t *source = gltf_item(gltf, "materials", number);
	struct material material;
	gltf_read_material(gltf, source, &material, &draft->omissions);
	struct primitive declared = *primitive;
	primitive_open(primitive, gltf, draft->materials,
		       material_has_map(&material, MAP_COUNT) ? material.placing.uv_set : -1,
		       &draft->omissions);
	make_room_for_excess(scene, primitive, &declared, first, end);
	struct brush brush = {0};
	if (draft->materials)
		brush = materials_brush(draft->materials, &material,
					source ? gltf_whole(number) + 1 : 0,
					primitive->attributes[ATTRIBUTE_UV].width,
					primitive->attributes[ATTRIBUTE_COLOR].width);
	for (const struct placement *each = first;
	     each < end && primitive->triangle_count && !gltf->failed; each++)
		pose_add(draft, gltf, &scene->nodes, each, primitive, &brush);
	primitive_close(primitive);
}

bool gltf_add_scene(struct gltf *gltf, struct draft *draft)
{
	struct scene scene = {gltf, draft};
	if (nodes_init(&scene.nodes, gltf))
		each_primitive(&scene, measure);
	if (!gltf->failed) {
		draft_reserve(draft);
		each_primitive(&scene, add);
	}
	nodes_finish(&scene.nodes);
	return !gltf->failed;
}
