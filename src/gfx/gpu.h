#pragma once

#include <stdbool.h>

#include "base/gpu-family.h"

struct gfx_caps {
	const char *renderer;
	int max_texture;
	int precision_bits; /* of fragment floats in use: 23, or 10 for fp16 */
	int glsl;           /* its newest GLSL ES: 100, 300, 310 or 320 */
	bool discards;      /* it can be told not to store a buffer */
	bool derivatives;   /* it has dFdx() */
	/* Of each channel of the finest target: 8, 16 or 32; and of the finest that it can filter.
	 */
	int target_bits, smooth_target_bits;
	bool small;    /* it is a small board's, or imitates one */
	bool software; /* drawn by the CPU, whatever GPU it imitates */
	bool tiled;    /* it, or the GPU that it imitates, loads and stores whole tiles */
};

/* The limits of a GPU to keep to, whatever really draws. */
struct gpu_profile {
	const char *name;
	enum gpu_family family;
	int max_texture;
	bool mediump_only;
	const char *mesa_version, *mesa_extensions;
};

/* "pi3", "pi4" or "mali400"; else NULL. */
const struct gpu_profile *gpu_profile_find(const char *name);
/* Hides what that GPU lacks. Call before any context is made. */
void gpu_profile_impose(const struct gpu_profile *profile);
/* Before any thread or context. Mesa 22 maps a sparse index in its shader cache, and dies of SIGBUS
 * when a full disk has no block to give it. */
void gpu_shun_full_cache(void);
