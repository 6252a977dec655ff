/* A thread with a GL context that shares the caller's programs, for compiling and linking: one
 * link costs a Pi 3 more than a frame. Nothing may be drawn there. */
#pragma once

#include <stdbool.h>
#include <systemd/sd-event.h>

struct linker;

/* Shares with the current context. The thread and its own context are made by the first job. */
struct linker *linker_create(sd_event *loop, void (*wake)(void *data), void *data);
/* Takes NULL. Finishes every job first. */
void linker_destroy(struct linker *linker);
/* `work` gets the item on the thread; then `after` does on the loop, and the player is woken.
 * With a NULL linker both are called at once. Gives the job's number, from 1; or 0. */
unsigned linker_run(struct linker *linker, void (*work)(void *item), void (*after)(void *item),
		    void *item);
unsigned linker_jobs_done(const struct linker *linker);
