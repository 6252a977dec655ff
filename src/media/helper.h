/* A sibling program on the other end of a socket, so that its crash or hang is not the player's.
 * For one file in and one result out, use media/job.h, which adds a queue, a cache and a retry. */
#pragma once

#include <systemd/sd-event.h>

#include "wire/wire.h"

struct helper;

/* Both calls come from the event loop, and may destroy the helper. */
struct helper_spec {
	const char *program; /* "vitrine-video"; its main() starts with serve_begin() */
	bool background;     /* ends by itself, and runs at a lower priority than the player */
	/* The message's descriptors are closed afterwards; see wire_message_finish(). */
	void (*message)(void *data, struct wire_message *message);
	/* Once, after its last message: "the decoder crashed (Segmentation fault)". */
	void (*ended)(void *data, const char *cause);
	void *data;
};

struct helper *helper_start(sd_event *loop, const struct helper_spec *spec, struct error *error);
/* Kills and reaps it without blocking. No call follows. Takes NULL. */
void helper_destroy(struct helper *helper);
/* Never blocks. False if the helper has gone or has stopped reading; ended() will follow. */
bool helper_send(struct helper *helper, uint32_t type, const void *bytes, size_t size,
		 const int *fds, int fd_count);
/* Unless this is called again within that time, the helper is ended as hung; sooner, if it
 * does no work at all for some seconds. NEVER disarms. */
void helper_set_deadline(struct helper *helper, int64_t from_now);
/* What it has used so far, or -1. */
int64_t helper_cpu_time(const struct helper *helper);

/* Opens content to hand to a helper, or gives -1: only a regular file that is not empty, or an
 * excerpt of one. */
int helper_open(const char *path, struct error *error);
