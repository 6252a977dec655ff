/* Keeps the last good copy of the SHOW that the command line names, in the background. */
#pragma once

#include <glib.h>

#include "base/clock.h"
#include "base/error.h"
#include "player/installer.h"

/* How long a show that has lost files must stay as it is, to count as whole. */
#define SETTLING (60 * SECOND)

struct keeper;

struct keeper_listener {
	void (*copied)(void *data); /* the copy has caught up */
	/* The escaped paths that a SHOW of one file used or missed, some wall time after `since`.
	 */
	void (*parts_found)(void *data, json_t *parts, int64_t since);
	void *data;
};

/* `screen` is as for installer_create(). */
struct keeper *keeper_create(sd_event *loop, const char *named, const struct rect *screen,
			     struct keeper_listener listener);
/* Takes NULL. */
void keeper_destroy(struct keeper *keeper);

/* What plays is no longer what was copied. */
void keeper_outdate(struct keeper *keeper);
/* The show has loaded well. Unless it is `settled`, the loss of files waits until it is. */
void keeper_keep(struct keeper *keeper, bool settled, bool with_ini);
/* The show's files cannot be played as they are, and so are not settling. */
void keeper_hold(struct keeper *keeper);

/* What to load in the SHOW's place, to be freed with g_free(); or NULL, with `damage` empty if
 * there is no copy at all. */
char *keeper_copy(const struct keeper *keeper, struct error *damage);
bool keeper_is_current(const struct keeper *keeper);
/* "current", "copying" or "behind" */
const char *keeper_state(const struct keeper *keeper);
void keeper_list_problems(const struct keeper *keeper, GPtrArray *problems);
