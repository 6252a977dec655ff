/* What every scene owes a picture: a ground on which it can be seen, and word of what it lacks. */
#pragma once

#include "layer/common.h"
#include "layer/layer.h"
#include "media/picture.h"

/* Over another picture, or over fluid, which lies behind it, nothing is known of its ground. */
static inline enum picture_ground care_ground(const struct layer_env *env, const struct view *view)
{
	bool known = !view->clear;
	for (int i = 0; i < env->group_count; i++)
		known &= g_strcmp0(env->groups[i].name, "fluid") != 0;
	return !known                                           ? PICTURE_GROUND_UNKNOWN
	       : env->groups[0].values[COMMON_BACKGROUND].given ? PICTURE_GROUND_GIVEN
								: PICTURE_GROUND_FREE;
}

/* Of a picture that this key of the layer's names. */
static inline void care_pass_on(const struct layer_env *env, int key, const GPtrArray *warnings)
{
	for (unsigned i = 0; i < warnings->len; i++) {
		struct error warning;
		settings_blame(env->settings, key, &warning, "%s", (char *)warnings->pdata[i]);
		env->calls->warn(env->host, warning.text);
	}
}

static inline void care_warn(const struct layer_env *env, int key, const struct picture *picture)
{
	care_pass_on(env, key, picture_warnings(picture));
}
