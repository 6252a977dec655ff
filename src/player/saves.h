/* `ctl save`: an assignment that is written to show.ini. They take their turns. */
#pragma once

#include "player/installs.h"
#include "show/unit.h"

struct saves;

struct saves *saves_create(struct installs *installs, const struct playlist *playlist,
			   struct unit *unit);
/* Takes NULL. Nobody is answered. */
void saves_destroy(struct saves *saves);
/* The listener is told once the saved show is on the screen, or why nothing was written. */
void saves_add(struct saves *saves, const char *assignment, struct installer_listener listener);
