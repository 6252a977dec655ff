/* A film's subtitles, as a companion of its scene. */
#pragma once

#include "layer/layer.h"

extern const struct layer_type subtitles_layer;

struct screening {
	int64_t place, length; /* as in struct video_status */
	bool running;
	bool has_subtitles;  /* the clip itself has */
	struct box controls; /* what those cover at present */
};

/* What the video scene provides. */
struct screening video_scene_screening(const void *scene);
