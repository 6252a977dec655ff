#include "programs/vitrine-model/import.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <meshoptimizer.h>

#include "programs/vitrine-model/import-material.h"

/* At so many times its size from the origin, floats still tell 1/100,000 of that size. */
enum { FARTHEST = 80, MOST_RECENTRINGS = 2 };

#define STRIP_END UINT32_MAX

struct import {
	const struct aiScene *scene;
	struct files *files;
	struct draft *draft;
	float low[3], high[3]; /* of the faces' corners */
	GArray *corner_uvs;    /* if not NULL, each corner of the one mesh is a vertex of its own */
	struct error *error;
};

static void widen_bounds(struct import *import, struct aiVector3D corner)
{
	const float at[] = {corner.x, corner.y, corner.z};
	for (int axis = 0; axis < 3; axis++) {
		if (at[axis] < import->low[axis] && at[axis] > -INFINITY)
			import->low[axis] = at[axis];
		if (at[axis] > import->high[axis] && at[axis] < INFINITY)
			import->high[axis] = at[axis];
	}
}

/* assimp's own steps believe a file's indices. */
static bool survey_faces(struct import *import, const struct aiMesh *mesh)
{
	for (unsigned f = 0; f < mesh->mNumFaces; f++) {
		const struct aiFace *face = &mesh->mFaces[f];
		if (face->mNumIndices == 0)
			return error_set(import->error,
					 "face %u has no corners; is the file cut short?", f + 1);
		for (unsigned i = 0; i < face->mNumIndices; i++) {
			unsigned index = face->mIndices[i];
			if (import->files->strips_at && index == STRIP_END)
				continue;
			if (index >= mesh->mNumVertices)
				return error_set(
					import->error,
					"face %u uses a vertex that the file does not have", f + 1);
			if (face->mNumIndices >= 3)
				widen_bounds(import, mesh->mVertices[index]);
		}
	}
	return true;
}

static size_t vertex_count(const struct import *import, const struct aiMesh *mesh)
{
	return import->corner_uvs ? import->corner_uvs->len / 2 : mesh->mNumVertices;
}

static bool measure_node(struct import *import, const struct aiNode *node, int depth)
{
	if (!draft_allows_depth(depth, import->error))
		return false;
	for (unsigned m = 0; m < node->mNumMeshes; m++) {
		const struct aiMesh *mesh = import->scene->mMeshes[node->mMeshes[m]];
		size_t triangles = 0;
		bool has_others = mesh->mNumFaces == 0 && mesh->mNumVertices > 0;
		for (unsigned f = 0; f < mesh->mNumFaces; f++) {
			triangles += MAX(mesh->mFaces[f].mNumIndices, 2) - 2;
			has_others |= mesh->mFaces[f].mNumIndices < 3;
		}
		import->draft->omissions.kinds |= has_others << OMITS_POINTS_AND_LINES;
		if (!draft_expect(import->draft, vertex_count(import, mesh), triangles, 1,
				  import->error))
			return false;
	}
	for (unsigned i = 0; i < node->mNumChildren; i++)
		if (!measure_node(import, node->mChildren[i], depth + 1))
			return false;
	return true;
}

/* Some write colours from 0 to 255 where 0 to 1 is the rule. */
static float color_scale(const struct aiMesh *mesh)
{
	for (const struct aiColor4D *color = mesh->mColors[0];
	     color && color < mesh->mColors[0] + mesh->mNumVertices; color++)
		if (fmaxf(color->r, fmaxf(color->g, color->b)) > 2)
			return 1 / 255.0f;
	return 1;
}

static struct mesh_paint paint_of(const struct aiMesh *mesh, unsigned vertex, const float *uv,
				  const struct brush *brush, float scale)
{
	struct color own = {1, 1, 1, 1};
	if (mesh->mColors[0]) {
		struct aiColor4D given = mesh->mColors[0][vertex];
		own = (struct color){given.r * scale, given.g * scale, given.b * scale, 1};
	}
	if (uv)
		return brush_paint(brush, uv[0], 1 - uv[1], own);
	const struct aiVector3D *uvs = mesh->mTextureCoords[0];
	return brush_paint(brush, uvs ? uvs[vertex].x : 0, uvs ? 1 - uvs[vertex].y : 0, own);
}

#define WIDENED(vector) ((double[]){(vector).x, (vector).y, (vector).z})

static void add_vertices(struct import *import, const struct aiMesh *mesh,
			 const struct affine *place)
{
	struct draft *draft = import->draft;
	/* STL can only hold one normal a facet, and often holds nonsense. */
	const struct aiVector3D *normals =
		import->files->format == MODEL_STL ? NULL : mesh->mNormals;
	struct brush brush = {0};
	struct mesh_paint paint = {0};
	if (draft->materials) {
		struct material material;
		import_material(&material, import->scene, mesh->mMaterialIndex,
				import->files->format);
		brush = materials_brush(draft->materials, &material,
					MIN(mesh->mMaterialIndex, import->scene->mNumMaterials),
					mesh->mTextureCoords[0], mesh->mColors[0]);
	}
	float scale = color_scale(mesh);
	const float *uvs = import->corner_uvs ? (const float *)import->corner_uvs->data : NULL;
	for (size_t added = 0; added < vertex_count(import, mesh); added++) {
		unsigned i = uvs ? mesh->mFaces[added / 3].mIndices[added % 3] : added;
		if (draft->materials)
			paint = paint_of(mesh, i, uvs ? uvs + 2 * added : NULL, &brush, scale);
		draft_add_vertex(draft, place, WIDENED(mesh->mVertices[i]),
				 normals ? WIDENED(normals[i]) : NULL, &paint);
	}
}

