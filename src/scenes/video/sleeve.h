/* What is seen while a sound file plays: a picture, its own cover, or a card with its title. */
#pragma once

#include "layer/layer.h"
#include "media/video.h"

struct sleeve;

/* Indices in the scene's settings. */
struct sleeve_keys {
	int sound, image, fit;
};

/* `sound` is what the file has said of itself. */
struct sleeve *sleeve_create(const struct layer_env *env, struct sleeve_keys keys,
			     const struct video_status *sound);
void sleeve_destroy(struct sleeve *sleeve);
void sleeve_configure(struct sleeve *sleeve, const struct view *view);
/* Adds to the status. */
void sleeve_update(struct sleeve *sleeve, struct layer_status *status);
void sleeve_prepare(struct sleeve *sleeve, struct gfx *gfx);
void sleeve_draw(const struct sleeve *sleeve, struct gfx *gfx);
