/* vitrine-model: turns a user's 3D file into a mesh, apart from the player. */
#include <glib.h>
#include <meshoptimizer.h>

#include "programs/vitrine-model/import.h"
#include "programs/vitrine-model/shadow.h"
#include "wire/blob.h"
#include "wire/confine.h"
#include "wire/serve.h"

static bool send_bytes(int result, const void *bytes, size_t size, struct error *error)
{
	return blob_write(result, bytes, size) || error_set(error, "cannot hand it over: %m");
}

static bool send_mesh(struct surface *surface, struct materials *materials, size_t most_triangles,
		      int result, struct error *error)
{
	surface_compact(surface);
	if (!mesh_vertices_fit(surface->vertices, surface->vertex_count))
		return error_set(error, "it has no size: all its points are in one place");
	surface_simplify(surface, most_triangles);
	if (surface->index_count == 0)
		return error_set(error, "nothing is left of it once simplified");
	surface_complete_normals(surface);
	meshopt_optimizeVertexCache(surface->indices, surface->indices, surface->index_count,
				    surface->vertex_count);
	if (materials) {
		struct model_look *look = materials_gather(materials, surface);
		shadow_cast(&look->shadows[0], surface, 1);
		shadow_cast(&look->shadows[1], surface, 2);
		if (!send_bytes(result, look, sizeof *look, error))
			return false;
	}
	g_autofree struct mesh_data *mesh =
		mesh_data_create(surface->vertices, surface->paints, surface->vertex_count,
				 surface->indices, surface->index_count);
	if (!mesh)
		return error_set(error, "it has too many triangles");
	mesh->closed = materials && surface_is_closed(surface);
	return send_bytes(result, mesh, mesh_data_size(mesh), error);
}

static bool answer(const struct wire_message *message, int result, struct error *error)
{
	struct files files;
	if (!confine(0, error) || !files_init(&files, message, error))
		return false;
	const struct model_request *request = (const struct model_request *)message->bytes;
	struct materials *materials = request->painted ? materials_create(&files) : NULL;
	struct surface surface = {0};
	bool answered = false;
	if (!files_lack_library(&files) && import_surface(&surface, &files, materials, error))
		answered = send_mesh(&surface, materials, request->most_triangles, result, error);
	else if (files.missing.name[0])
		answered = send_bytes(result, &files.missing, sizeof files.missing, error);
	surface_finish(&surface);
	materials_destroy(materials);
	return answered;
}

int main(int argc, char **argv)
{
	serve_begin(argc, argv);
	serve_jobs(answer);
}
