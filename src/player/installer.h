/* Runs vitrine-install, one run at a time: all work on the store is that program's. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <systemd/sd-event.h>

#include "base/geometry.h"

struct installer;

struct installer_listener {
	/* From the event loop. The reply (control/verbs.h) has "stopped" if it gave none itself. */
	void (*done)(void *data, json_t *reply);
	void (*progress)(void *data, int percent); /* optional */
	void *data;
};

/* `screen` is the view that shows are checked for, read at each run; it is empty while unknown. */
struct installer *installer_create(sd_event *loop, const struct rect *screen);
void installer_destroy(struct installer *installer);
/* Kills any earlier run, which then tells nothing. Up to five `words`, and NULL. `input` may be -1.
 */
void installer_run(struct installer *installer, const char *const *words, int input,
		   struct installer_listener listener);
void installer_stop(struct installer *installer);
bool installer_is_running(const struct installer *installer);
