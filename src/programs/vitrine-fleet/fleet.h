/* The wiring: the link to the broker, and the parts that its messages go to. */
#pragma once

#include "programs/vitrine-fleet/dispatch.h"
#include "programs/vitrine-fleet/inquiries.h"
#include "programs/vitrine-fleet/pictures.h"

struct fleet {
	const struct host *host;
	struct broker *broker;
	GMutex mutex; /* for all that follows, but for the cabinet's paths */

	struct cabinet *cabinet;
	struct roster *roster;
	struct ledger *ledger;
	struct dispatch *dispatch;
	struct pictures *pictures;
	struct inquiries *inquiries;

	char *session;
	bool linked;
	struct error link_trouble; /* empty until an attempt has failed */
	struct error passed_over;  /* why the last message that was not taken in was not */
	int64_t passed_over_at;
	bool unsaved;
};

#define WITH_FLEET(fleet) \
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&(fleet)->mutex)

/* Reads what is stored. It lasts as long as the process. */
bool fleet_open(struct fleet *fleet, const struct host *host, struct error *error);
/* It then runs in threads of its own. */
void fleet_start(struct fleet *fleet);
/* Stores everything, and keeps the mutex so that nothing changes after. */
void fleet_stop(struct fleet *fleet);

/* For whoever holds the mutex. */
/* Takes a unit that is not heard from off the list, here and at the broker. */
bool fleet_forget(struct fleet *fleet, const char *name, struct error *error);
/* Adds the link, and the fleet's own problems. */
void fleet_describe(const struct fleet *fleet, json_t *page);
