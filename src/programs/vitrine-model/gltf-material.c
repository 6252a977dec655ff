#include "programs/vitrine-model/gltf-material.h"

#include "base/color.h"
#include "base/member.h"
#include "gfx/texture.h"

/* glTF numbers these as OpenGL does. */
enum { FILTER_NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };
enum { BRIGHTEST_GLOW = 1000 };

struct reading {
	struct gltf *gltf;
	struct material *material;
	struct omissions *omissions;
};

static void read_color(const json_t *source, const char *key, float *color, int count)
{
	const json_t *given = json_object_get(source, key);
	for (int i = 0; i < MIN(count, (int)json_array_size(given)); i++)
		color[i] = (float)CLAMP(json_number_value(json_array_get(given, i)), 0, 1);
}

/* The number of a texture's picture; or NULL if it has none that can be decoded. */
static const json_t *source_of(const struct reading *reading, const json_t *texture)
{
	static const char *const pictures[] = {"EXT_texture_webp", "EXT_texture_avif"};
	static const char *const for_gpus[] = {"KHR_texture_basisu", "MSFT_texture_dds"};
	const json_t *source = json_object_get(texture, "source");
	for (size_t i = 0; i < G_N_ELEMENTS(pictures); i++)
		source = json_object_get(gltf_extension(texture, pictures[i]), "source") ?: source;
	if (source)
		return source;
	for (size_t i = 0; i < G_N_ELEMENTS(for_gpus); i++) {
		if (!gltf_extension(texture, for_gpus[i]))
			continue;
		omissions_add(reading->omissions,
			      g_strdup_printf("its textures in %s (save them as JPEG, PNG or WebP)",
					      for_gpus[i]));
		return NULL;
	}
	omissions_add(reading->omissions, g_strdup("a texture that has no picture"));
	return NULL;
}

static struct look_image image_of(const struct reading *reading, const json_t *texture)
{
	struct gltf *gltf = reading->gltf;
	const json_t *number = source_of(reading, texture);
	json_t *source = gltf_item(gltf, "images", number);
	json_t *view = gltf_item(gltf, "bufferViews", json_object_get(source, "bufferView"));
	const char *uri = member_text(source, "uri"), *name = member_text(source, "name");
	if (!source || (!view && *uri && !g_str_has_prefix(uri, "data:")))
		return material_image_named(uri);

	struct gltf_bytes bytes = view   ? gltf_view(gltf, view)
				  : *uri ? gltf_load(gltf, source)
					 : (struct gltf_bytes){0};
	if (bytes.size == 0 || bytes.file < 0) {
		omissions_add(reading->omissions, g_strdup("a texture that has no picture"));
		return material_image_named("");
	}
	g_autofree char *numbered = g_strdup_printf("embedded picture %u", gltf_whole(number) + 1);
	struct look_image image = material_image_named(*name ? name : numbered);
	image.file = bytes.file;
	image.span = bytes.span;
	return image;
}

static uint8_t wrap_of(uint32_t mode)
{
	return mode == CLAMP_TO_EDGE     ? WRAP_CLAMP
	       : mode == MIRRORED_REPEAT ? WRAP_MIRROR
					 : WRAP_REPEAT;
}

static struct placing placing_of(const json_t *use)
{
	const json_t *transform = gltf_extension(use, "KHR_texture_transform");
	const json_t *set =
		json_object_get(transform, "texCoord") ?: json_object_get(use, "texCoord");
	double offset[2] = {0}, scale[2] = {1, 1}, angle = gltf_number(transform, "rotation", 0);
	gltf_numbers(transform, "offset", offset, 2);
	gltf_numbers(transform, "scale", scale, 2);
	/* Adding zero turns -0 into 0, so that equal placings have equal bytes. */
	return (struct placing){
		(int)MIN(gltf_whole(set), INT_MAX),
		{cos(angle) * scale[0], sin(angle) * scale[1] + 0.0, offset[0] + 0.0},
		{0.0 - sin(angle) * scale[0], cos(angle) * scale[1], offset[1] + 0.0},
	};
}

