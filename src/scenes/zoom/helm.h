/* The overview map, and the buttons that zoom in and out. */
#pragma once

#include "scenes/zoom/camera.h"
#include "ui/form.h"

struct helm {
	struct form form; /* first, for form_create() */
	bool wants_map, wants_buttons;
	struct rect map; /* where the overview is drawn at present; empty for nowhere */
	float opened;    /* from 0 to 1: the map grows out of its corner as the visitor zooms in */
	int64_t stepped;
	bool opening;
};

/* The scale at which the map shows a picture of this size, when it is open. */
double helm_map_scale(const struct view *view, int width, int height);
/* Whether it was theirs. */
bool helm_event(struct helm *helm, struct camera *camera, const struct event *event);
void helm_update(struct helm *helm, const struct camera *camera, const struct tick *tick,
		 struct layer_status *status);
/* In place of all that, while there is no picture yet. */
void helm_show_progress(struct helm *helm, float progress, struct layer_status *status);
