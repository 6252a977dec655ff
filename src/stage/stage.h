/* What is on the screen, and what is loading to follow it. The old stays until the new is ready. */
#pragma once

#include "compose/display.h"
#include "show/unit.h"
#include "stage/crash-guard.h"
#include "stage/hours.h"
#include "stage/scene.h"

struct stage;

struct stage_listener {
	void (*leaving)(void *data); /* the scene on screen is about to give way to another */
	void (*arrived)(void *data, const struct scene *scene);
	/* It is the scene on screen, or was the incoming one. */
	void (*failed)(void *data, const struct scene *scene);
	void (*wake)(void *data);
	void *data;
};

/* `guard` may be NULL. */
struct stage *stage_create(const struct timebase *time, const struct hours *hours,
			   struct crash_guard *guard, struct stage_listener listener);
/* Takes NULL. */
void stage_destroy(struct stage *stage);
/* Once there is a card. Until then it has no layers, and takes no cue. */
void stage_open(struct stage *stage, struct display *display, struct media *media,
		struct zone_listener zones);
bool stage_is_open(const struct stage *stage);
/* The display or unit.ini has changed. */
void stage_configure(struct stage *stage, const struct unit *unit);

/* Replaces any change that is under way. The scene on screen, cued again, starts afresh. */
void stage_cue(struct stage *stage, const struct show *show, int index,
	       enum transition_kind transition);
/* The same, but that all that is unchanged on the screen carries on. */
void stage_renew(struct stage *stage, const struct show *show, int index,
		 enum transition_kind transition);
void stage_drop_cue(struct stage *stage);
/* Hands the incoming scene a bookmark that its own layer once gave. */
void stage_resume(struct stage *stage, GVariant *bookmark);
/* Loads a scene for a later cue; -1 drops what was loaded. */
void stage_preload(struct stage *stage, const struct show *show, int index);
/* Leaves no scene on the screen. */
void stage_clear(struct stage *stage);
/* The scenes of this show's edition go over to it. */
void stage_follow(struct stage *stage, const struct show *show);
/* An operator is setting this key, which comes before any visitor's value. */
void stage_forget_key(struct stage *stage, int section, const char *key);
/* Which zones may play has changed, or the wall clock has. */
void stage_review(struct stage *stage);
/* An asset has moved on. */
void stage_nudge(struct stage *stage);
/* What visitors painted, or changed on panels, outlasts their scenes, until this. */
void stage_forget_visitors(struct stage *stage);

/* Moves every layer on to the present, and gives the next wake. With `hold`, the incoming scene
 * waits though it is ready. */
int64_t stage_advance(struct stage *stage, bool hold, bool *waiting);
/* After each frame, while the GPU is busy with it: a step towards programs that will be needed. */
void stage_warm(struct stage *stage, bool drawn);
/* A still picture under a finger is not at rest: it may have to answer at any moment. */
void stage_note_input(struct stage *stage);
/* Before a frame that nobody is waiting to see move: every such step that can be taken. */
void stage_warm_at_once(struct stage *stage);
/* A frame that followed straight on another took this long. */
void stage_judge_frame(struct stage *stage, int64_t cost, bool undisturbed);
/* Loads a scene and so many of its zones unseen, turning the loop until they have been checked.
 * The caller destroys it. */
struct scene *stage_rehearse(struct stage *stage, sd_event *loop, const struct show *show,
			     int index, int zone_count, const char *checked);

/* Either may be NULL. */
const struct scene *stage_current(const struct stage *stage);
const struct scene *stage_incoming(const struct stage *stage);
/* No transition is running, and the scene on screen shows all that was asked of it. */
bool stage_is_still(const struct stage *stage);
/* What that overlay's create() returned, or NULL. */
void *stage_overlay(const struct stage *stage, enum role role);
/* The layers to draw. Good until the next call. */
struct stack stage_stack(struct stage *stage);
/* The layers as input meets them; always the same array, kept up to date. */
const GPtrArray *stage_targets(const struct stage *stage);
void stage_describe(const struct stage *stage, json_t *status);
