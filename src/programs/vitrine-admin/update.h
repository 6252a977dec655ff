/* The newest install order. It is pending, across restarts, until it succeeds, its show is
 * refused, or something later takes its place. */
#pragma once

#include "programs/vitrine-admin/history.h"
#include "programs/vitrine-admin/order.h"
#include "web/host.h"

/* It then runs, in a thread of its own, for as long as the process lives. */
struct update *update_start(const struct host *host, struct history *history,
			    struct order_listener listener);
/* Gives a ticket if the order is now the pending one, else 0. `rollbacks` came before it and are
 * still to be run, so they must not be taken for later ones. */
int update_offer(struct update *update, const struct order *order, int rollbacks);
/* The order's turn has come: it is tried at once, if it is still the pending one. */
void update_release(struct update *update, int ticket);
/* Ends the pending order if it has this id; one in the player's hands, only if that try fails. */
void update_withdraw(struct update *update, const char *id);
/* To be called now and then, since the clock may be set at any time. */
void update_review_dates(struct update *update);
/* Returns once that try is over or has stalled, so that the next command meets the new show. */
void update_await(struct update *update);
