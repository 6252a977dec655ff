#include "programs/vitrine-admin/update.h"

#include "base/backoff.h"
#include "base/clock.h"
#include "base/member.h"
#include "control/verbs.h"
#include "programs/vitrine-admin/dates.h"
#include "programs/vitrine-admin/download.h"

#define FIRST_PAUSE SECOND
#define LONGEST_PAUSE (300 * SECOND)
/* A big zip that keeps failing must not wear the card out. */
#define LONGER_FOR_EACH_MEGABYTE (10 * SECOND)
#define STALL (2 * SECOND)
#define LOOK SECOND
#define CLOSE_LOOK (SECOND / 10)
#define UNKNOWN_CHANGES INT32_MAX

struct update {
	const struct host *host;
	struct history *history;
	struct order_listener listener;
	GMutex mutex;
	GCond changed;

	/* What is saved */
	json_t *pending; /* the order's message, or NULL */
	struct dates dates;
	json_int_t most_changes; /* the store's count; beyond it, someone has acted since */
	int handed;              /* the player was given the zip, and has not answered */
	struct identity zip;     /* that was handed last */
	json_t *outcome;         /* of the last order that ended, or NULL */

	struct rank {
		int batch;
		int64_t issued;
		int narrowness;
	} newest;
	int ticket;
	int64_t due; /* NEVER until its turn */
	struct backoff backoff;
	bool withdrawn;
	bool asked; /* by a message, which is answered whatever comes of the try */

	/* The try under way */
	json_t *trying;
	bool answering, installing;
	int64_t bytes, last_bytes_at;
};

static json_t *to_save(const struct update *update)
{
	return json_pack("{so* sI sI sb sI sb ss so*}", "pending", json_deep_copy(update->pending),
			 "latest", update->dates.latest, "earlier", update->dates.earlier,
			 "doubted", update->dates.doubted, "most_changes", update->most_changes,
			 "handed", update->handed, "zip", update->zip.text, "outcome",
			 json_deep_copy(update->outcome));
}

static void save(struct update *update)
{
	history_note(update->history, NULL, NULL, to_save(update));
}

static json_t *superseded(const char *cause)
{
	return reply_flag(reply_failure(cause ? cause : "superseded by a newer install order"),
			  "superseded");
}

/* It goes out with every status, so of each list only the first is kept. */
static json_t *abridge(const json_t *order, const json_t *reply)
{
	json_t *brief = json_deep_copy(reply), *value;
	const char *key;
	json_object_del(brief, "result");
	json_object_foreach (brief, key, value)
		while (json_array_size(value) > 1)
			json_array_remove(value, json_array_size(value) - 1);
	json_object_set_new(brief, "id", json_deep_copy(json_object_get(order, "id")));
	return brief;
}

static void finish(struct update *update, json_t *reply)
{
	json_auto_t *order = g_steal_pointer(&update->pending);
	json_decref(update->outcome);
	update->outcome = abridge(order, reply);
	update->asked = false;
	update->handed = false;
	save(update);
	host_report("MQTT install", NULL);
	order_answer(&update->listener, order, reply);
}

static void finish_if_withdrawn(struct update *update)
{
	if (update->pending && update->withdrawn && !update->handed)
		finish(update, superseded("it was withdrawn"));
}

static bool same(const json_t *a, const json_t *b, const char *key)
{
	return json_equal(json_object_get(a, key), json_object_get(b, key));
}

static bool ask_store(const struct update *update, json_int_t *changes, bool *busy,
		      struct error *error)
{
	json_auto_t *reply = host_ask(update->host, "status");
	const json_t *status = json_object_get(reply, "result");
	*changes = member_whole(status, "store_changes");
	*busy = member_is_true(status, "installing");
	return status || error_set(error, "the player does not answer");
}

/* Whether the player could take the pending order now. That ends here if it was overtaken, or was
 * done just before a restart. */
static bool look(struct update *update, struct error *error)
{
	json_int_t changes;
	bool busy;
	if (!ask_store(update, &changes, &busy, error))
		return false;
	bool switched = changes > update->most_changes;
	/* A show that is still on trial may yet be taken back. */
	if (busy && (!switched || update->handed))
		return error_set(error, "another install or rollback is under way");
	if (switched) {
		error_set(error, "superseded by a later install or rollback");
		finish(update, update->handed && spool_is_installed(update->zip.text)
				       ? reply_success(NULL)
				       : superseded(error->text));
		return false;
	}
	if (update->most_changes != changes || update->handed) {
		update->most_changes = changes;
		update->handed = false;
		save(update);
	}
	return true;
}

