#include "programs/vitrine-model/import.h"

#include <assimp/cimport.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <cglm/cglm.h>
#include <glib.h>
#include <meshoptimizer.h>

#include "base/path.h"

enum { MOST_TRIANGLES = 5000000, MOST_VERTICES = 3 * MOST_TRIANGLES, MOST_NESTING = 256 };

#define STRIP_END UINT32_MAX

struct import {
	const struct aiScene *scene;
	bool strips, trust_normals;
	struct surface *surface;
	struct materials *materials;    /* or NULL */
	size_t vertex_room, index_room; /* what the nodes place, at most */
	struct error *error;
};

/* assimp's own steps believe a file's indices. */
static bool check_indices(const struct import *import)
{
	for (unsigned m = 0; m < import->scene->mNumMeshes; m++) {
		const struct aiMesh *mesh = import->scene->mMeshes[m];
		for (unsigned f = 0; f < mesh->mNumFaces; f++) {
			const struct aiFace *face = &mesh->mFaces[f];
			if (face->mNumIndices == 0)
				return error_set(import->error,
						 "face %u has no corners; is the file cut short?",
						 f + 1);
			for (unsigned i = 0; i < face->mNumIndices; i++)
				if (face->mIndices[i] >= mesh->mNumVertices &&
				    !(import->strips && face->mIndices[i] == STRIP_END))
					return error_set(
						import->error,
						"face %u uses a vertex that the file does not have",
						f + 1);
		}
	}
	return true;
}

static bool measure_node(struct import *import, const struct aiNode *node, int depth)
{
	if (depth > MOST_NESTING)
		return error_set(import->error, "its nodes are nested more than %d deep",
				 MOST_NESTING);
	for (unsigned m = 0; m < node->mNumMeshes; m++) {
		const struct aiMesh *mesh = import->scene->mMeshes[node->mMeshes[m]];
		import->vertex_room += mesh->mNumVertices;
		for (unsigned f = 0; f < mesh->mNumFaces; f++)
			import->index_room += 3 * (size_t)(MAX(mesh->mFaces[f].mNumIndices, 2) - 2);
		if (import->index_room > 3 * MOST_TRIANGLES || import->vertex_room > MOST_VERTICES)
			return error_set(import->error,
					 "it has more than %d million triangles; simplify it first",
					 MOST_TRIANGLES / 1000000);
	}
	for (unsigned i = 0; i < node->mNumChildren; i++)
		if (!measure_node(import, node->mChildren[i], depth + 1))
			return false;
	return true;
}

static bool is_finite(const float vector[3])
{
	return isfinite(vector[0]) && isfinite(vector[1]) && isfinite(vector[2]);
}

static void add_vertices(struct import *import, const struct aiMesh *mesh, mat4 transform)
{
	/* The cofactors turn normals as the inverse's transpose would, and exist even when it does
	 * not. */
	mat3 turn;
	for (int axis = 0; axis < 3; axis++)
		glm_vec3_cross(transform[(axis + 1) % 3], transform[(axis + 2) % 3], turn[axis]);
	for (unsigned i = 0; i < mesh->mNumVertices; i++) {
		struct mesh_vertex *vertex =
			&import->surface->vertices[import->surface->vertex_count++];
		struct aiVector3D at = mesh->mVertices[i], normal = {0};
		if (mesh->mNormals && import->trust_normals)
			normal = mesh->mNormals[i];
		glm_mat4_mulv3(transform, (vec3){at.x, at.y, at.z}, 1, vertex->at);
		glm_mat3_mulv(turn, (vec3){normal.x, normal.y, normal.z}, vertex->normal);
		if (!isfinite(glm_vec3_norm2(vertex->normal)))
			glm_vec3_zero(vertex->normal);
	}
}

static void add_faces(struct import *import, const struct aiMesh *mesh, uint32_t first_vertex,
		      bool mirrored)
{
	struct surface *surface = import->surface;
	for (const struct aiFace *face = mesh->mFaces; face < mesh->mFaces + mesh->mNumFaces;
	     face++) {
		if (face->mNumIndices < 3)
			continue;
		/* A lone triangle is a strip too. */
		uint32_t *added = surface->indices + surface->index_count;
		size_t count =
			meshopt_unstripify(added, face->mIndices, face->mNumIndices, STRIP_END);
		for (size_t i = 0; i < count; i += 3) {
			bool finite = true;
			uint32_t corners[] = {added[i], added[i + 1 + mirrored],
					      added[i + 2 - mirrored]};
			for (int corner = 0; corner < 3; corner++) {
				uint32_t vertex = first_vertex + corners[corner];
				surface->indices[surface->index_count + corner] = vertex;
				finite &= is_finite(surface->vertices[vertex].at);
			}
			surface->index_count += finite ? 3 : 0;
		}
	}
}

static void add_node(struct import *import, const struct aiNode *node, mat4 parent)
{
	mat4 own, transform;
	memcpy(own, &node->mTransformation, sizeof own);
	glm_mat4_transpose(own);
	glm_mat4_mul(parent, own, transform);
	for (unsigned m = 0; m < node->mNumMeshes; m++) {
		const struct aiMesh *mesh = import->scene->mMeshes[node->mMeshes[m]];
		uint32_t first_vertex = import->surface->vertex_count;
		add_vertices(import, mesh, transform);
		if (import->materials)
			materials_paint(import->materials, import->scene, mesh,
					import->surface->paints + first_vertex);
		/* A mirror turns the winding, which tells a one-sided material's front. */
		add_faces(import, mesh, first_vertex,
			  import->materials && glm_mat4_det(transform) < 0);
	}
	for (unsigned i = 0; i < node->mNumChildren; i++)
		add_node(import, node->mChildren[i], transform);
}

static bool blame_assimp(struct error *error)
{
	g_autofree char *cause = g_utf8_make_valid(aiGetErrorString(), -1);
	return error_set(error, "it is damaged, or not the model that its name says (%.200s)",
			 g_strstrip(g_strdelimit(cause, "\r\n", ' ')));
}

static bool gather(struct import *import)
{
	if (!check_indices(import))
		return false;
	if (!import->strips &&
	    !(import->scene = aiApplyPostProcessing(import->scene, aiProcess_Triangulate)))
		return blame_assimp(import->error);
	const struct aiNode *root = import->scene->mRootNode;
	if (root && !measure_node(import, root, 0))
		return false;
	if (import->index_room == 0)
		return true;
	import->surface->vertices = g_new(struct mesh_vertex, import->vertex_room);
	import->surface->indices = g_new(uint32_t, import->index_room);
	if (import->materials)
		import->surface->paints = g_new(struct mesh_paint, import->vertex_room);
	add_node(import, root, GLM_MAT4_IDENTITY);
	if (import->materials)
		materials_locate_images(import->materials, import->scene);
	return true;
}

bool import_surface(struct surface *surface, struct files *files, struct materials *materials,
		    struct error *error)
{
	*surface = (struct surface){0};
	struct import import = {
		.scene = aiImportFileEx(files_main_name(files), 0, &files->io),
		.strips = files->strips_at != 0,
		/* STL can only hold one normal a facet, and often holds nonsense. */
		.trust_normals = !path_has_extension(files_main_name(files), "stl"),
		.surface = surface,
		.materials = materials,
		.error = error,
	};
	if (!import.scene)
		return blame_assimp(error);
	bool gathered = gather(&import);
	aiReleaseImport(import.scene);
	return gathered && (surface->index_count > 0 ||
			    error_set(error, "it has no faces; points and lines cannot be shaded"));
}
