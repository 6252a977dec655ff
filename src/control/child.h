/* One of Vitrine's own programs, run in the background, that reports in lines of JSON. */
#pragma once

#include <jansson.h>
#include <systemd/sd-event.h>

#include "base/error.h"

struct child;

struct child_listener {
	void (*message)(void *data, json_t *message);
	void (*ended)(void *data); /* the child is already destroyed */
	void *data;
};

/* `arguments` starts with the program's name and ends with NULL. `input` may be -1. */
struct child *child_start(sd_event *loop, const char *const *arguments, int input,
			  struct child_listener listener, struct error *error);
/* To the socket that is its standard output. Never waits; false if the line did not fit. */
bool child_tell(struct child *child, const json_t *message);
/* Kills it without waiting, and calls nothing. Safe on NULL. */
void child_destroy(struct child *child);

/* For the child's main(): it must not outlive whoever started it. */
void child_follow_parent(void);
