/* A model's file: its format, whether it is whole, moving it to the origin, and all of glTF 2.0. */
#include "fuzz.h"
#include "programs/vitrine-model/draco.h"
#include "programs/vitrine-model/gltf-extensions.h"
#include "programs/vitrine-model/gltf-scene.h"
#include "programs/vitrine-model/recentre.h"
#include "programs/vitrine-model/whole.h"
#include "wire/blob.h"

/* In the place of Draco, whose parser is not ours: bytes that are as many indices and vertices. */
void *draco_unpack(struct gltf *gltf G_GNUC_UNUSED, const struct draco_mesh *draco)
{
	*draco->indices = (struct accessor){
		{draco->packed.data, draco->packed.size, 1, COMPONENT_UNSIGNED_BYTE}, .width = 1};
	for (size_t i = 0; i < draco->attribute_count; i++)
		*draco->attributes[i].accessor = *draco->indices;
	return NULL;
}

static void check_surface(const struct draft *draft)
{
	const struct surface *surface = &draft->surface;
	assert(surface->vertex_count <= draft->vertex_room);
	assert(surface->index_count % 3 == 0 && surface->index_count <= 3 * draft->triangle_room);
	for (size_t i = 0; i < surface->index_count; i++)
		assert(surface->indices[i] < surface->vertex_count &&
		       isfinite(surface->vertices[surface->indices[i]].at[0]));
}

static void read_gltf(struct files *files, bool painted)
{
	struct error error = {0};
	struct draft draft;
	struct gltf gltf;
	draft_init(&draft, painted);
	if (!gltf_init(&gltf, files, &error) || !gltf_review(&gltf, &draft) ||
	    !gltf_add_scene(&gltf, &draft) || !draft_has_faces(&draft, &error))
		fuzz_expect_cause(&error);
	else if (painted)
		materials_gather(draft.materials, &draft.surface);
	check_surface(&draft);
	struct model_notes notes;
	omissions_list(&draft.omissions, notes.omitted, sizeof notes.omitted);
	gltf_finish(&gltf);
	draft_finish(&draft);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
	for (enum model_format format = MODEL_OBJ; size && format <= MODEL_PLY; format++) {
		model_is_whole(format, (const char *)bytes, size);
		g_bytes_unref(recentre(format, (const char *)bytes, size, (double[]){5e5, 0, -1}));
	}

	static struct wire_message message = {.size = sizeof(struct model_request), .fd_count = 1};
	struct error error = {0};
	struct files files;
	message.fds[0] = blob_create(&error);
	blob_write(message.fds[0], bytes, size);
	if (!files_init(&files, &message, &error))
		fuzz_expect_cause(&error);
	else if (model_is_gltf(files.format))
		read_gltf(&files, size % 4 != 1);
	files_finish(&files);
	close(message.fds[0]);
	return 0;
}
