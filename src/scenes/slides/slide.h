/* One slide, opened: a picture, a page or a clip, with its caption. */
#pragma once

#include "scenes/clip-fit.h"
#include "scenes/slides/sequence.h"

/* For others to read. All from `cover` on is for one that is ready. */
struct slide {
	struct place place;
	enum layer_state state; /* LAYER_FINISHED: a clip has played to its end */
	struct error problem;
	struct video *video; /* NULL for a still */
	bool endless;        /* that goes round, as an animation does */
	struct video_status clip;

	struct box cover; /* the part of the view in which it sets every pixel */
	struct box artwork;
	char *caption; /* or NULL */
};

struct slide_spec {
	const struct layer_env *env;
	const struct view *view; /* lasts as long as the slide, and keeps its size */
	const struct deck *deck;
	struct place place;
	int64_t from; /* in a clip */
};

struct slide *slide_open(struct slide_spec spec);
/* Takes NULL. */
void slide_close(struct slide *slide);
void slide_update(struct slide *slide, int64_t now, bool playing);

static inline bool slide_is_ready(const struct slide *slide)
{
	return slide && (slide->state == LAYER_READY || slide->state == LAYER_FINISHED);
}

/* Whether what lies around a slide is plain background. */
static inline bool view_is_grounded(const struct view *view)
{
	return !view->clear && view->background.a >= 1;
}

/* Whether it sets every pixel of the view. */
bool slide_fills(const struct slide *slide);
/* What lies in `part` of the view, moved across by `offset`. */
void slide_draw(const struct slide *slide, struct box part, float offset, float opacity);
/* The blur around a clip that the display shows. */
void slide_draw_around(const struct slide *slide);
