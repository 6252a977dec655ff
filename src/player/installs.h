/* Installing and rolling back: the store is switched, then the screen, and the store is put back if
 * the screen will not follow. */
#pragma once

#include "player/supply.h"
#include "stage/hours.h"

struct installs;

/* `screen` is as for installer_create(). */
struct installs *installs_create(sd_event *loop, const struct rect *screen, struct supply *supply,
				 const struct playlist *playlist, const struct hours *hours);
/* Takes NULL. */
void installs_destroy(struct installs *installs);
/* Installs the zip, folder or packed folder that `file` is, or with -1 rolls back. The listener is
 * told once the show is on the screen, or is not going to be; but nothing, if this returns false.
 */
bool installs_begin(struct installs *installs, int file, struct installer_listener listener,
		    struct error *error);
/* The same for one edit (show/ini-edit.h) of the show that plays. The named SHOW is changed where
 * it lies; any other becomes a new generation. */
bool installs_amend(struct installs *installs, const json_t *edit, struct retouch retouch,
		    struct installer_listener listener, struct error *error);
void installs_describe(const struct installs *installs, json_t *status);
