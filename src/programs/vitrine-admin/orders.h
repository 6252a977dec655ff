/* Commands that came by MQTT: each is run once, however often it arrives, and in turn. */
#pragma once

#include "programs/vitrine-admin/order.h"
#include "web/host.h"

/* It then runs, in threads of its own, for as long as the process lives. */
struct orders *orders_start(const struct host *host, struct order_listener listener);

/* These two are for one thread. An install is on the disk by the time that this returns. */
void orders_take(struct orders *orders, const void *payload, size_t size, const char *retained_at,
		 int narrowness);
/* While a new connection brings the retained commands, they count as seen together, and wait. */
void orders_gather(struct orders *orders, bool gathering);
bool orders_are_answered(const struct orders *orders);
/* The answer to the last install that ended, in brief and also after a restart; or NULL. */
json_t *orders_last_install(const struct orders *orders);
