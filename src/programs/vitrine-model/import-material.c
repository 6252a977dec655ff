#include "programs/vitrine-model/import-material.h"

#include <glib.h>

#include "base/color.h"
#include "gfx/texture.h"
#include "programs/vitrine-model/mtl.h"
#include "programs/vitrine-model/omissions.h"

static float number_of(const struct aiMaterial *source, const char *key, unsigned type,
		       unsigned index, float otherwise)
{
	float number;
	bool given = aiGetMaterialFloatArray(source, key, type, index, &number, &(unsigned){1}) ==
		     aiReturn_SUCCESS;
	return given && isfinite(number) ? number : otherwise;
}

/* assimp keeps flags and choices in a byte or in an int, as each importer pleased. */
static int choice_of(const struct aiMaterial *source, const char *key, unsigned type,
		     unsigned index, int otherwise)
{
	const struct aiMaterialProperty *property;
	if (aiGetMaterialProperty(source, key, type, index, &property) != aiReturn_SUCCESS)
		return otherwise;
	int choice = 0;
	memcpy(&choice, property->mData, MIN(property->mDataLength, sizeof choice));
	return choice;
}

static void read_color(const struct aiMaterial *source, const char *key, unsigned type,
		       unsigned index, float *color, unsigned count)
{
	aiGetMaterialFloatArray(source, key, type, index, color, &(unsigned){count});
	for (unsigned i = 0; i < count; i++)
		color[i] = fminf(fmaxf(color[i], 0), 1);
}

static void read_map(struct material *material, enum look_map map, const struct aiMaterial *source,
		     enum aiTextureType type)
{
	struct aiString name;
	if (aiGetMaterialString(source, AI_MATKEY_TEXTURE(type, 0), &name) != aiReturn_SUCCESS)
		return;
	struct mtl_options options = mtl_take_options(&name);
	struct look_image image = material_image_named(name.data);
	bool clamps = options.clamp || choice_of(source, AI_MATKEY_MAPPINGMODE_U(type, 0), 0) ==
					       aiTextureMapMode_Clamp;
	uint8_t wrap = clamps ? WRAP_CLAMP : WRAP_REPEAT;
	/* In the options, v runs up. */
	struct aiVector2D scale = options.transform.mScaling,
			  offset = options.transform.mTranslation;
	material_set_map(
		material, map, &image, (struct look_sampler){.wrap = {wrap, wrap}},
		(struct placing){0, {scale.x, 0, offset.x}, {0, scale.y, 1 - scale.y - offset.y}});
}

static void read_first_gltf(struct material *material, const struct aiMaterial *source)
{
	material->look.two_sided = choice_of(source, AI_MATKEY_TWOSIDED, false) != 0;
	material->look.roughness = 1;
	read_map(material, MAP_COLOR, source, aiTextureType_DIFFUSE);
	if (!material_is_black(material->look.glow))
		read_map(material, MAP_GLOW, source, aiTextureType_EMISSIVE);
	for (int i = 0; i < 3; i++)
		material->tint[i] = material->color[i] = color_encoded(material->color[i]);
}

