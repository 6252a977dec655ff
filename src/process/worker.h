/* A thread for work that is slow or waits on the disk, so that the frame loop never does. */
#pragma once

#include <systemd/sd-event.h>

struct worker;

/* Each item is given to `work` on the thread, in order, and then to `after` on the loop. */
struct worker *worker_create(sd_event *loop, void (*work)(void *item), void (*after)(void *item));
/* Finishes every item first. */
void worker_destroy(struct worker *worker);
void worker_add(struct worker *worker, void *item);
/* The same with the item's own functions; a worker that has no other use takes NULL for its. */
void worker_run(struct worker *worker, void (*work)(void *item), void (*after)(void *item),
		void *item);
