/* Which scene of which show plays next, and when. */
#pragma once

#include "base/completion.h"
#include "stage/hours.h"
#include "stage/stage.h"
#include "stage/turn.h"

struct playlist;

struct playlist_listener {
	struct audience (*audience)(void *data);
	/* The show is of a new edition; the playlist has it already. */
	void (*adopted)(void *data, const struct show *before);
	/* Every scene has failed. Returns whether another show is on its way. */
	bool (*stranded)(void *data, const char *cause);
	/* Why nothing plays, for the screen to say; NULL once something does. */
	void (*notice)(void *data, const char *cause);
	void (*wake)(void *data);
	void *data;
};

/* See show/target.h. */
struct destination {
	const char *name;
	enum asker {
		ASKED_BY_NAME,
		ASKED_AS_STEP,   /* "next" and the like, even where a scene has that name */
		ASKED_BY_BUTTON, /* the name of the scene on screen starts it afresh */
	} by;
};

/* `guard` may be NULL. It needs a show before anything else is asked of it. */
struct playlist *playlist_create(const struct timebase *time, struct stage *stage,
				 struct hours *hours, struct crash_guard *guard,
				 struct playlist_listener listener);
/* Takes NULL. Nothing more is completed. */
void playlist_destroy(struct playlist *playlist);

/* Makes this the show, once one of its scenes has come to the screen; or at once, if no scene is
 * there to lose or the scenes that are there can go on. One at a time. `edited` is the section
 * whose `key` has changed, in a show of the same edition; else -1. */
struct proposal {
	const struct show *show;
	int edited;
	const char *key;
	bool is_changed; /* by someone, so scenes that were set aside get another chance */
};
void playlist_propose(struct playlist *playlist, struct proposal proposal, struct completion taken);
/* Withdraws the proposal, which then does not complete. */
void playlist_withdraw(struct playlist *playlist);

/* `shown` fails if that very scene does, or if another `shown` is sent elsewhere first. It is not
 * completed if this returns false. */
bool playlist_go_to(struct playlist *playlist, struct destination destination,
		    struct completion shown, struct error *error);
/* The same from inside a frame: it takes effect in the next playlist_update(). */
void playlist_ask(struct playlist *playlist, struct destination destination);
/* Completes once the screen shows all that has been asked for so far. */
void playlist_await(struct playlist *playlist, struct completion shown);
/* One of the show's, or NULL for its default. It takes effect in the next playlist_update(). */
void playlist_set_language(struct playlist *playlist, const char *language);
/* Starts at this scene, and makes it where Home and the idle reset lead. */
void playlist_set_home(struct playlist *playlist, int index);
/* Goes to this scene, and never moves on by itself again. */
void playlist_pin(struct playlist *playlist, int index);
/* For the editor: it never moves on by itself, takes each show untested, and shows a scene's fault
 * in its place. */
void playlist_preview(struct playlist *playlist);

enum restart { RESTART_HOME, RESTART_ATTRACT, RESTART_HERE, RESTART_CLEAN, RESTART_ONWARD };
/* Loads a scene afresh, even the one on screen. If it cannot play, the next that can. Onward is
 * where a show that goes round by itself is; any other goes home. Clean is here, with a fade. */
void playlist_restart(struct playlist *playlist, enum restart where);
/* Calls off a change of scene, and begins the turn of the one on screen anew. */
void playlist_stay(struct playlist *playlist);
/* Begins its turn anew, whatever is on its way. */
void playlist_renew_turn(struct playlist *playlist);
/* Back leads nowhere any more. */
void playlist_forget_history(struct playlist *playlist);
/* The wall clock or its zone has changed. */
void playlist_recheck(struct playlist *playlist);

/* Once a frame, before the stage; gives its next wake. `lit` is whether the screen can be seen. */
int64_t playlist_update(struct playlist *playlist, bool lit);
/* Whether the incoming scene must wait for fingers to lift. */
bool playlist_holds(const struct playlist *playlist);
/* Once a frame, after drawing. */
void playlist_answer(struct playlist *playlist);
/* The stage's news. */
void playlist_arrived(struct playlist *playlist, const struct scene *scene);
void playlist_failed(struct playlist *playlist, const struct scene *scene);
/* For stage_open(). */
struct zone_listener playlist_zone_listener(struct playlist *playlist);

/* NULL before the first. */
const struct show *playlist_show(const struct playlist *playlist);
int playlist_position(const struct playlist *playlist);
/* Nothing can play, and the screen says so. */
bool playlist_is_empty(const struct playlist *playlist);
/* Some zone has failed, at some time. */
bool playlist_has_lost_zone(const struct playlist *playlist);
bool playlist_is_pinned(const struct playlist *playlist);
/* The scene on screen came round by itself, and has not been touched since this visit. */
bool playlist_is_unchosen(const struct playlist *playlist, int64_t last_visit);
/* The first thing that is wrong with the show or with one of its scenes, or NULL. */
const char *playlist_fault(const struct playlist *playlist);
/* Every fault in full, and apart from the warnings. */
void playlist_list_findings(const struct playlist *playlist, GPtrArray *errors,
			    GPtrArray *warnings);
void playlist_list_problems(const struct playlist *playlist, GPtrArray *problems);
