/* The unit's link to a broker. Under the prefix:
 *
 *     unit/NAME/status    retained; the broker sets it to offline when the unit goes
 *     unit/NAME/result    the reply to each command
 *     unit/NAME/command, group/GROUP/command, all/command */
#pragma once

#include "web/host.h"

/* It then runs, in threads of its own, for as long as the process lives. */
void mqtt_start(const struct host *host);
