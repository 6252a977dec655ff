/* Where units fetch shows: a port that gives the cabinet's zips to whoever knows their names, and
 * nothing else. It is apart from the page's, which may be on loopback and must stay free while a
 * thousand units download. It speaks both TLS and, for releases that know no pin, plain HTTP. */
#pragma once

#include "programs/vitrine-fleet/cabinet.h"

struct depot;

struct depot *depot_create(const struct host *host, const struct cabinet *cabinet);
/* Listens, for units that reach this machine at `address` unless fleet-address says otherwise. */
bool depot_open(struct depot *depot, const char *address, struct error *error);
void depot_close(struct depot *depot);
/* "http://ADDRESS:PORT/" while it is open, else NULL. */
const char *depot_url(const struct depot *depot);
/* Of its key, as an order gives it. */
const char *depot_pin(const struct depot *depot);
