/* Whether anybody is there, and what happens when nobody is: the reset for the next visitor, and
 * the attract loop. */
#pragma once

#include "stage/playlist.h"

struct idle;

struct idle_listener {
	void (*phantom)(void *data, const struct event *event); /* in fractions of the view */
	void (*cancel)(void *data); /* every gesture on the scene, the phantom's too, must end */
	void *data;
};

struct idle *idle_create(const struct timebase *time, struct stage *stage,
			 struct playlist *playlist, struct idle_listener listener);
/* Takes NULL. */
void idle_destroy(struct idle *idle);

enum sign {
	SIGN_OF_NOBODY,  /* the event goes on, but shows no visitor */
	SIGN_OF_FAULT,   /* it is no visitor's, and must not reach the show */
	SIGN_OF_VISITOR, /* it goes on */
	SIGN_OF_WAKING,  /* it has ended the attract loop, and counts only if its scene stays */
};

/* For every event but the phantom's. */
enum sign idle_notice(struct idle *idle, const struct event *event);
/* An operator has chosen what is shown: the attract loop gives way, and the wait begins again. */
void idle_interrupt(struct idle *idle);
/* Likewise for a new show; but an attract scene stays one. `before` may be NULL. */
void idle_meet_show(struct idle *idle, const struct show *before);
/* For so long from now, the scene neither moves on by itself nor is reset. */
void idle_hold(struct idle *idle, int64_t length);
void idle_scene_arrived(struct idle *idle);
/* Once a frame, before the playlist; gives its next wake. */
int64_t idle_update(struct idle *idle, bool lit);

struct audience idle_audience(const struct idle *idle);
/* Names a fault of the touch panel, if it has one. */
void idle_list_problems(const struct idle *idle, GPtrArray *problems);