static void read_obj(struct material *material, const struct aiMaterial *source)
{
	struct look_material *look = &material->look;
	read_map(material, MAP_COLOR, source, aiTextureType_DIFFUSE);
	if (!material_is_black(look->glow))
		read_map(material, MAP_GLOW, source, aiTextureType_EMISSIVE);
	if (material_has_map(material, MAP_COLOR) && !material_is_black(material->color))
		memcpy(look->plain, material->color, sizeof look->plain);
	for (int i = 0; i < 3; i++)
		look->glow[i] = color_linear(look->glow[i]);

	float specular[3] = {0}, shininess = fmaxf(number_of(source, AI_MATKEY_SHININESS, 0), 0);
	read_color(source, AI_MATKEY_COLOR_SPECULAR, specular, 3);
	float roughness = number_of(source, AI_MATKEY_ROUGHNESS_FACTOR, 0);
	look->matte = material_is_black(specular) && roughness == 0;
	look->roughness = roughness > 0 ? roughness : powf(2 / (shininess + 2), 0.25f);
	look->metal = number_of(source, AI_MATKEY_METALLIC_FACTOR, 0);

	/* Scanners write "Tr 1" for what is solid, which others read as invisible. */
	float opacity = number_of(source, AI_MATKEY_OPACITY, 1);
	material->color[3] = material->tint[3] = opacity > 0 ? fminf(opacity, 1) : 1;
	struct aiString cutout = {0};
	aiGetMaterialString(source, AI_MATKEY_TEXTURE(aiTextureType_OPACITY, 0), &cutout);
	mtl_take_options(&cutout);
	bool is_cut = cutout.length && g_str_equal(cutout.data, material->images[MAP_COLOR].name);
	if (cutout.length && !is_cut)
		material->omissions |= 1 << OMITS_CUTOUT_MAP;
	look->alpha = material->color[3] < 1 ? ALPHA_BLEND : is_cut ? ALPHA_MASK : ALPHA_OPAQUE;
	look->cutoff = look->alpha == ALPHA_MASK ? 0.5f : 0;
}

/* All of these change only how light falls on it. */
static uint32_t omitted_from_lighting(const struct aiMaterial *source)
{
	static const struct {
		enum aiTextureType type;
		enum omission omission;
	} maps[] = {
		{aiTextureType_NORMALS, OMITS_NORMAL_MAP},
		{aiTextureType_HEIGHT, OMITS_BUMP_MAP},
		{aiTextureType_DISPLACEMENT, OMITS_BUMP_MAP},
		{aiTextureType_LIGHTMAP, OMITS_OCCLUSION_MAP},
		{aiTextureType_SPECULAR, OMITS_GLOSS_MAP},
		{aiTextureType_SHININESS, OMITS_GLOSS_MAP},
		{aiTextureType_METALNESS, OMITS_GLOSS_MAP},
		{aiTextureType_DIFFUSE_ROUGHNESS, OMITS_GLOSS_MAP},
	};
	uint32_t omissions = 0;
	for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
		if (aiGetMaterialTextureCount(source, maps[i].type))
			omissions |= 1 << maps[i].omission;
	return omissions;
}

static bool is_made_up(const struct aiMaterial *source)
{
	struct aiString name = {0};
	aiGetMaterialString(source, AI_MATKEY_NAME, &name);
	return g_str_equal(name.data, AI_DEFAULT_MATERIAL_NAME);
}

void import_material(struct material *material, const struct aiScene *scene, unsigned index,
		     enum model_format format)
{
	material_init(material);
	if (index >= scene->mNumMaterials)
		return;
	const struct aiMaterial *source = scene->mMaterials[index];
	if (format == MODEL_PLY || format == MODEL_STL) {
		read_map(material, MAP_COLOR, source, aiTextureType_DIFFUSE);
		return;
	}
	if (is_made_up(source))
		return;
	struct look_material *look = &material->look;
	memcpy(material->color, material->tint, sizeof material->color);
	read_color(source, AI_MATKEY_COLOR_DIFFUSE, material->color, 4);
	read_color(source, AI_MATKEY_COLOR_EMISSIVE, look->glow, 3);
	look->unlit = choice_of(source, AI_MATKEY_SHADING_MODEL, 0) == aiShadingMode_NoShading;
	(format == MODEL_OBJ ? read_obj : read_first_gltf)(material, source);
	if (!look->unlit)
		material->omissions |= omitted_from_lighting(source);
	material_settle(material);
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

void import_locate_images(struct model_look *look, const struct aiScene *scene,
			  const struct files *files)
{
	for (int i = 0; scene->mNumTextures && i < files->message->fd_count; i++) {
		g_autoptr(GBytes) file = files_map(files, i);
		size_t size;
		const char *bytes = g_bytes_get_data(file, &size);
		locate_in(look, scene, i, (struct skin_span){0}, bytes, size);
		if (i == 0)
			locate_in_texts(look, scene, bytes, size);
	}
}
