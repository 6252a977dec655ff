/* For the playlist's own files: playlist.c for turns, trial.c for new shows, travel.c for where
 * people ask to go, and casting.c for what zones ask and tell. */
#pragma once

#include "stage/lineup.h"
#include "stage/playlist.h"

struct cue {
	enum transition_kind transition;
	int direction;  /* where to look next if the scene fails: -1, 1, or 0 for nowhere */
	bool automatic; /* it waits for fingers to lift */
};

struct departure {
	int index;
	GVariant *bookmark; /* or NULL */
};

struct playlist {
	const struct timebase *time;
	struct stage *stage;
	struct hours *hours;
	struct crash_guard *guard;
	struct playlist_listener listener;

	const struct show *show;
	struct lineup *lineup;
	struct trial {
		const struct show *show; /* NULL if there is none */
		struct completion taken;
		struct lineup *lineup;
		int edited;
		bool is_changed;
		bool edits_all; /* one of the show's own keys is being set */
		int tries_left;
		bool diverted; /* `position` was asked for since, and comes after the edited scene
				*/
	} trial;

	int position;        /* the scene on screen, or on its way */
	struct cue cue;      /* how it came, or is coming */
	int home;            /* where the idle reset leads */
	int passed_over;     /* how many scenes from there on could not play, when last looked at */
	int64_t arrived;     /* when the scene on screen did */
	int64_t check_again; /* when a schedule or a back-off may next change what can play */
	GArray *history;
	GQueue waiters;
	char asked[MAX_SCENE_NAME + 1];
	enum asker asked_by;
	bool translating;     /* the show is to be put into... */
	const char *language; /* ...this, or with NULL its default */
	bool empty, pinned, previewing, lost_zone;
	bool undecided; /* something has happened that the next update will act on */
};

/* The index of the scene on screen, if it is of the show that plays and has not failed; or -1. */
int playlist_on_screen(const struct playlist *playlist);
/* The scene of that show which plays until a touch, if one does at present; else -1. */
int playlist_attracting_scene(const struct playlist *playlist, const struct show *show);
void playlist_cue(struct playlist *playlist, int index, struct cue how);

void playlist_warned(void *data, const struct zone *zone);

void trial_drop(struct playlist *playlist);
void trial_adopt(struct playlist *playlist);
void trial_fail(struct playlist *playlist, const struct scene *scene);
/* Takes up the language that was asked for, and loads again what a change has outdated. */
void trial_catch_up(struct playlist *playlist);
/* Acts on playlist_ask(). */
void travel_as_asked(struct playlist *playlist);

static inline bool is_scheduled(const struct playlist *playlist, const struct show *show, int index)
{
	return hours_allow(playlist->hours, show_scene(show, index));
}
