/* A page's server: listening, the guards that every request passes, and logging in and out. */
#pragma once

#include "web/exchange.h"
#include "web/host.h"

struct site {
	const char *title; /* for the log: "admin page" */
	const char *page;  /* the file of assets/admin that is served at "/" */
	/* These need the password. They end with one that has no routes, and must last. */
	const struct wing *wings;
	void (*admitted)(void); /* optional: a request has shown the password */
};

/* It then serves, in threads of its own, for as long as the process lives. One to a process. */
bool http_start(const struct host *host, struct site site, struct error *error);
