/* One command that came by MQTT. */
#pragma once

#include <jansson.h>
#include <stdint.h>

#include "base/error.h"

#define UNDATED INT64_MIN

struct order {
	json_t *message;
	char *id;          /* NULL if it has none fit for use */
	char *retained_at; /* its topic, if it is retained */
	int narrowness;    /* of its topic: the higher, the fewer units */
	/* The number of the connection, for a retained one that came on connecting; else 0. */
	int batch;
};

/* Where answers go, from any thread. The reference to `reply` is taken. */
struct order_listener {
	void (*answer)(void *data, json_t *reply);
	void *data;
};

/* Free with g_free(). */
char *order_id(const json_t *message);
/* Its "issued" in microseconds since 1970, or UNDATED. */
bool order_issued(const json_t *message, int64_t *issued, struct error *error);
/* Adds the message's "id" and "verb" to the reply, and sends that. */
void order_answer(const struct order_listener *listener, const json_t *message, json_t *reply);