static void read_map(const struct reading *reading, enum look_map map, const json_t *source,
		     const char *key)
{
	const json_t *use = json_object_get(source, key);
	const json_t *texture = gltf_item(reading->gltf, "textures", json_object_get(use, "index"));
	if (!texture)
		return;
	const json_t *sampler =
		gltf_item(reading->gltf, "samplers", json_object_get(texture, "sampler"));
	struct look_image image = image_of(reading, texture);
	material_set_map(
		reading->material, map, &image,
		(struct look_sampler){.wrap = {wrap_of(gltf_count(sampler, "wrapS")),
					       wrap_of(gltf_count(sampler, "wrapT"))},
				      .blocky = gltf_count(sampler, "magFilter") == FILTER_NEAREST},
		placing_of(use));
}

static void omit_map(struct material *material, const json_t *source, const char *key,
		     enum omission omission)
{
	material->omissions |= (json_object_get(source, key) != NULL) << omission;
}

/* `glossy` is the older way to give a finish, and stands in for `metallic` if it is there. */
static void read_finish(const struct reading *reading, const json_t *source, const json_t *metallic,
			const json_t *glossy)
{
	struct material *material = reading->material;
	struct look_material *look = &material->look;
	if (glossy) {
		look->roughness = fmax(1 - gltf_number(glossy, "glossinessFactor", 1), 0.4);
	} else {
		look->metal = gltf_number(metallic, "metallicFactor", 1);
		look->roughness = gltf_number(metallic, "roughnessFactor", 1);
		read_map(reading, MAP_FINISH, metallic, "metallicRoughnessTexture");
	}
	const json_t *emission = gltf_extension(source, "KHR_materials_emissive_strength");
	double strength = gltf_number(emission, "emissiveStrength", 1);
	for (int i = 0; i < 3; i++)
		look->glow[i] *= CLAMP(strength, 0, BRIGHTEST_GLOW);
	if (!material_is_black(look->glow))
		read_map(reading, MAP_GLOW, source, "emissiveTexture");
	omit_map(material, source, "normalTexture", OMITS_NORMAL_MAP);
	omit_map(material, source, "occlusionTexture", OMITS_OCCLUSION_MAP);
	omit_map(material, glossy, "specularGlossinessTexture", OMITS_GLOSS_MAP);
}

void gltf_read_material(struct gltf *gltf, const json_t *source, struct material *material,
			struct omissions *omissions)
{
	material_init(material);
	if (!source)
		return;
	const struct reading reading = {gltf, material, omissions};
	const json_t *metallic = json_object_get(source, "pbrMetallicRoughness");
	const json_t *glossy = gltf_extension(source, "KHR_materials_pbrSpecularGlossiness");
	struct look_material *look = &material->look;
	const char *mode = member_text(source, "alphaMode");
	look->alpha = g_str_equal(mode, "MASK")    ? ALPHA_MASK
		      : g_str_equal(mode, "BLEND") ? ALPHA_BLEND
						   : ALPHA_OPAQUE;
	look->cutoff = look->alpha == ALPHA_MASK ? gltf_number(source, "alphaCutoff", 0.5) : 0;
	look->two_sided = member_is_true(source, "doubleSided");
	look->unlit = gltf_extension(source, "KHR_materials_unlit") != NULL;

	float *color = material->tint;
	read_color(glossy ?: metallic, glossy ? "diffuseFactor" : "baseColorFactor", color, 4);
	read_color(source, "emissiveFactor", look->glow, 3);
	/* Scans were long made unlit by being black, and glowing with their colours. */
	if (material_is_black(color) && json_object_get(source, "emissiveTexture")) {
		look->unlit = true;
		memcpy(color, look->glow, sizeof look->glow);
		read_map(&reading, MAP_COLOR, source, "emissiveTexture");
	} else {
		read_map(&reading, MAP_COLOR, glossy ?: metallic,
			 glossy ? "diffuseTexture" : "baseColorTexture");
	}
	for (int i = 0; i < 3; i++)
		color[i] = color_encoded(color[i]);
	memcpy(material->color, color, sizeof material->color);
	if (!look->unlit)
		read_finish(&reading, source, metallic, glossy);
	material_settle(material);
}
