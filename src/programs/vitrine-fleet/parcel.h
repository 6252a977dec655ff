/* A show that has been checked, and zipped for the units. */
#pragma once

#include "programs/vitrine-fleet/cabinet.h"
#include "web/spool.h"

/* Checks an upload just as a unit with a screen of that `size`, "WxH", would, and waits for that.
 * Gives a reply (control/verbs.h) whose result is {zip, sha256, name}. One at a time, in any
 * thread. */
json_t *parcel_make(const struct cabinet *cabinet, struct spool *upload, const char *name,
		    const char *size);
/* To read; -1 if there is no such zip. `zip` may be any bytes. */
int parcel_open(const struct cabinet *cabinet, const char *zip);
/* Removes what a check that was cut short has left. */
void parcel_tidy(const struct cabinet *cabinet);
