#include "programs/vitrine-model/gltf-nodes.h"

#include "programs/vitrine-model/accessor.h"
#include "programs/vitrine-model/draft.h"

/* A node counts once for each way that leads to it, and there can be exponentially many. */
enum { MOST_VISITS = 1000000 };

struct walk {
	struct gltf *gltf;
	struct nodes *nodes;
	bool *is_above; /* for each node: whether the walk is within it */
	int visits;
};

static struct affine own_place(const json_t *node)
{
	double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
	double translation[3] = {0}, rotation[4] = {[3] = 1}, scale[3] = {1, 1, 1};
	if (json_object_get(node, "matrix")) {
		gltf_numbers(node, "matrix", matrix, 16);
		return affine_from_matrix(matrix);
	}
	gltf_numbers(node, "translation", translation, 3);
	gltf_numbers(node, "rotation", rotation, 4);
	gltf_numbers(node, "scale", scale, 3);
	return affine_from_parts(translation, rotation, scale);
}

static bool may_enter(struct walk *walk, uint32_t number, int depth)
{
	struct error error;
	if (walk->is_above[number])
		return gltf_blame(walk->gltf, "node %u is nested within itself", number);
	if (++walk->visits > MOST_VISITS)
		return gltf_refuse(walk->gltf,
				   "it has more than a million nodes; simplify it first");
	return draft_allows_depth(depth, &error) || gltf_refuse(walk->gltf, "%s", error.text);
}

static void visit(struct walk *walk, const json_t *list, const struct affine *parent, bool shown,
		  int depth)
{
	struct gltf *gltf = walk->gltf;
	for (size_t i = 0; i < json_array_size(list) && !gltf->failed; i++) {
		const json_t *node = gltf_item(gltf, "nodes", json_array_get(list, i));
		uint32_t number = gltf_whole(json_array_get(list, i));
		if (!node)
			gltf_blame(gltf, "a list of its nodes has a gap");
		if (!node || !may_enter(walk, number, depth))
			return;
		struct affine own = own_place(node);
		const json_t *mesh = json_object_get(node, "mesh");
		struct placement placement = {node, gltf_whole(mesh),
					      affine_multiply(parent, &own)};
		const json_t *visibility = gltf_extension(node, "KHR_node_visibility");
		bool visible = shown && !json_is_false(json_object_get(visibility, "visible"));
		if (walk->nodes->places)
			walk->nodes->places[number] = placement.place;
		if (visible && gltf_item(gltf, "meshes", mesh))
			g_array_append_val(walk->nodes->placements, placement);
		walk->is_above[number] = true;
		visit(walk, json_object_get(node, "children"), &placement.place, visible,
		      depth + 1);
		walk->is_above[number] = false;
	}
}

/* Every node that is no other's child, in or out of a scene. */
static void visit_all(struct walk *walk, bool shown)
{
	const json_t *all = json_object_get(walk->gltf->root, "nodes"), *node, *child;
	g_autofree bool *is_child = g_new0(bool, json_array_size(all));
	size_t i, j;
	json_array_foreach (all, i, node)
		json_array_foreach (json_object_get(node, "children"), j, child)
			if (gltf_whole(child) < json_array_size(all))
				is_child[gltf_whole(child)] = true;
	json_t *roots = json_array();
	for (i = 0; i < json_array_size(all); i++)
		if (!is_child[i])
			json_array_append_new(roots, json_integer((json_int_t)i));
	visit(walk, roots, &AFFINE_IDENTITY, shown, 1);
	json_decref(roots);
	walk->visits = 0;
}

static int by_mesh(const void *one, const void *other)
{
	const struct placement *a = one, *b = other;
	return (a->mesh > b->mesh) - (a->mesh < b->mesh);
}

bool nodes_init(struct nodes *nodes, struct gltf *gltf)
{
	size_t count = json_array_size(json_object_get(gltf->root, "nodes"));
	bool has_skins = json_array_size(json_object_get(gltf->root, "skins")) > 0;
	*nodes = (struct nodes){
		g_array_new(false, false, sizeof(struct placement)),
		g_new0(struct affine, has_skins ? count : 0),
		g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
	};
	g_autofree bool *is_above = g_new0(bool, count);
	struct walk walk = {gltf, nodes, is_above};
	const json_t *scene = gltf_item(gltf, "scenes", json_object_get(gltf->root, "scene"))
				      ?: json_array_get(json_object_get(gltf->root, "scenes"), 0);
	if (has_skins || !scene)
		visit_all(&walk, !scene);
	visit(&walk, json_object_get(scene, "nodes"), &AFFINE_IDENTITY, true, 1);
	g_array_sort(nodes->placements, by_mesh);
	return !gltf->failed;
}

void nodes_finish(struct nodes *nodes)
{
	g_array_unref(nodes->placements);
	g_free(nodes->places);
	g_hash_table_unref(nodes->skins);
}

const GArray *nodes_joints(struct nodes *nodes, struct gltf *gltf, const json_t *node)
{
	json_t *skin = gltf_item(gltf, "skins", json_object_get(node, "skin")), *joint;
	GArray *joints = g_hash_table_lookup(nodes->skins, skin);
	if (!skin || joints)
		return joints;
	joints = g_array_new(false, false, sizeof(struct affine));
	g_hash_table_insert(nodes->skins, skin, joints);
	struct accessor unbinds = accessor_open(gltf, json_object_get(skin, "inverseBindMatrices"));
	size_t i;
	json_array_foreach (json_object_get(skin, "joints"), i, joint) {
		double matrix[16] = {[0] = 1, [5] = 1, [10] = 1};
		accessor_read(&unbinds, i, matrix, 16);
		struct affine move = affine_from_matrix(matrix);
		if (gltf_item(gltf, "nodes", joint))
			move = affine_multiply(&nodes->places[gltf_whole(joint)], &move);
		g_array_append_val(joints, move);
	}
	return joints;
}
