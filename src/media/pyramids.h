/* Finds pictures' pyramids, or has them made, one at a time. One that has been begun is finished
 * even if its scene leaves, since a playlist might never stay for long enough. */
#pragma once

#include <stdbool.h>

#include <systemd/sd-event.h>

struct pyramids;
struct order;

struct pyramids *pyramids_create(sd_event *loop);
/* After every order has ended. Takes NULL. */
void pyramids_destroy(struct pyramids *pyramids);

enum order_kind {
	ORDER_PYRAMID,
	ORDER_AFRESH, /* the one that is stored is damaged */
	ORDER_ITSELF, /* the picture's own file */
};

/* Both calls come from the event loop. */
struct order_listener {
	void (*progressed)(void *data);
	/* Ends the order. `file` is closed afterwards; if it is -1, `problem` gives the cause. */
	void (*delivered)(void *data, int file, const char *problem);
	void *data;
};

/* Never blocks and never fails. */
struct order *order_place(struct pyramids *pyramids, const char *path, enum order_kind kind,
			  struct order_listener listener);
/* Takes NULL. */
void order_cancel(struct order *order);
/* From 0 to 1 while the pyramid is being made; else -1. */
float order_progress(const struct order *order);
