/* One pass of a user's shader, in whichever convention it was written, as text for the driver. It
 * gets its gl_FragCoord from v_data.xy and its texture coordinate from v_uv. No GL is called. */
#pragma once

#include "gfx/glsl/dialect.h"
#include "gfx/gpu.h"
#include "media/shader/recipe.h"

struct translation {
	GString *text;
	const struct glsl_token *entry; /* the name of its main() or mainImage() */
	bool toy;                       /* it is the latter */

	struct glsl_unit unit;
	struct glsl_rewriting rewriting;
	struct glsl_fitting fitting;
	GPtrArray *origins; /* a token for each line of the text */
};

/* Into that version of GLSL ES. It needs finishing in any case, and points into the recipe. */
bool translation_init(struct translation *translation, const struct recipe *recipe,
		      const struct recipe_pass *pass, const struct gfx_caps *caps, int version,
		      struct error *error);
void translation_finish(struct translation *translation);

/* Where the shader first has that word, or NULL. */
const struct glsl_token *translation_find(const struct translation *translation, const char *word);
/* False if it names that sampler only to fetch its texels or its size. */
bool translation_may_filter(const struct translation *translation, const char *sampler);
/* Puts the user's file and line, and the true cause, in place of the driver's log. Gives how far
 * through the shader that is, from 0 to 1. */
double translation_explain(const struct translation *translation, const struct gfx_caps *caps,
			   struct error *error);
