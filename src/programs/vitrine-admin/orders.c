#include "programs/vitrine-admin/orders.h"

#include <stdatomic.h>

#include "base/log.h"
#include "base/member.h"
#include "control/verbs.h"
#include "programs/vitrine-admin/update.h"
#include "web/broker.h"

enum { MOST_WAITING = 1000, SAVE_AGAIN_AFTER = 5 * G_USEC_PER_SEC };

struct turn {
	struct order order;
	int ticket; /* of an install; else 0 */
};

struct orders {
	const struct host *host;
	struct order_listener listener;
	struct history *history;
	struct update *update;
	GAsyncQueue *turns;
	atomic_int unanswered;
	atomic_int rollbacks; /* among them */
	GQueue gathered;
	int batch, batches;
};

static bool has_verb(const struct order *order, enum verb verb)
{
	return !g_strcmp0(member_text_or_null(order->message, "verb"), verbs[verb].name);
}

static bool is_withdrawal(const struct order *order)
{
	return g_str_equal(member_text(order->message, "verb"), BROKER_WITHDRAW);
}

static json_t *carry_out(const struct orders *orders, const struct order *order)
{
	if (!is_withdrawal(order))
		return host_command(orders->host, order->message);
	return member_text_or_null(order->message, "argument")
		       ? reply_success(NULL)
		       : reply_failure(
				 "withdraw needs an install's id, as text, for its \"argument\"");
}

static void turn_destroy(struct turn *turn)
{
	json_decref(turn->order.message);
	g_free(turn->order.id);
	g_free(turn->order.retained_at);
	g_free(turn);
}

static void run_command(struct orders *orders, const struct order *order)
{
	json_object_set_new(order->message, "shared", json_boolean(order->narrowness < 2));
	bool is_new = !history_has(orders->history, order->id);
	if (is_new)
		update_await(orders->update);
	history_note(orders->history, order->id, order->retained_at, NULL);
	if (is_new)
		order_answer(&orders->listener, order->message, carry_out(orders, order));
}

static void *run_turns(void *data)
{
	struct orders *orders = data;
	for (;;) {
		struct turn *turn = g_async_queue_timeout_pop(orders->turns, SAVE_AGAIN_AFTER);
		if (!turn) {
			update_review_dates(orders->update);
			history_catch_up(orders->history);
			continue;
		}
		if (turn->ticket)
			update_release(orders->update, turn->ticket);
		else if (turn->order.id)
			run_command(orders, &turn->order);
		else
			order_answer(
				&orders->listener, NULL,
				reply_failure(
					"a command is a JSON object with a \"verb\" and an \"id\" of up to 100 bytes"));
		orders->rollbacks -= has_verb(&turn->order, VERB_ROLLBACK);
		turn_destroy(turn);
		orders->unanswered--;
	}
	return NULL;
}

void orders_take(struct orders *orders, const void *payload, size_t size, const char *retained_at,
		 int narrowness)
{
	json_t *message = json_loadb(payload, size, 0, NULL);
	struct turn *turn = g_new0(struct turn, 1);
	turn->order = (struct order){message, order_id(message), g_strdup(retained_at), narrowness,
				     retained_at ? orders->batch : 0};
	/* It cannot wait for its turn, which comes after the install's first try. */
	if (turn->order.id && is_withdrawal(&turn->order))
		update_withdraw(orders->update, member_text(message, "argument"));
	int waiting = g_async_queue_length(orders->turns) + (int)orders->gathered.length;
	bool wanted = waiting < MOST_WAITING;
	if (turn->order.id && has_verb(&turn->order, VERB_INSTALL))
		wanted = (turn->ticket =
				  update_offer(orders->update, &turn->order, orders->rollbacks));
	else if (!wanted)
		log_problem("MQTT: a command was dropped, as %d are waiting", MOST_WAITING);
	if (!wanted) {
		turn_destroy(turn);
		return;
	}
	orders->unanswered++;
	orders->rollbacks += has_verb(&turn->order, VERB_ROLLBACK);
	if (orders->batch)
		g_queue_push_tail(&orders->gathered, turn);
	else
		g_async_queue_push(orders->turns, turn);
}

bool orders_are_answered(const struct orders *orders)
{
	return orders->unanswered == 0;
}

json_t *orders_last_install(const struct orders *orders)
{
	json_auto_t *saved = history_install(orders->history);
	return json_incref(json_object_get(saved, "outcome"));
}

void orders_gather(struct orders *orders, bool gathering)
{
	orders->batch = gathering ? ++orders->batches : 0;
	while (orders->gathered.length)
		g_async_queue_push(orders->turns, g_queue_pop_head(&orders->gathered));
}

struct orders *orders_start(const struct host *host, struct order_listener listener)
{
	struct orders *orders = g_new(struct orders, 1);
	struct history *history = history_open();
	*orders = (struct orders){host, listener, history, update_start(host, history, listener),
				  g_async_queue_new()};
	g_thread_unref(g_thread_new("mqtt-orders", run_turns, orders));
	return orders;
}
