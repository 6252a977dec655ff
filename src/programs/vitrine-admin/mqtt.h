/* The unit's side of MQTT; web/broker.h lists the topics. */
#pragma once

#include "web/host.h"

/* It then runs, in threads of its own, for as long as the process lives. */
struct mqtt *mqtt_start(const struct host *host);
/* The host's name or groups may have changed. Takes NULL. */
void mqtt_follow_host(struct mqtt *mqtt);
