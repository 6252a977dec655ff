/* What we say to one TV, and when. It has no file and no clock.
 *
 * An order is a few rounds of: ask for the power, command it if it differs, pause. It ends when the
 * TV agrees, when a person does something else, or when the rounds run out. Between orders we only
 * answer. */
#pragma once

#include "backend/cec/bus.h"

/* Start it with dialogue_init(). Others read `power` and `wake_at`. */
struct dialogue {
	enum tv_power power;
	int64_t wake_at; /* for dialogue_ring() */

	/* Gives the message's sequence number, or 0 if it was refused. */
	uint32_t (*send)(void *data, struct cec_msg *message);
	void *data;
	struct cec_place place;
	uint32_t question; /* the one that is awaited, or 0 */
	bool on;           /* as the player's screen is */
	bool chosen;       /* the TV's input is ours */
	enum { ORDER_NONE, ORDER_RUNNING, ORDER_OWED } order;
	int round;
	bool waking; /* it was asleep during this order */
	int64_t commanded_at, doubt_until;
};

void dialogue_init(struct dialogue *dialogue, uint32_t (*send)(void *, struct cec_msg *),
		   void *data);
/* Wakes the TV and takes its input, or sends it to standby. */
void dialogue_order(struct dialogue *dialogue, bool on, int64_t now);
/* Brings `power` up to date. */
void dialogue_check(struct dialogue *dialogue, int64_t now);
void dialogue_move(struct dialogue *dialogue, struct cec_place place, int64_t now);
/* Whatever CEC_RECEIVE gives, the results of our own messages too. */
void dialogue_hear(struct dialogue *dialogue, const struct cec_msg *message, int64_t now);
void dialogue_ring(struct dialogue *dialogue, int64_t now);
