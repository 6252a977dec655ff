/* A model's texture: decoded by vitrine-load, and sent to the GPU with its mipmaps. */
#pragma once

#include "media/media.h"
#include "wire/skin.h"

struct skin;

/* Never blocks and never fails; the player is woken when it is done. */
struct skin *skin_request(struct media *media, const char *path,
			  const struct skin_request *request);
/* Takes NULL. */
void skin_release(struct skin *skin);

/* While loading, both are NULL. The problem has no file's name. */
struct texture *skin_texture(struct skin *skin);
const char *skin_problem(const struct skin *skin);
/* Of one that has its texture: roughly, from 0 to 1, as if it repeated. */
float skin_brightness(const struct skin *skin, struct point uv);
