/* Changes that lay something over the show that plays. */
#pragma once

#include "player/saved.h"
#include "show/unit.h"
#include "stage/changes.h"

struct unit_listener {
	void (*changed)(void *data);
	void *data;
};

/* "NAME.KEY=VALUE", which may turn out to be for the unit. */
void override_key(struct changes *changes, const char *assignment, struct unit *unit,
		  struct unit_listener listener, struct completion shown);
/* What has just been saved. */
void override_saved(struct changes *changes, const struct saved *saved);
