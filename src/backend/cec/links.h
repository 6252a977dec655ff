/* Which adapters lead to our TV, as they and the screens come and go. */
#pragma once

#include "backend/backend.h"
#include "backend/cec/report.h"

struct links;

/* The texts outlive it. */
struct links_setup {
	const char *device, *output, *name; /* as in struct backend_config */
	void (*key)(void *data, const struct device_event *key);
	void (*report)(void *data, const struct tv_report *report); /* perhaps the same again */
	void *data;
};

/* It opens nothing before the first order. */
struct links *links_create(sd_event *loop, struct links_setup setup);
void links_destroy(struct links *links);
void links_light(struct links *links, struct connector_id connector);
/* As dialogue_order() and dialogue_check(). */
void links_order(struct links *links, bool on);
void links_check(struct links *links);
