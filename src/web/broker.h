/* A link to the broker that [remote] names, which mends itself. Under the prefix:
 *
 *     unit/NAME/status    retained; the broker sets it to offline when the unit goes
 *     unit/NAME/command, group/GROUP/command, all/command
 *     unit/NAME/result    the reply to each command
 *     unit/NAME/renamed   the name that it has from now on
 *     unit/NAME/look      asks for thumbnails, for a while
 *     unit/NAME/picture   a thumbnail
 *     all/roll-call       asks for every status at once */
#pragma once

#include <mosquitto.h>
#include <mqtt_protocol.h>

#include "web/host.h"

enum { BROKER_LOOK_SECONDS = 30 }; /* how long one look lasts */
#define BROKER_WITHDRAW "withdraw" /* a verb that ends a pending install, and no player knows */

struct broker;

struct broker_spec {
	const char *id;      /* of the session */
	int session_seconds; /* how long the broker holds messages while this client is away */
	int keepalive_seconds, most_packet_bytes;

	/* These are called in the link's own thread. */
	void (*subscribe)(void *data); /* at each connection */
	void (*caught_up)(void *data); /* once the retained messages have come */
	void (*message)(void *data, const struct mosquitto_message *message);
	void (*lost)(void *data, const char *cause); /* or never made */
	void (*answered)(void *data);                /* optional: to broker_ping() */
	/* Optional: the broker has taken an assured message, or has not. */
	void (*delivered)(void *data, int sent, const char *refusal);
	void *data;
};

/* How a message travels. Zeros: to whoever is connected, and the broker keeps nothing. */
struct delivery {
	bool assured, retained;
	int expiry_seconds; /* 0 for never */
};

/* NULL if the id cannot be used. */
struct broker *broker_create(const struct host *host, struct broker_spec spec);
/* Before the start: what the broker is to retain at `topic` once this client has gone. */
void broker_set_will(struct broker *broker, const char *topic, const json_t *message);
void broker_start(struct broker *broker);
/* Ends the session, with no will, once all that was sent has arrived. Waits for the link's thread;
 * false if the connection failed first. */
bool broker_leave(struct broker *broker);
/* In place of a start: subscribes and goes, so that the broker holds what comes from then on for
 * the next link with this id. Waits for that. Of the callbacks, only subscribe() is needed. */
void broker_reserve(struct broker *broker);
/* Only after one of those two. Takes NULL. */
void broker_destroy(struct broker *broker);

/* `kind` is "unit/", "group/" or, with the name "all", empty. Free with g_free(). */
char *broker_topic(const struct host *host, const char *kind, const char *name, const char *leaf);
/* The name for which broker_topic() gives `topic`, or NULL. Free with g_free(). */
char *broker_name_in(const struct host *host, const char *topic, const char *kind,
		     const char *leaf);

/* Messages keep the flag `retain` as they were published with it. */
void broker_subscribe(struct broker *broker, const char *topic, bool assured);
/* From any thread. They give a number that delivered() may name, or 0 if nothing was sent. */
int broker_send(struct broker *broker, const char *topic, const void *bytes, size_t size,
		struct delivery delivery);
int broker_send_json(struct broker *broker, const char *topic, const json_t *message,
		     struct delivery delivery);
void broker_ping(struct broker *broker);
/* The connection's descriptor, for the callbacks to look at. */
int broker_socket(struct broker *broker);
