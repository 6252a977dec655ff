/* The renderers that are treated differently, told from GL_RENDERER. */
#pragma once

enum gpu_family {
	GPU_OTHER,
	GPU_SOFTWARE,
	GPU_LIMA, /* Mali-400 and 450 */
	GPU_VC4,  /* up to the Pi 3 */
	GPU_V3D,  /* from the Pi 4 on */
};

enum gpu_family gpu_family_of(const char *renderer);
