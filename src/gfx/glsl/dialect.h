/* Fits a rewritten shader's words to one version of GLSL ES, and supplies what that lacks. */
#pragma once

#include "gfx/glsl/rewrite.h"

/* After a sampler's name: a vec2 uniform that must be fed its size, for texelFetch() in 1.00. */
#define GLSL_SIZE_SUFFIX "_vitrine_size"

struct glsl_fitting {
	GString *preamble; /* declarations that must precede the shader's own */
	GHashTable *used;  /* for each word of the shader: its first token */
	/* A call that asks for a mipmap's level and is given the full size; or NULL. */
	const struct glsl_token *ignored_level;
};

/* Changes the rewriting's tokens. `is_sampler` knows those that the caller will declare. The
 * result needs finishing. */
void glsl_fit(struct glsl_fitting *fitting, struct glsl_rewriting *shader, GStringChunk *words,
	      int version, bool (*is_sampler)(const char *name));
void glsl_fitting_finish(struct glsl_fitting *fitting);
#define auto_glsl_fitting __attribute__((cleanup(glsl_fitting_finish)))

/* Whether no shader of 1.00 can use this word or sign, unless it defines it. */
bool glsl_needs_300(const char *word);
