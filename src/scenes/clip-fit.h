/* How a clip is fitted to a view, and the blur that it may stand on. */
#pragma once

#include "layer/layer.h"
#include "media/picture.h"
#include "media/video.h"

/* Zeroed to begin with. */
struct clip_fit {
	struct picture *blur; /* only asked for once the clip is known to need it */
	bool on_blur, warned;
	enum ground ground; /* to be drawn under it, all over the view */
};

/* Leaves it ready for another view. */
void clip_fit_finish(struct clip_fit *clip);
/* For a clip that has a frame: what comes of `asked`, or FIT_AUTO while the blur is on its way. A
 * blur that fails is blamed on the layer's first key. */
enum fit clip_fit_settle(struct clip_fit *clip, const struct layer_env *env, const char *path,
			 const struct view *view, enum fit asked, const struct video_status *video);
/* A part of a clip, in fractions of it. */
void clip_draw_part(struct video *video, struct gfx *gfx, struct box place, struct box part,
		    float opacity);
/* After video_update(): warns, at that key, of what is left out of the file of this name. */
void clip_warn(const struct layer_env *env, int key, const char *name, struct video *video);
