#include "programs/vitrine-model/materials.h"

#include <assimp/GltfMaterial.h>
#include <cglm/cglm.h>

#include "base/color.h"
#include "base/path.h"
#include "programs/vitrine-model/material.h"

struct materials {
	const struct files *files;
	enum material_format format;
	struct model_look look;
	uint8_t *numbers; /* in the look, of each of the file's; twice, for meshes with no uv */
};

struct materials *materials_create(const struct files *files)
{
	struct materials *materials = g_new0(struct materials, 1);
	const char *name = files_main_name(files);
	materials->files = files;
	materials->format = path_has_extension(name, "gltf glb") ? FORMAT_GLTF
			    : path_has_extension(name, "obj")    ? FORMAT_OBJ
								 : FORMAT_OTHER;
	return materials;
}

void materials_destroy(struct materials *materials)
{
	if (materials)
		g_free(materials->numbers);
	g_free(materials);
}

static int8_t add_image(struct model_look *look, const struct aiString *written, bool keeps_alpha)
{
	/* Of a very long path, it is the end that may be of use. */
	const char *name =
		written->data + MAX(written->length + 1, LOOK_NAME_SIZE) - LOOK_NAME_SIZE;
	for (uint32_t i = 0; i < look->image_count; i++)
		if (g_str_equal(look->images[i].name, name) &&
		    look->images[i].keeps_alpha == keeps_alpha)
			return (int8_t)i;
	if (look->image_count == LOOK_MOST_IMAGES) {
		look->omissions |= 1 << OMITS_TEXTURES;
		return LOOK_UNUSABLE_IMAGE;
	}
	struct look_image *image = &look->images[look->image_count];
	*image = (struct look_image){.file = -1, .keeps_alpha = keeps_alpha};
	g_strlcpy(image->name, name, sizeof image->name);
	return (int8_t)look->image_count++;
}

static uint8_t add_material(struct model_look *look, struct material *material, bool has_uv)
{
	look->omissions |= material->omissions;
	for (int map = 0; map < MAP_COUNT; map++) {
		const struct aiString *name = &material->map_names[map];
		if (name->length && has_uv)
			material->look.maps[map].image =
				add_image(look, name,
					  map == MAP_COLOR && material->look.alpha != ALPHA_OPAQUE);
		else if (name->length)
			look->omissions |= 1 << OMITS_UNPLACED_MAP;
	}
	/* Those that are blended are kept apart while there is room, to be drawn from the back. */
	bool apart = material->look.alpha == ALPHA_BLEND &&
		     look->material_count < MESH_MAX_MATERIALS / 4;
	for (uint32_t i = 0; !apart && i < look->material_count; i++)
		// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): at worst, one more draw
		if (memcmp(&look->materials[i], &material->look, sizeof material->look) == 0)
			return i;
	if (look->material_count == MESH_MAX_MATERIALS) {
		look->omissions |= 1 << OMITS_MATERIALS;
		return 0;
	}
	look->materials[look->material_count] = material->look;
	return look->material_count++;
}

