/* The pictures and clips of one layout: loaded near the screen, and let go far from it. */
#pragma once

#include "layer/layer.h"
#include "media/picture.h"
#include "media/video.h"
#include "text/layout.h"

/* What is in a frame. */
struct exhibit {
	struct picture *picture;
	struct video *video;
	bool ready, failed;
	bool paused;
	bool toggled; /* a visitor has stopped the clip, or started one that would have stood still
		       */
	bool watched; /* a clip that has not ended since the visitor last did something */
	unsigned laps;
	float aspect; /* of a clip that is ready */
};

struct exhibits {
	const struct layer_env *env;
	const struct layout *layout;
	struct exhibit *all; /* by frame */
	GArray *held;        /* the frames that hold a picture or a video */
	int open_videos;
};

struct exhibits_view {
	struct rect seen; /* of the layout */
	int screen_top;   /* where that is drawn */
	int slack;        /* how far a frame may be drawn from its place */
	int64_t now;
	bool shown, playing;
	bool still;  /* clips wait for a tap */
	bool smooth; /* pictures are filtered */
	const struct view *view;
};

void exhibits_init(struct exhibits *exhibits, const struct layer_env *env,
		   const struct layout *layout);
void exhibits_finish(struct exhibits *exhibits);
/* Adds damage and a wake-up to `status`. Returns whether all that is seen has arrived. */
bool exhibits_update(struct exhibits *exhibits, const struct exhibits_view *view,
		     struct layer_status *status);
/* A visitor is here, and may watch the clips to their ends. */
void exhibits_attend(struct exhibits *exhibits);
/* Stops or starts the clip that is this reference. */
void exhibits_toggle(struct exhibits *exhibits, int reference);
/* Adds an object to `clips` for each open video, and returns the bytes of picture textures. */
size_t exhibits_describe(const struct exhibits *exhibits, json_t *clips);
