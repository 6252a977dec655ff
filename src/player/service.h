/* What the service menu asks of the player. */
#pragma once

#include "player/saved.h"
#include "player/visitors.h"
#include "stage/changes.h"

/* It, and all that it points to, outlives the stage's layers. */
struct service {
	const struct unit *unit;
	struct saved *saved;
	struct stage *stage;
	struct visitors *visitors;
	struct changes *changes;
	json_t *(*status)(void *data);
	void *data;
	sd_event *loop;

	struct child *doctor; /* its own */
};

/* Once the stage is open. Also puts the stored calibration in force. */
void service_attach(struct service *service);
