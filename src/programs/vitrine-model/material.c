#include "programs/vitrine-model/material.h"

#include <assimp/GltfMaterial.h>
#include <glib.h>

#include "base/color.h"
#include "gfx/texture.h"
#include "programs/vitrine-model/mtl.h"

enum { NEAREST_FILTER = 9728 };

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

static bool is_black(const float color[3])
{
	return color[0] + color[1] + color[2] == 0;
}

/* In glTF's terms, where v runs down. assimp turns v over, and has the transform suit that and turn
 * about the middle of the map; all of which is undone here. */
static struct placing placing_of(const struct aiMaterial *source, enum aiTextureType type,
				 struct aiUVTransform given)
{
	aiGetMaterialFloatArray(source, AI_MATKEY_UVTRANSFORM(type, 0), (float *)&given,
				&(unsigned){sizeof given / sizeof(float)});
	float cosine = cosf(given.mRotation), sine = sinf(0 - given.mRotation);
	float width = given.mScaling.x, height = given.mScaling.y;
	return (struct placing){
		choice_of(source, AI_MATKEY_UVWSRC(type, 0), 0),
		{cosine * width, sine * height,
		 given.mTranslation.x - width / 2 * (1 + sine - cosine)},
		{0 - sine * width, cosine * height,
		 height / 2 * (sine + cosine - 1) + 1 - height - given.mTranslation.y},
	};
}

static uint8_t wrap_of(int mode)
{
	return mode == aiTextureMapMode_Clamp    ? WRAP_CLAMP
	       : mode == aiTextureMapMode_Mirror ? WRAP_MIRROR
						 : WRAP_REPEAT;
}

static bool has_map(const struct material *material, enum look_map map)
{
	return material->map_names[map].length > 0;
}

/* A vertex has one place in all of its maps, which is that of the first. */
static void read_map(struct material *material, enum look_map map, const struct aiMaterial *source,
		     enum aiTextureType type)
{
	bool is_first = !has_map(material, MAP_COLOR) && !has_map(material, MAP_FINISH);
	struct aiString name;
	if (aiGetMaterialString(source, AI_MATKEY_TEXTURE(type, 0), &name) != aiReturn_SUCCESS)
		return;
	struct mtl_options options = mtl_take_options(&name);
	struct placing placing = placing_of(source, type, options.transform);
	int wrap = options.clamp ? aiTextureMapMode_Clamp : aiTextureMapMode_Wrap;
	material->look.maps[map] = (struct look_sampler){
		LOOK_UNUSABLE_IMAGE,
		{wrap_of(choice_of(source, AI_MATKEY_MAPPINGMODE_U(type, 0), wrap)),
		 wrap_of(choice_of(source, AI_MATKEY_MAPPINGMODE_V(type, 0), wrap))},
		choice_of(source, AI_MATKEY_GLTF_MAPPINGFILTER_MAG(type, 0), 0) == NEAREST_FILTER};
	// NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): the same sums give the same bytes
	if (!is_first && memcmp(&placing, &material->placing, sizeof placing) != 0) {
		material->omissions |= 1 << OMITS_STRAY_MAP;
		return;
	}
	material->placing = placing;
	material->map_names[map] = name;
}

static void read_gltf(struct material *material, const struct aiMaterial *source)
{
	struct look_material *look = &material->look;
	struct aiString mode = {0};
	aiGetMaterialString(source, AI_MATKEY_GLTF_ALPHAMODE, &mode);
	look->alpha = g_str_equal(mode.data, "MASK")    ? ALPHA_MASK
		      : g_str_equal(mode.data, "BLEND") ? ALPHA_BLEND
							: ALPHA_OPAQUE;
	look->cutoff =
		look->alpha == ALPHA_MASK ? number_of(source, AI_MATKEY_GLTF_ALPHACUTOFF, 0.5f) : 0;
	look->two_sided = choice_of(source, AI_MATKEY_TWOSIDED, false) != 0;

	/* Scans were long made unlit by being black, and glowing with their colours. */
	if (is_black(material->color) &&
	    aiGetMaterialTextureCount(source, aiTextureType_EMISSIVE)) {
		look->unlit = true;
		memcpy(material->color, look->glow, sizeof look->glow);
		read_map(material, MAP_COLOR, source, aiTextureType_EMISSIVE);
	} else {
		read_map(material, MAP_COLOR, source, aiTextureType_DIFFUSE);
	}
	for (int i = 0; i < 4; i++)
		material->tint[i] = material->color[i] =
			i < 3 ? color_encoded(material->color[i]) : material->color[i];

	float glossiness = number_of(source, AI_MATKEY_GLOSSINESS_FACTOR, -1); /* the older way */
	if (look->unlit)
		return;
	if (glossiness >= 0) {
		look->roughness = fmaxf(1 - glossiness, 0.4f);
	} else {
		look->metal = number_of(source, AI_MATKEY_METALLIC_FACTOR, 0);
		look->roughness = number_of(source, AI_MATKEY_ROUGHNESS_FACTOR, 1);
		read_map(material, MAP_FINISH, source, aiTextureType_METALNESS);
	}
	if (!is_black(look->glow))
		read_map(material, MAP_GLOW, source, aiTextureType_EMISSIVE);
}

