/* A page that a command serves to whoever typed it. */
#pragma once

#include "web/http.h"

/* Reads the host as host_read() does. With no `listen` it takes a free port on loopback, and with
 * no password it makes one for this run. Call it before any thread is started. */
struct host desk_read(int argc, char **argv, const char *about);
/* Serves the site, prints its link, opens that in a desktop's browser, and waits for Ctrl+C. Gives
 * the exit status; the server's threads are still running then. */
int desk_main(const struct host *host, struct site site);
