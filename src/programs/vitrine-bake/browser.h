/* chromium-headless-shell, on the other end of two pipes of JSON. */
#pragma once

#include <jansson.h>

#include "base/error.h"

#define BROWSER_PROGRAM "chromium-headless-shell"

struct browser;

struct browser *browser_start(struct error *error);
/* Returns when it has gone. Takes NULL. */
void browser_end(struct browser *browser);
bool browser_is_alive(const struct browser *browser);

/* `session` is NULL for the browser's own. */
typedef void browser_listener(void *data, const char *session, const char *method,
			      const json_t *params);
void browser_listen(struct browser *browser, browser_listener *listener, void *data);

/* Both take over `params`, which may be NULL. A call passes on events until it has its result. */
void browser_tell(struct browser *browser, const char *session, const char *method, json_t *params);
json_t *browser_call(struct browser *browser, const char *session, const char *method,
		     json_t *params, struct error *error);
/* Passes on one event. False if none comes before the deadline. */
bool browser_wait(struct browser *browser, int64_t deadline, struct error *error);
/* When to give up what begins now. */
int64_t browser_deadline(void);