static void add_mesh(struct import *import, const struct aiMesh *mesh, const struct affine *place)
{
	struct surface *surface = &import->draft->surface;
	size_t first_vertex = surface->vertex_count;
	bool mirrored = affine_mirrors(place);
	add_vertices(import, mesh, place);
	for (unsigned f = 0; f < mesh->mNumFaces; f++) {
		const struct aiFace *face = &mesh->mFaces[f];
		if (face->mNumIndices < 3)
			continue;
		const uint32_t own[] = {3 * f, 3 * f + 1, 3 * f + 2};
		/* A lone triangle is a strip too. They are laid out where they will be added. */
		uint32_t *laid = surface->indices + surface->index_count;
		size_t count = meshopt_unstripify(laid, import->corner_uvs ? own : face->mIndices,
						  face->mNumIndices, STRIP_END);
		for (size_t i = 0; i < count; i += 3)
			draft_add_triangle(import->draft, first_vertex,
					   (uint32_t[]){laid[i], laid[i + 1], laid[i + 2]},
					   mirrored);
	}
}

static void add_node(struct import *import, const struct aiNode *node, const struct affine *parent)
{
	const struct aiMatrix4x4 *m = &node->mTransformation;
	struct affine own = {{{m->a1, m->b1, m->c1},
			      {m->a2, m->b2, m->c2},
			      {m->a3, m->b3, m->c3},
			      {m->a4, m->b4, m->c4}}};
	struct affine place = affine_multiply(parent, &own);
	for (unsigned i = 0; i < node->mNumMeshes; i++)
		add_mesh(import, import->scene->mMeshes[node->mMeshes[i]], &place);
	for (unsigned i = 0; i < node->mNumChildren; i++)
		add_node(import, node->mChildren[i], &place);
}

static bool blame_assimp(struct error *error)
{
	g_autofree char *cause = g_utf8_make_valid(aiGetErrorString(), -1);
	return error_set(error, "it is damaged, or not the model that its name says (%.200s)",
			 g_strstrip(g_strdelimit(cause, "\r\n", ' ')));
}

static bool read_scene(struct import *import)
{
	import->scene = aiImportFileEx(files_main_name(import->files), 0, &import->files->io);
	if (!import->scene)
		return blame_assimp(import->error);
	for (int axis = 0; axis < 3; axis++)
		import->high[axis] = -(import->low[axis] = INFINITY);
	for (unsigned m = 0; m < import->scene->mNumMeshes; m++)
		if (!survey_faces(import, import->scene->mMeshes[m]))
			return false;
	return true;
}

/* If it is, `origin` is moved on to its middle. */
static bool is_far_off(const struct import *import, double origin[3])
{
	double middle[3], size = 0, distance = 0;
	for (int axis = 0; axis < 3; axis++) {
		middle[axis] = ((double)import->low[axis] + import->high[axis]) / 2;
		size = fmax(size, (double)import->high[axis] - import->low[axis]);
		distance = fmax(distance, fabs(middle[axis]));
		origin[axis] += middle[axis];
	}
	return distance > FARTHEST * size;
}

/* assimp keeps one pair of texture coordinates for each vertex, which smears a PLY's seams. */
static GArray *read_corner_uvs(const struct import *import)
{
	const struct files *files = import->files;
	if (!import->draft->materials || !files->has_face_uvs || files->strips_at ||
	    import->scene->mNumMeshes != 1)
		return NULL;
	const struct aiMesh *mesh = import->scene->mMeshes[0];
	for (unsigned f = 0; f < mesh->mNumFaces; f++)
		if (mesh->mFaces[f].mNumIndices != 3)
			return NULL;
	g_autoptr(GArray) uvs = files_corner_uvs(files);
	return uvs && uvs->len == 6 * (size_t)mesh->mNumFaces ? g_steal_pointer(&uvs) : NULL;
}

static bool gather(struct import *import)
{
	double origin[3] = {0};
	if (!read_scene(import))
		return false;
	for (int i = 0; i < MOST_RECENTRINGS && is_far_off(import, origin) &&
			files_recentre(import->files, origin);
	     i++) {
		aiReleaseImport(import->scene);
		if (!read_scene(import))
			return false;
	}
	g_clear_pointer(&import->files->recentred, g_bytes_unref);
	if (!import->files->strips_at &&
	    !(import->scene = aiApplyPostProcessing(import->scene, aiProcess_Triangulate)))
		return blame_assimp(import->error);
	const struct aiNode *root = import->scene->mRootNode;
	if (!root)
		return true;
	import->corner_uvs = read_corner_uvs(import);
	if (!measure_node(import, root, 0))
		return false;
	struct draft *draft = import->draft;
	draft_reserve(draft);
	add_node(import, root, &AFFINE_IDENTITY);
	if (draft->materials) {
		import_locate_images(materials_look(draft->materials), import->scene,
				     import->files);
		draft->omissions.kinds |= (import->files->has_face_uvs && !import->corner_uvs)
					  << OMITS_SEAMS;
	}
	return true;
}

bool import_model(struct draft *draft, struct files *files, struct error *error)
{
	draft->omissions.kinds |= files_have_curves(files) << OMITS_CURVED_SURFACES;
	struct import import = {.files = files, .draft = draft, .error = error};
	bool gathered = gather(&import);
	aiReleaseImport(import.scene);
	g_clear_pointer(&import.corner_uvs, g_array_unref);
	return gathered;
}
