/* The TV, over HDMI-CEC. Even a file that does not block waits for its driver's locks, so all the
 * talking is done on a thread, and no call here waits but the last. Each takes NULL. */
#pragma once

#include <glib.h>

#include "backend/backend.h"

struct television;

/* The remote's keys go to the listener. It says nothing until it is first switched. */
struct television *television_create(sd_event *loop, const struct backend_config *config,
				     const struct backend_listener *listener);
/* The connector that has the show, or last had. */
void television_light(struct television *television, struct connector_id lit);
/* Wakes the TV and takes its input, or sends it to standby. After that a person has their way. */
void television_switch(struct television *television, bool on);
/* Gives what was last heard, and asks again if that is old: nothing else polls. */
void television_describe(struct television *television, json_t *status, GPtrArray *problems);
/* Leaves the TV as it is. */
void television_destroy(struct television *television);
