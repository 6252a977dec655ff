/* What visitors do: from a device's report, past the hours and the attract loop, to the layers, and
 * from there to the playlist. */
#pragma once

#include "compose/frame.h"
#include "input/gesture.h"
#include "input/pointers.h"
#include "player/census.h"
#include "stage/idle.h"

struct visitors;

/* They all outlive it. */
struct visitors_setup {
	struct frames *frames;
	struct hours *hours;
	struct stage *stage;
	struct playlist *playlist;
	struct idle *idle;
	struct census *census;
};

/* It takes over the recorder and the replay, either of which may be NULL. */
struct visitors *visitors_create(struct visitors_setup setup, struct recorder *recorder,
				 struct replay *replay);
/* Takes NULL. */
void visitors_destroy(struct visitors *visitors);
void visitors_configure(struct visitors *visitors, const struct unit *unit, struct rect bounds);
/* For its calibration. */
struct pointers *visitors_pointers(struct visitors *visitors);

/* `lit` is whether the screen can be seen. */
void visitors_report(struct visitors *visitors, const struct device_event *device, bool lit);
/* `at` is in fractions of the view. */
void visitors_deliver(struct visitors *visitors, const struct event *event, bool lit);
/* Ends every gesture for the layers of this role and below. */
void visitors_cancel(struct visitors *visitors, enum role highest);
/* As player_replay(). Before the show has begun, it waits for that. */
struct replay *visitors_replay(struct visitors *visitors, struct replay *replay);
void visitors_begin(struct visitors *visitors);
/* Once a frame: delivers what is due of that, and what waited for its scene to be made afresh. */
void visitors_play(struct visitors *visitors, bool lit);
int64_t visitors_wake(const struct visitors *visitors);

/* `devices` names the touchscreens, and is NULL where the backend cannot tell. */
void visitors_describe(const struct visitors *visitors, json_t *devices, json_t *status,
		       GPtrArray *problems);
