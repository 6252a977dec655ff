#include "gfx/gpu.h"

#include <glib.h>
#include <sys/statvfs.h>

#define ONLY_GLES2 \
	"-GL_ARB_ES3_compatibility -GL_ARB_ES3_1_compatibility -GL_ARB_ES3_2_compatibility" \
	" -GL_EXT_color_buffer_half_float -GL_OES_texture_float"

static const struct gpu_profile profiles[] = {
	{"pi3", GPU_VC4, 2048, false, "2.0",
	 ONLY_GLES2 " -GL_OES_standard_derivatives -GL_OES_texture_half_float"
		    " -GL_EXT_texture_rg -GL_EXT_shader_texture_lod"},
	{"pi4", GPU_V3D, 4096, false, "3.1",
	 "-GL_EXT_shader_texture_lod -GL_OES_texture_float_linear"},
	{"mali400", GPU_LIMA, 4096, true, "2.0", ONLY_GLES2 " -GL_EXT_shader_texture_lod"},
};

const struct gpu_profile *gpu_profile_find(const char *name)
{
	for (size_t i = 0; i < G_N_ELEMENTS(profiles); i++)
		if (g_ascii_strcasecmp(name, profiles[i].name) == 0)
			return &profiles[i];
	return NULL;
}

void gpu_profile_impose(const struct gpu_profile *profile)
{
	g_setenv("MESA_GLES_VERSION_OVERRIDE", profile->mesa_version, true);
	g_setenv("MESA_EXTENSION_OVERRIDE", profile->mesa_extensions, true);
}

void gpu_shun_full_cache(void)
{
	enum { ROOM_FOR_INDEX = 4 << 20 };
	struct statvfs disk;
	if (statvfs(g_getenv("MESA_SHADER_CACHE_DIR") ?: g_get_user_cache_dir(), &disk) == 0 &&
	    (guint64)disk.f_bavail * disk.f_frsize < ROOM_FOR_INDEX)
		g_setenv("MESA_SHADER_CACHE_DISABLE", "true", true);
}
