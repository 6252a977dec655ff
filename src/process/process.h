/* One of Vitrine's own programs, on the other end of a socket, watched from the event loop. */
#pragma once

#include <systemd/sd-event.h>

#include "base/error.h"

struct process;

/* Both calls may destroy the process. */
struct process_spec {
	const char *const *arguments; /* the program's name first, and NULL last */
	int input;                    /* its standard input, or -1 */
	bool packets; /* whole packets on its descriptor 3; otherwise a stream from its output */
	void (*readable)(void *data, int socket);
	/* Once it has exited and all that it sent has been read. `status` is waitpid()'s. */
	void (*ended)(void *data, int status);
	void *data;
};

struct process *process_start(sd_event *loop, const struct process_spec *spec, struct error *error);
/* Kills it, and leaves the loop to reap it: one that is stuck in a driver may take any time to die.
 * No call follows. Takes NULL. */
void process_destroy(struct process *process);

/* Ours, which never blocks. */
int process_socket(const struct process *process);
/* ended() will follow. */
void process_kill(struct process *process);
/* What it has used so far, or -1. */
int64_t process_cpu_time(const struct process *process);
