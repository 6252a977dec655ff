/* What a shader for glslViewer says of its own passes and pictures. */
#pragma once

#include "media/shader/recipe.h"

/* Finds those that the image names as in `uniform sampler2D u_moon; // moon.jpg`. */
void viewer_name_pictures(struct recipe *recipe, const char *place);
/* The image has asked whether this macro is defined. If it is one that names a pass, adds that.
 * POSTPROCESSING makes another pass the image. */
void viewer_add_branch(struct recipe *recipe, const char *macro);
