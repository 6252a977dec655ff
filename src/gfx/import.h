/* A shared buffer as textures, one for each of its parts: the GPU reads it where it lies if EGL
 * can arrange that, and else it is uploaded. */
#pragma once

#include "base/buffer.h"
#include "gfx/texture.h"

bool import_possible(struct gfx *gfx, struct buffer *buffer);
/* Replaces what the textures held. The buffer must not change until they have been drawn. */
bool import_buffer(struct gfx *gfx, struct buffer *buffer, struct texture textures[BUFFER_PARTS],
		   struct error *error);
/* For the model: a Pi's GPU cannot read rows, and copies them into its own tiles for every draw. */
void import_count_again(struct gfx *gfx, const struct buffer *buffer);
