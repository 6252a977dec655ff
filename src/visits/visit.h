/* What makes a visit: one person's turn at the screen, from a first touch until a long enough
 * pause. It knows no clock and no disk, and never allocates. */
#pragma once

#include <stdbool.h>

#include "visits/counts.h"

struct visit_listener {
	void (*count)(void *data, const char *scene, struct usage counts);
	void *data;
};

/* Start it as {listener}. */
struct visit {
	struct visit_listener listener;
	int64_t pause;   /* that ends it */
	int64_t acted;   /* when the visitor last did something */
	int64_t ends;    /* unless they do something more */
	int64_t counted; /* time is accounted for up to here */
	bool steering;   /* the next change of scene that is asked for is the visitor's doing */
	bool watching;

	char scene[SCENE_NAME_SIZE]; /* on screen, or empty */
	bool in_use;                 /* touched or chosen, since it came */
	/* A scene in use that went by itself. Its time counts if the visitor proves to be there. */
	char left[SCENE_NAME_SIZE];
	int64_t left_time;

	uint64_t used[MOST_SCENES_A_DAY]; /* checksums of names */
	int used_count;
};

enum deed {
	DEED_TOUCH,  /* a finger lands, or a key or a button goes down */
	DEED_SCROLL, /* as much a use of the scene, but no touch */
	DEED_FOLLOW, /* the rest of a gesture, which may prolong a visit but begins none */
};

/* `idle` is the show's, and may be 0. */
void visit_notice(struct visit *visit, enum deed deed, int64_t now, int64_t idle);
/* `asked_for` is false of a scene that came round by itself. */
void visit_meet_scene(struct visit *visit, const char *name, bool asked_for, int64_t now);
/* Whether something with an end, such as a film, is playing. Cheap enough for every frame. */
void visit_watch(struct visit *visit, bool playing, int64_t now);
/* An operator has stepped in, so what comes next is not the visitor's choice. */
void visit_overrule(struct visit *visit);
