/* Which of a show's scenes and zones can play at present: by their schedules, and by what has gone
 * wrong. */
#pragma once

#include "show/show.h"
#include "stage/crash-guard.h"
#include "stage/hours.h"

struct lineup;

struct lineup *lineup_create(const struct show *show, const struct timebase *time,
			     struct hours *hours);
/* Takes NULL. */
void lineup_destroy(struct lineup *lineup);
/* Takes over what another, of the same edition, knows of every section but this one. What
 * the change may have mended can be tried again at once, and if it `edits_all`, warnings are left
 * to be found again. */
void lineup_inherit(struct lineup *lineup, struct lineup *from, int edited, bool edits_all);
/* Sets aside the scenes that keep taking the player down. */
void lineup_suspect(struct lineup *lineup, const struct crash_guard *guard);

/* It is tried again later, and later still after each failure in a row. */
void lineup_fail(struct lineup *lineup, int scene, const char *problem);
/* The scene has come to the screen after all. */
void lineup_recover(struct lineup *lineup, int scene);
/* Of what does not stop the scene. */
void lineup_warn(struct lineup *lineup, int scene, const GPtrArray *warnings);

bool lineup_allows(const struct lineup *lineup, int index);
/* Why it failed, until it recovers; or NULL. */
const char *lineup_problem(const struct lineup *lineup, int index);
/* The first scene that can play, from `index` on in this direction and round again; or -1. */
int lineup_seek(const struct lineup *lineup, int index, int direction);
/* When something that cannot play now might, or the reverse. */
int64_t lineup_next_change(const struct lineup *lineup);
/* The first thing that is wrong with the show or with one of its scenes, or NULL. */
const char *lineup_fault(const struct lineup *lineup);
void lineup_list_findings(const struct lineup *lineup, GPtrArray *failures, GPtrArray *warnings);
void lineup_list_problems(const struct lineup *lineup, GPtrArray *problems);