static bool has_stalled(const struct update *update)
{
	return update->trying && !update->installing && clock_now() - update->last_bytes_at > STALL;
}

static bool is_current(const struct update *update)
{
	return same(update->trying, update->pending, "id") &&
	       same(update->trying, update->pending, "url") &&
	       same(update->trying, update->pending, "sha256");
}

static bool on_progress(void *data, int64_t bytes)
{
	struct update *update = data;
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&update->mutex);
	if (bytes != update->bytes)
		update->last_bytes_at = clock_now();
	update->bytes = bytes;
	return is_current(update) && !(update->asked && has_stalled(update));
}

static json_t *hand_over(struct update *update, struct spool *zip)
{
	update->handed = update->installing = true;
	update->zip = spool_identity(zip);
	save(update);
	g_mutex_unlock(&update->mutex);
	json_t *reply = spool_install(zip, update->host, NULL);
	g_mutex_lock(&update->mutex);
	update->installing = false;

	/* A try that fails may still have switched the store, which was nobody else's doing. */
	json_int_t changes;
	if (update->handed && !reply_is_ok(reply) && !json_object_get(reply, "unreachable") &&
	    ask_store(update, &changes, &(bool){0}, &(struct error){0})) {
		update->most_changes = changes;
		update->handed = false;
		save(update);
	}
	return reply;
}

static void postpone(struct update *update, json_t *reply)
{
	update->backoff.longest = LONGEST_PAUSE + (update->bytes >> 20) * LONGER_FOR_EACH_MEGABYTE;
	int64_t now = clock_now(), pause = backoff_fail(&update->backoff, now);
	/* Spread out, so that a fleet does not knock all at once. */
	update->due = now + (int64_t)(g_random_double_range(0.5, 1) * (double)pause);
	g_autofree char *id = order_id(update->pending);
	g_autofree char *problem = g_strdup_printf("\"%s\" is pending, and will be tried again: %s",
						   id, reply_cause(reply));
	host_report("MQTT install", problem);
	if (update->answering && !update->asked)
		order_answer(&update->listener, update->pending, reply_flag(reply, "pending"));
	else
		json_decref(reply);
}

/* `error` is why the player is not ready, if it is not. */
static void try_install(struct update *update, bool ready, struct error *error)
{
	json_auto_t *order = update->trying = json_deep_copy(update->pending);
	update->answering = update->asked;
	update->asked = false;
	update->bytes = 0;
	update->last_bytes_at = clock_now();
	g_mutex_unlock(&update->mutex);
	struct spool *zip =
		ready ? download(update->host, order, on_progress, update, error) : NULL;
	g_mutex_lock(&update->mutex);
	bool handing = zip && is_current(update) && look(update, error);
	json_t *reply = handing ? hand_over(update, zip) : reply_failure(error->text);
	spool_destroy(zip);

	bool final = reply_is_ok(reply) || member_is_true(reply, "refused") ||
		     member_is_true(reply, "failed_check");
	if (is_current(update)) {
		(final ? finish : postpone)(update, reply);
	} else if (handing && !same(order, update->pending, "id")) {
		order_answer(&update->listener, order,
			     final ? json_incref(reply) : superseded(NULL));
		json_decref(reply);
	} else {
		json_decref(reply);
	}
	update->trying = NULL;
	update->answering = false;
	g_cond_broadcast(&update->changed);
}

static void rest(struct update *update, int64_t length)
{
	g_cond_wait_until(&update->changed, &update->mutex, g_get_monotonic_time() + length / 1000);
}

static void *pursue(void *data)
{
	struct update *update = data;
	g_mutex_lock(&update->mutex);
	for (;;) {
		while (!update->pending || update->due == NEVER)
			g_cond_wait(&update->changed, &update->mutex);
		struct error error = {0};
		bool ready = look(update, &error);
		finish_if_withdrawn(update);
		int64_t left = update->due - clock_now();
		if (update->pending && (update->asked || left <= 0))
			try_install(update, ready, &error);
		else
			rest(update, MIN(left, ready ? LOOK : CLOSE_LOOK));
	}
	return NULL;
}

static bool is_outranked(const struct update *update, struct rank rank)
{
	const struct rank *newest = &update->newest;
	if (dates_outdate(&update->dates, rank.issued))
		return true;
	if (!rank.batch || rank.batch != newest->batch)
		return false;
	/* A true date and a false one say nothing of which came first. */
	bool comparable = MIN(rank.issued, newest->issued) == UNDATED ||
			  date_is_ahead(rank.issued) == date_is_ahead(newest->issued);
	return comparable && rank.issued != newest->issued ? rank.issued < newest->issued
							   : rank.narrowness < newest->narrowness;
}

