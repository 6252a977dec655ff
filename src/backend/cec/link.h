/* The dialogue with one TV, carried on through its adapter from an event loop. */
#pragma once

#include "backend/cec/adapter.h"

struct link;

struct link_listener {
	void (*key)(void *data, const struct device_event *key);
	/* Its power may have changed, or it is lost. It may be destroyed from here. */
	void (*changed)(void *data);
	void *data;
};

/* Takes over an adapter that listens. `name` outlives it. */
struct link *link_create(sd_event *loop, struct adapter adapter, const char *name,
			 struct link_listener listener);
/* Leaves the TV as it is. */
void link_destroy(struct link *link);
/* As dialogue_order() and dialogue_check(). */
void link_order(struct link *link, bool on);
void link_check(struct link *link);

const struct adapter *link_adapter(const struct link *link);
enum tv_power link_power(const struct link *link);
/* The adapter has been unplugged. */
bool link_is_lost(const struct link *link);
