#include "programs/vitrine-model/gltf-extensions.h"

enum { LONGEST_LIST = 300 };

static const struct extension {
	const char *name;
	const char *loss; /* NULL if nothing is lost, or if that is told where it is used */
} known[] = {
	{"EXT_mesh_gpu_instancing"},
	{"EXT_meshopt_compression"},
	{"EXT_texture_avif"},
	{"EXT_texture_webp"},
	{"KHR_binary_glTF"},
	{"KHR_draco_mesh_compression"},
	{"KHR_materials_common"},
	{"KHR_materials_emissive_strength"},
	{"KHR_materials_pbrSpecularGlossiness"},
	{"KHR_materials_unlit"},
	{"KHR_mesh_quantization"},
	{"KHR_meshopt_compression"},
	{"KHR_node_visibility"},
	{"KHR_texture_transform"},

	/* Told where they are used. */
	{"KHR_animation_pointer"},
	{"KHR_texture_basisu"},
	{"MSFT_texture_dds"},

	/* Facts about the model, its place on a map, and coarser versions of it. */
	{"CESIUM_RTC"},
	{"EXT_instance_features"},
	{"EXT_mesh_features"},
	{"EXT_mesh_manifold"},
	{"EXT_structural_metadata"},
	{"KHR_xmp"},
	{"KHR_xmp_json_ld"},
	{"MSFT_lod"},

	/* These only shade it, and are no loss to a drawing in pen. */
	{"EXT_lights_ies", "its own lights"},
	{"EXT_lights_image_based", "its own surroundings"},
	{"KHR_lights_punctual", "its own lights"},
	{"KHR_materials_anisotropy", "its brushed finish"},
	{"KHR_materials_clearcoat", "its varnish"},
	{"KHR_materials_diffuse_transmission", "its translucency"},
	{"KHR_materials_dispersion", "the dispersion of its glass"},
	{"KHR_materials_ior", "its index of refraction"},
	{"KHR_materials_iridescence", "its iridescence"},
	{"KHR_materials_sheen", "its sheen"},
	{"KHR_materials_specular", "the strength and tint of its highlights"},
	{"KHR_materials_transmission", "the transmission of its glass"},
	{"KHR_materials_variants", "its other sets of materials"},
	{"KHR_materials_volume", "the thickness of its glass"},
	{"KHR_technique_webgl", "its own shaders"},
	{"KHR_techniques_webgl", "its own shaders"},
};

static const struct extension *find(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
		if (g_str_equal(known[i].name, name))
			return &known[i];
	return NULL;
}

/* Gives the names in that list which are not known, as text; or NULL. Free with g_free(). */
static char *review(const struct gltf *gltf, const char *list, struct draft *draft)
{
	g_autoptr(GString) names = g_string_new(NULL);
	size_t i, count = 0;
	const json_t *entry;
	json_array_foreach (json_object_get(gltf->root, list), i, entry) {
		const char *name = json_string_value(entry) ?: "";
		const struct extension *extension = find(name);
		count += !extension;
		if (!extension && names->len < LONGEST_LIST)
			g_string_append_printf(names, "%s%.80s", names->len ? ", " : "", name);
		else if (extension && extension->loss && draft->materials &&
			 !draft->omissions.spares_finish)
			omissions_add(&draft->omissions,
				      g_strdup_printf("%s (%s)", extension->loss, name));
	}
	return count ? g_strdup_printf("the glTF extension%s %s", count > 1 ? "s" : "", names->str)
		     : NULL;
}

bool gltf_review(struct gltf *gltf, struct draft *draft)
{
	g_autofree char *required = review(gltf, "extensionsRequired", draft);
	if (required)
		return gltf_refuse(gltf, "it requires %s, which this player cannot read", required);
	const json_t *animations = json_object_get(gltf->root, "animations");
	if (json_array_size(animations) || json_object_size(animations))
		draft->omissions.kinds |= 1 << OMITS_ANIMATION;
	char *used = review(gltf, "extensionsUsed", draft);
	if (used)
		omissions_add(&draft->omissions, used);
	return true;
}
