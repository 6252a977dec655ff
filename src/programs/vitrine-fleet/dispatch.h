/* Sending orders. An install is retained, for units that are off or added later, and stands until
 * something takes its place; its message is kept right for as long. */
#pragma once

#include "programs/vitrine-fleet/ledger.h"
#include "web/broker.h"

struct dispatch;

struct dispatch_parts {
	const struct host *host;
	struct broker *broker;
	struct cabinet *cabinet;
	const struct roster *roster;
	struct ledger *ledger;
};

struct dispatch *dispatch_create(struct dispatch_parts parts);
/* {id, to, verb, argument}, where an install has `show`, from parcel_make(), in place of an
 * argument. The id must be new. */
bool dispatch_send(struct dispatch *dispatch, const json_t *request, struct error *error);
/* Ends the standing install, if any, that is addressed to just this audience. */
void dispatch_withdraw(struct dispatch *dispatch, const char *audience);
/* Ends a standing install, also on the units that are trying it. */
void dispatch_recall(struct dispatch *dispatch, json_t *order);
/* A unit that was away for long has missed a recall, and is told again. */
void dispatch_hear_status(struct dispatch *dispatch, const char *name, const json_t *status);

/* News from the broker. `message` is NULL for a retained command that was cleared. */
void dispatch_connected(struct dispatch *dispatch);
void dispatch_hear_retained(struct dispatch *dispatch, const char *topic, const json_t *message);
void dispatch_delivered(struct dispatch *dispatch, int sent, const char *refusal);

/* Now and then, once caught up: follows this machine's address, and prunes the zips. */
void dispatch_tend(struct dispatch *dispatch);
/* Adds "depot", where units fetch shows, or appends to "problems" why they cannot. */
void dispatch_describe(const struct dispatch *dispatch, json_t *page);
