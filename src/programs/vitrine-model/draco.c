/* Draco has no interface in C, so assimp is handed a glTF of that one mesh. It may reorder
 * vertices, so each one's position there is its own number, and its attributes travel as sets of
 * colours. */
#include "programs/vitrine-model/draco.h"

#include <assimp/cimport.h>
#include <assimp/scene.h>

/* assimp loses Draco's indices if they are of 32 bits. */
enum { MOST_VERTICES = UINT16_MAX };

G_STATIC_ASSERT(DRACO_MOST_ATTRIBUTES <= AI_MAX_NUMBER_OF_COLOR_SETS);

typedef const struct aiScene Scene;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scene, aiReleaseImport)

/* Gives the number of a new view of these bytes. */
static int add_view(json_t *root, const void *bytes, size_t size)
{
	json_t *views = json_object_get(root, "bufferViews");
	int number = json_array_size(views);
	g_autofree char *text = g_base64_encode(bytes, size);
	json_array_append_new(json_object_get(root, "buffers"),
			      json_pack("{ss+ sI}", "uri", "data:application/octet-stream;base64,",
					text, "byteLength", (json_int_t)size));
	json_array_append_new(
		views, json_pack("{si sI}", "buffer", number, "byteLength", (json_int_t)size));
	return number;
}

static json_t *add_accessor(json_t *root, enum component component, int width, size_t count)
{
	json_t *accessor = json_pack("{si ss sI}", "componentType", component, "type",
				     accessor_type(width), "count", (json_int_t)count);
	json_array_append_new(json_object_get(root, "accessors"), accessor);
	return accessor;
}

static char *wrap(const struct draco_mesh *draco, size_t vertex_count)
{
	json_t *attributes = json_pack("{si}", "POSITION", 0), *ids = json_object();
	json_auto_t *root = json_pack(
		"{s{ss} s[s] s[] s[] s[] si s[{s[i]}] s[{si}] s[{s[{so si s{s{si so}}}]}]}",
		"asset", "version", "2.0", "extensionsUsed", DRACO, "buffers", "bufferViews",
		"accessors", "scene", 0, "scenes", "nodes", 0, "nodes", "mesh", 0, "meshes",
		"primitives", "attributes", attributes, "indices", 1, "extensions", DRACO,
		"bufferView", 0, "attributes", ids);
	add_view(root, draco->packed.data, draco->packed.size);
	g_autofree float *numbers = g_new(float, vertex_count);
	for (size_t i = 0; i < vertex_count; i++)
		numbers[i] = i;
	json_object_set_new(add_accessor(root, COMPONENT_FLOAT, 1, vertex_count), "bufferView",
			    json_integer(add_view(root, numbers, vertex_count * sizeof *numbers)));
	add_accessor(root, COMPONENT_UNSIGNED_SHORT, 1, draco->indices->rows.count);
	for (size_t i = 0; i < draco->attribute_count; i++) {
		g_autofree char *name = g_strdup_printf("COLOR_%zu", i);
		add_accessor(root, COMPONENT_FLOAT, draco->attributes[i].accessor->width,
			     vertex_count);
		json_object_set_new(attributes, name, json_integer(2 + i));
		json_object_set_new(ids, name, json_integer(draco->attributes[i].id));
	}
	return json_dumps(root, JSON_COMPACT);
}

/* NULL unless every triangle came through, as none does that has a vertex beyond the count. */
static Scene *import(const struct draco_mesh *draco, size_t vertex_count)
{
	g_autofree char *text = wrap(draco, vertex_count);
	g_autoptr(Scene) scene = aiImportFileFromMemory(text, strlen(text), 0, "gltf");
	return scene && scene->mMeshes[0]->mNumFaces == draco->indices->rows.count / 3
		       ? g_steal_pointer(&scene)
		       : NULL;
}

static uint32_t row_at(const struct aiMesh *mesh, size_t corner)
{
	return mesh->mVertices[mesh->mFaces[corner / 3].mIndices[corner % 3]].x;
}

/* 0 if it is damaged. */
static size_t count_vertices(const struct draco_mesh *draco)
{
	g_autoptr(Scene) scene =
		import(&(struct draco_mesh){draco->packed, draco->indices}, MOST_VERTICES + 1);
	size_t count = 0;
	for (size_t i = 0; scene && i < 3 * (size_t)scene->mMeshes[0]->mNumFaces; i++)
		count = MAX(count, row_at(scene->mMeshes[0], i) + 1);
	return count;
}

static void take_attribute(struct accessor *accessor, const struct aiMesh *mesh, size_t set,
			   struct aiColor4D *rows, size_t vertex_count)
{
	bool is_fractions = true;
	for (size_t i = 0; mesh->mColors[set] && i < mesh->mNumVertices; i++) {
		const float *numbers = &mesh->mColors[set][i].r;
		rows[(size_t)mesh->mVertices[i].x] = mesh->mColors[set][i];
		for (int column = 0; column < MIN(accessor->width, 4); column++)
			is_fractions &= ABS(numbers[column]) <= 1;
	}
	/* Draco has divided whole numbers already if the encoder was told that they are fractions.
	 */
	if (is_fractions)
		accessor->divisor = 0;
	accessor->rows =
		(struct rows){(uint8_t *)rows, vertex_count, sizeof *rows, COMPONENT_FLOAT};
}

static void *take(const struct draco_mesh *draco, const struct aiMesh *mesh, size_t vertex_count)
{
	size_t corners = 3 * (size_t)mesh->mNumFaces, rows = draco->attribute_count * vertex_count;
	struct aiColor4D *block = g_malloc0(rows * sizeof *block + corners * sizeof(uint16_t));
	uint16_t *indices = (uint16_t *)(block + rows);
	for (size_t i = 0; i < draco->attribute_count; i++)
		take_attribute(draco->attributes[i].accessor, mesh, i, block + i * vertex_count,
			       vertex_count);
	for (size_t i = 0; i < corners; i++)
		indices[i] = row_at(mesh, i);
	*draco->indices = (struct accessor){
		{(uint8_t *)indices, corners, sizeof *indices, COMPONENT_UNSIGNED_SHORT},
		.width = 1};
	return block;
}

void *draco_unpack(struct gltf *gltf, const struct draco_mesh *draco)
{
	if (gltf->failed)
		return NULL;
	size_t count = draco->attribute_count ? draco->attributes[0].accessor->rows.count : 0;
	g_autoptr(Scene) scene = count && count <= MOST_VERTICES ? import(draco, count) : NULL;
	if (!scene && (count = count_vertices(draco)) && count <= MOST_VERTICES)
		scene = import(draco, count);
	if (scene)
		return take(draco, scene->mMeshes[0], count);
	if (count > MOST_VERTICES)
		gltf_refuse(gltf, "a mesh in " DRACO " has more than 65,535 vertices; "
				  "save it without Draco, and pack it with gltfpack -cc");
	gltf_blame(gltf, "its data in " DRACO " cannot be unpacked");
	return NULL;
}