static void read_obj(struct material *material, const struct aiMaterial *source)
{
	struct look_material *look = &material->look;
	read_map(material, MAP_COLOR, source, aiTextureType_DIFFUSE);
	if (!is_black(look->glow))
		read_map(material, MAP_GLOW, source, aiTextureType_EMISSIVE);
	if (has_map(material, MAP_COLOR) && !is_black(material->color))
		memcpy(look->plain, material->color, sizeof look->plain);
	for (int i = 0; i < 3; i++)
		look->glow[i] = color_linear(look->glow[i]);

	float specular[3] = {0}, shininess = fmaxf(number_of(source, AI_MATKEY_SHININESS, 0), 0);
	read_color(source, AI_MATKEY_COLOR_SPECULAR, specular, 3);
	float roughness = number_of(source, AI_MATKEY_ROUGHNESS_FACTOR, 0);
	look->matte = is_black(specular) && roughness == 0;
	look->roughness = roughness > 0 ? roughness : powf(2 / (shininess + 2), 0.25f);
	look->metal = number_of(source, AI_MATKEY_METALLIC_FACTOR, 0);

	/* Scanners write "Tr 1" for what is solid, which others read as invisible. */
	float opacity = number_of(source, AI_MATKEY_OPACITY, 1);
	material->color[3] = material->tint[3] = opacity > 0 ? fminf(opacity, 1) : 1;
	struct aiString cutout = {0};
	aiGetMaterialString(source, AI_MATKEY_TEXTURE(aiTextureType_OPACITY, 0), &cutout);
	mtl_take_options(&cutout);
	bool is_cut =
		cutout.length && g_str_equal(cutout.data, material->map_names[MAP_COLOR].data);
	if (cutout.length && !is_cut)
		material->omissions |= 1 << OMITS_CUTOUT_MAP;
	look->alpha = material->color[3] < 1 ? ALPHA_BLEND : is_cut ? ALPHA_MASK : ALPHA_OPAQUE;
	look->cutoff = look->alpha == ALPHA_MASK ? 0.5f : 0;
}

/* All of these change only how light falls on it. */
static uint32_t omitted_from_lighting(const struct aiMaterial *source, enum material_format format)
{
	static const struct {
		enum aiTextureType type;
		enum look_omission omission;
		bool drawn_in_gltf;
	} maps[] = {
		{aiTextureType_NORMALS, OMITS_NORMAL_MAP},
		{aiTextureType_HEIGHT, OMITS_BUMP_MAP},
		{aiTextureType_DISPLACEMENT, OMITS_BUMP_MAP},
		{aiTextureType_LIGHTMAP, OMITS_OCCLUSION_MAP},
		{aiTextureType_SPECULAR, OMITS_GLOSS_MAP},
		{aiTextureType_SHININESS, OMITS_GLOSS_MAP},
		{aiTextureType_METALNESS, OMITS_GLOSS_MAP, true},
		{aiTextureType_DIFFUSE_ROUGHNESS, OMITS_GLOSS_MAP, true},
	};
	uint32_t omissions = (number_of(source, AI_MATKEY_TRANSMISSION_FACTOR, 0) > 0)
			     << OMITS_TRANSMISSION;
	for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
		if (aiGetMaterialTextureCount(source, maps[i].type) &&
		    !(maps[i].drawn_in_gltf && format == FORMAT_GLTF))
			omissions |= 1 << maps[i].omission;
	return omissions;
}

void material_read(struct material *material, const struct aiMaterial *source,
		   enum material_format format)
{
	*material = (struct material){
		.look = {.two_sided = true, .plain = {1, 1, 1}, .roughness = 0.6f},
		.color = {0.87f, 0.84f, 0.79f, 1}, /* plaster */
		.tint = {1, 1, 1, 1},
	};
	struct look_material *look = &material->look;
	for (int map = 0; map < MAP_COUNT; map++)
		look->maps[map].image = LOOK_NO_IMAGE;
	if (!source)
		return;
	if (format == FORMAT_OTHER) {
		read_map(material, MAP_COLOR, source, aiTextureType_DIFFUSE);
		return;
	}
	memcpy(material->color, material->tint, sizeof material->color);
	read_color(source, AI_MATKEY_COLOR_DIFFUSE, material->color, 4);
	read_color(source, AI_MATKEY_COLOR_EMISSIVE, look->glow, 3);
	look->unlit = choice_of(source, AI_MATKEY_SHADING_MODEL, 0) == aiShadingMode_NoShading;
	(format == FORMAT_GLTF ? read_gltf : read_obj)(material, source);
	if (!look->unlit)
		material->omissions |= omitted_from_lighting(source, format);

	/* In steps, so that more materials are alike, and drawn as one. */
	look->metal = roundf(clampf(look->metal, 0, 1) * 40) / 40;
	look->roughness = roundf(clampf(look->roughness, 0, 1) * 40) / 40;
	if (look->alpha == ALPHA_OPAQUE)
		material->color[3] = material->tint[3] = 1;
}
