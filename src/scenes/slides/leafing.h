/* Turns a visitor's input into steps from slide to slide, and drags the slide under a finger. */
#pragma once

#include "layer/layer.h"
#include "scenes/fling.h"
#include "ui/tap.h"

/* Zeroed to begin with. */
struct leafing {
	float offset; /* how far across the slide lies */
	bool pressed, dragging;
	int pointer;
	float grip; /* the offset, less the finger's travel */
	struct tap tap;
	struct trail trail;
	float notches;

	bool settling; /* it needs another frame */
	float settles_from;
	int64_t settling_began;
};

/* These two give a step of -1, 0 or 1. The first takes all events but keys and a mouse's hover. */
int leafing_follow(struct leafing *leafing, const struct view *view, const struct event *event);
/* `pages`: also for the keys that turn a document's pages. */
int leafing_key(const struct event *event, bool pages);

/* From one slide's left edge to the next's. */
float leafing_pitch(const struct view *view);
/* A neighbour has become the slide, where it lies. */
void leafing_shift(struct leafing *leafing, const struct view *view, int step);
/* Brings a slide that was let go to rest. */
void leafing_settle(struct leafing *leafing, const struct view *view, int64_t now);
