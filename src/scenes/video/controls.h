/* What a visitor plays, pauses and seeks with. They hide themselves while the film plays. */
#pragma once

#include "layer/layer.h"
#include "media/video.h"

struct controls;

struct controls *controls_create(const struct layer_env *env);
void controls_destroy(struct controls *controls);
void controls_configure(struct controls *controls, const struct view *view);

/* The video must be seekable. A touch beside the controls brings them back, and is not taken. */
bool controls_event(struct controls *controls, struct video *video, const struct event *event);
/* False while paused, or while a finger holds the bar. */
bool controls_let_play(const struct controls *controls);
/* `state` is what the video has just said, once it has loaded. */
void controls_update(struct controls *controls, const struct video *video,
		     const struct video_status *state, const struct tick *tick,
		     struct layer_status *status);
void controls_prepare(struct controls *controls, struct gfx *gfx);
void controls_draw(const struct controls *controls, struct gfx *gfx);

/* The bar along the bottom, for as long as any of it shows; else empty. */
struct box controls_cover(const struct controls *controls);
/* For layer_type.demonstrate. */
char *controls_demonstrate(const struct controls *controls);
/* A new object. */
json_t *controls_describe(const struct controls *controls);
