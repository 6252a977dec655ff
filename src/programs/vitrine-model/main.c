/* vitrine-model: turns a user's 3D file into a mesh, apart from the player. */
#include <glib.h>
#include <meshoptimizer.h>

#include "programs/vitrine-model/gltf-extensions.h"
#include "programs/vitrine-model/gltf-scene.h"
#include "programs/vitrine-model/import.h"
#include "programs/vitrine-model/shadow.h"
#include "wire/blob.h"
#include "wire/confine.h"
#include "wire/serve.h"

static bool send_bytes(int result, const void *bytes, size_t size, struct error *error)
{
	return blob_write(result, bytes, size) || error_set(error, "cannot hand it over: %m");
}

static bool send_mesh(struct draft *draft, const struct files *files, size_t most_triangles,
		      int result, struct error *error)
{
	struct surface *surface = &draft->surface;
	struct materials *materials = draft->materials;
	surface_compact(surface);
	if (!mesh_vertices_fit(surface->vertices, surface->vertex_count))
		return error_set(error, "it has no size: all its points are in one place");
	surface_simplify(surface, most_triangles);
	if (surface->index_count == 0)
		return error_set(error, "nothing is left of it once simplified");
	surface_complete_normals(surface);
	meshopt_optimizeVertexCache(surface->indices, surface->indices, surface->index_count,
				    surface->vertex_count);
	struct model_notes notes = {.z_is_up = files->format == MODEL_STL};
	omissions_list(&draft->omissions, notes.omitted, sizeof notes.omitted);
	if (!send_bytes(result, &notes, sizeof notes, error))
		return false;
	if (materials) {
		struct model_look *look = materials_look(materials);
		materials_gather(materials, surface);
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

static bool read_model(struct draft *draft, struct files *files, struct error *error)
{
	if (!model_is_gltf(files->format))
		return !files_lack_library(files) && import_model(draft, files, error);
	struct gltf gltf;
	bool is_read = gltf_init(&gltf, files, error) && gltf_review(&gltf, draft) &&
		       (gltf.is_first_version ? import_model(draft, files, error)
					      : gltf_add_scene(&gltf, draft));
	gltf_finish(&gltf);
	return is_read;
}

static bool answer_with(struct files *files, int result, struct error *error)
{
	const struct model_request *request = (const struct model_request *)files->message->bytes;
	struct draft draft;
	draft_init(&draft, request->painted);
	draft.omissions.spares_finish = request->colors_only;
	bool answered = false;
	if (read_model(&draft, files, error) && draft_has_faces(&draft, error))
		answered = send_mesh(&draft, files, request->most_triangles, result, error);
	else if (files->missing.name[0])
		answered = send_bytes(result, &files->missing, sizeof files->missing, error);
	draft_finish(&draft);
	return answered;
}

static bool answer(const struct wire_message *message, int result, struct error *error)
{
	struct files files = {0};
	bool answered = confine(0, error) && files_init(&files, message, error) &&
			answer_with(&files, result, error);
	files_finish(&files);
	return answered;
}

int main(int argc, char **argv)
{
	serve_begin(argc, argv);
	serve_jobs(answer);
}
