#include "base/gpu-family.h"

#include <glib.h>
#include <string.h>

enum gpu_family gpu_family_of(const char *renderer)
{
	if (strstr(renderer, "llvmpipe") || strstr(renderer, "softpipe"))
		return GPU_SOFTWARE;
	if (g_str_has_prefix(renderer, "Mali4") || g_str_has_prefix(renderer, "Mali-4"))
		return GPU_LIMA;
	if (g_str_has_prefix(renderer, "VC4"))
		return GPU_VC4;
	return g_str_has_prefix(renderer, "V3D") ? GPU_V3D : GPU_OTHER;
}
