/* A thread for work that is slow or waits on the disk, so that the frame loop never does. */
#pragma once

#include <systemd/sd-event.h>

struct worker;

struct worker *worker_create(sd_event *loop);
/* Finishes every item first. */
void worker_destroy(struct worker *worker);
/* The item is given to `work` on the thread, in its turn, and then to `after` on the loop. */
void worker_run(struct worker *worker, void (*work)(void *item), void (*after)(void *item),
		void *item);