static void adopt(struct update *update, struct rank rank, int rollbacks)
{
	dates_take(&update->dates, rank.issued);
	update->newest = rank;
	json_int_t changes;
	bool busy;
	/* A change that is under way began before this order came. */
	update->most_changes = ask_store(update, &changes, &busy, &(struct error){0})
				       ? changes + (busy || update->installing) + rollbacks
				       : UNKNOWN_CHANGES;
	update->asked = false;
	update->handed = false;
	update->withdrawn = false;
	update->due = NEVER;
	update->backoff = (struct backoff){FIRST_PAUSE};
	update->ticket++;
	host_report("MQTT install", NULL);
}

static json_t *essentials(const json_t *message)
{
	json_t *kept =
		json_pack("{sn sn sn sn sn sn}", "id", "verb", "url", "sha256", "issued", "pin");
	json_auto_t *copy = json_deep_copy(message);
	json_object_update_existing(kept, copy);
	return kept;
}

/* An order that ran before the history kept dates gives its own when it comes again. */
static void learn_date(struct update *update, int64_t issued)
{
	int64_t pending;
	if (issued != UNDATED)
		dates_take(&update->dates, issued);
	order_issued(update->pending, &pending, &(struct error){0});
	if (dates_outdate(&update->dates, pending) && !update->installing)
		finish(update, superseded(NULL));
}

int update_offer(struct update *update, const struct order *order, int rollbacks)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&update->mutex);
	struct error error;
	struct rank rank = {order->batch, UNDATED, order->narrowness};
	bool valid = order_issued(order->message, &rank.issued, &error) &&
		     download_is_possible(order->message, &error);
	bool repeat = same(order->message, update->pending, "id"), taken = false;
	json_auto_t *displaced = NULL;
	json_t *refusal = NULL;
	dates_review(&update->dates);
	if (!repeat && history_has(update->history, order->id)) {
		if (history_imported(update->history, order->id))
			learn_date(update, rank.issued);
	} else if (!valid) {
		refusal = reply_failure(error.text);
	} else if (!repeat && is_outranked(update, rank)) {
		refusal = superseded(NULL);
	} else {
		taken = true;
		/* One that is in the player's hands gets the player's answer. */
		if (!repeat && !(update->installing && same(update->trying, update->pending, "id")))
			displaced = json_incref(update->pending);
		if (!repeat)
			adopt(update, rank, rollbacks);
		else if (rank.issued > update->dates.latest)
			dates_take(&update->dates, rank.issued);
		json_decref(update->pending);
		update->pending = essentials(order->message);
	}
	history_note(update->history, order->id, order->retained_at, to_save(update));
	if (displaced)
		order_answer(&update->listener, displaced, superseded(NULL));
	if (refusal)
		order_answer(&update->listener, order->message, refusal);
	return taken ? update->ticket : 0;
}

void update_release(struct update *update, int ticket)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&update->mutex);
	if (!update->pending || ticket != update->ticket)
		return;
	update->asked = true;
	update->due = clock_now();
	g_cond_broadcast(&update->changed);
}

void update_withdraw(struct update *update, const char *id)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&update->mutex);
	g_autofree char *pending = order_id(update->pending);
	update->withdrawn |= !g_strcmp0(id, pending);
	finish_if_withdrawn(update);
}

void update_review_dates(struct update *update)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&update->mutex);
	if (dates_review(&update->dates))
		save(update);
}

void update_await(struct update *update)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&update->mutex);
	while (update->asked || (update->answering && !has_stalled(update)))
		rest(update, CLOSE_LOOK);
}

struct update *update_start(const struct host *host, struct history *history,
			    struct order_listener listener)
{
	download_init();
	struct update *update = g_new(struct update, 1);
	/* The pause lets the broker bring a newer order first. */
	*update = (struct update){host,
				  history,
				  listener,
				  .dates = {UNDATED, UNDATED},
				  .ticket = 1,
				  .due = clock_now() + FIRST_PAUSE,
				  .backoff = {FIRST_PAUSE}};
	json_auto_t *saved = history_install(history);
	g_strlcpy(update->zip.text, member_text(saved, "zip"), sizeof update->zip.text);
	json_unpack(saved, "{sI s?I s?b sI sb s?O s?O}", "latest", &update->dates.latest, "earlier",
		    &update->dates.earlier, "doubted", &update->dates.doubted, "most_changes",
		    &update->most_changes, "handed", &update->handed, "pending", &update->pending,
		    "outcome", &update->outcome);
	g_thread_unref(g_thread_new("mqtt-install", pursue, update));
	return update;
}