/* NULL for the one that assimp makes up. */
static const struct aiMaterial *source_of(const struct materials *materials,
					  const struct aiScene *scene, unsigned index)
{
	if (index >= scene->mNumMaterials)
		return NULL;
	const struct aiMaterial *source = scene->mMaterials[index];
	struct aiString text = {0};
	bool is_gltf_2 =
		aiGetMaterialString(source, AI_MATKEY_GLTF_ALPHAMODE, &text) == aiReturn_SUCCESS;
	if (is_gltf_2)
		return index + 1 < scene->mNumMaterials ? source : NULL;
	aiGetMaterialString(source, AI_MATKEY_NAME, &text);
	return materials->format != FORMAT_OTHER && g_str_equal(text.data, AI_DEFAULT_MATERIAL_NAME)
		       ? NULL
		       : source;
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

static struct color vertex_color(struct aiColor4D given, float scale, bool is_gltf)
{
	if (is_gltf)
		return (struct color){color_encoded(given.r), color_encoded(given.g),
				      color_encoded(given.b), given.a};
	return (struct color){given.r * scale, given.g * scale, given.b * scale, 1};
}

void materials_paint(struct materials *materials, const struct aiScene *scene,
		     const struct aiMesh *mesh, struct mesh_paint *paints)
{
	enum { UNSEEN = UINT8_MAX };
	size_t count = 2 * ((size_t)scene->mNumMaterials + 1);
	if (!materials->numbers)
		materials->numbers = memset(g_malloc(count), UNSEEN, count);
	struct material material;
	material_read(&material, source_of(materials, scene, mesh->mMaterialIndex),
		      materials->format);
	struct placing placing = material.placing;
	bool has_map = material.map_names[MAP_COLOR].length ||
		       material.map_names[MAP_FINISH].length || material.map_names[MAP_GLOW].length;
	const struct aiVector3D *uvs =
		has_map && (unsigned)placing.uv_set < AI_MAX_NUMBER_OF_TEXTURECOORDS
			? mesh->mTextureCoords[placing.uv_set]
			: NULL;
	uint32_t number = 2 * MIN(mesh->mMaterialIndex, scene->mNumMaterials) + !uvs;
	if (materials->numbers[number] == UNSEEN)
		materials->numbers[number] = add_material(&materials->look, &material, uvs);

	const float *tint = mesh->mColors[0] || material.map_names[MAP_COLOR].length
				    ? material.tint
				    : material.color;
	float scale = color_scale(mesh);
	for (unsigned i = 0; i < mesh->mNumVertices; i++) {
		struct color own = {1, 1, 1, 1};
		if (mesh->mColors[0])
			own = vertex_color(mesh->mColors[0][i], scale,
					   materials->format == FORMAT_GLTF);
		vec3 uv = {uvs ? uvs[i].x : 0, uvs ? 1 - uvs[i].y : 0, uvs != NULL};
		paints[i] = (struct mesh_paint){
			{glm_vec3_dot(placing.across, uv), glm_vec3_dot(placing.down, uv)},
			.material = number};
		color_to_bytes((struct color){own.r * tint[0], own.g * tint[1], own.b * tint[2],
					      own.a * tint[3]},
			       paints[i].color, 4);
	}
}

static const struct aiTexture *embedded(const struct aiScene *scene, const struct look_image *image)
{
	uint64_t index;
	bool is_embedded =
		image->file < 0 && image->name[0] == '*' &&
		g_ascii_string_to_unsigned(image->name + 1, 10, 0, UINT32_MAX, &index, NULL) &&
		index < scene->mNumTextures;
	return is_embedded && scene->mTextures[index]->mHeight == 0 ? scene->mTextures[index]
								    : NULL;
}

/* assimp gives an embedded picture's bytes, but not where it found them. */
static void locate_in(struct model_look *look, const struct aiScene *scene, int file,
		      struct skin_span span, const void *bytes, size_t size)
{
	for (struct look_image *image = look->images; image < look->images + look->image_count;
	     image++) {
		const struct aiTexture *texture = embedded(scene, image);
		const char *found = texture && texture->mWidth
					    ? memmem(bytes, size, texture->pcData, texture->mWidth)
					    : NULL;
		if (!found)
			continue;
		image->file = file;
		image->span = (struct skin_span){span.text_at, span.text_size,
						 found - (const char *)bytes, texture->mWidth};
		if (texture->mFilename.length)
			g_strlcpy(image->name, texture->mFilename.data, sizeof image->name);
		else
			g_snprintf(image->name, sizeof image->name, "embedded picture %d",
				   (int)(image - look->images) + 1);
	}
}

static void locate_in_texts(struct model_look *look, const struct aiScene *scene, const char *bytes,
			    size_t size)
{
	static const char mark[] = ";base64,";
	const char *end = bytes + size;
	for (const char *at = bytes; (at = memmem(at, end - at, mark, strlen(mark)));) {
		const char *text = at + strlen(mark);
		at = memchr(text, '"', end - text) ?: end;
		size_t decoded_size;
		g_autofree uint8_t *decoded = skin_decode_text(text, at - text, &decoded_size);
		locate_in(look, scene, 0, (struct skin_span){text - bytes, at - text}, decoded,
			  decoded_size);
	}
}

void materials_locate_images(struct materials *materials, const struct aiScene *scene)
{
	const struct wire_message *message = materials->files->message;
	for (int i = 0; scene->mNumTextures && i < message->fd_count; i++) {
		g_autoptr(GMappedFile) file =
			g_mapped_file_new_from_fd(message->fds[i], false, NULL);
		const char *bytes = file ? g_mapped_file_get_contents(file) : NULL;
		if (bytes)
			locate_in(&materials->look, scene, i, (struct skin_span){0}, bytes,
				  g_mapped_file_get_length(file));
		if (bytes && i == 0)
			locate_in_texts(&materials->look, scene, bytes,
					g_mapped_file_get_length(file));
	}
}

struct model_look *materials_gather(struct materials *materials, struct surface *surface)
{
	struct model_look *look = &materials->look;
	if (materials->files->has_face_uvs)
		look->omissions |= 1 << OMITS_SEAMS;
	size_t next[MESH_MAX_MATERIALS + 1] = {0};
	for (size_t i = 0; i < surface->vertex_count; i++)
		surface->paints[i].material = materials->numbers[surface->paints[i].material];
	for (size_t i = 0; i < surface->index_count; i++) {
		uint32_t material = surface->paints[surface->indices[i - i % 3]].material;
		float *middle = look->materials[material].middle;
		glm_vec3_lerp(middle, surface->vertices[surface->indices[i]].at,
			      1.0f / ++next[material + 1], middle);
	}
	for (int i = 0; i < MESH_MAX_MATERIALS; i++)
		next[i + 1] += next[i];
	uint32_t *sorted = g_new(uint32_t, surface->index_count);
	for (size_t i = 0; i < surface->index_count; i++)
		sorted[next[surface->paints[surface->indices[i - i % 3]].material]++] =
			surface->indices[i];
	g_free(surface->indices);
	surface->indices = sorted;
	return look;
}
