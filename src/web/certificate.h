/* The admin page's TLS identity: the one that unit.ini names, else one made at the first start. */
#pragma once

#include "web/host.h"

/* Gives both as PEM text, to be freed with g_free(), and logs the fingerprint. */
bool certificate_load(const struct host *host, const char *address, char **certificate, char **key,
		      struct error *error);
