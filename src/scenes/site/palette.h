/* The colours of a site, from its keys and what it stands on. */
#pragma once

#include "layer/layer.h"
#include "text/layout.h"

struct palette {
	struct color of[SHADE_COUNT];
};

struct palette palette_make(const struct layer_env *env, struct color background);
/* A piece's colour. One that the page asks for is made readable, or thin if it lies behind text. */
struct color palette_tinted(const struct palette *palette, enum shade shade, uint32_t tint);
/* Warns if the colour that was asked for the text cannot be read on the scene's own background. */
void palette_check(const struct layer_env *env, struct color background);
