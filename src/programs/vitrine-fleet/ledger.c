#include "programs/vitrine-fleet/ledger.h"

#include "base/member.h"
#include "control/verbs.h"
#include "programs/vitrine-fleet/audience.h"
#include "programs/vitrine-fleet/bounded.h"

enum { MOST_ORDERS = 50 };

enum state { WAITING, PENDING, AWAY, UNANSWERED, DONE, REFUSED, SUPERSEDED, STATE_COUNT };

static const char *const state_names[] = {
	[WAITING] = "waiting",       [PENDING] = "pending", [AWAY] = "offline",
	[UNANSWERED] = "unanswered", [DONE] = "done",       [REFUSED] = "refused",
	[SUPERSEDED] = "superseded",
};

struct ledger {
	struct cabinet *cabinet;
	const struct roster *roster;
	json_t *orders, *by_id;
	json_t *unsaved; /* a set of ids */
};

static char *file_of(const json_t *order)
{
	return g_strdup_printf("order-%s.json", member_text(order, "id"));
}

static void insert(struct ledger *ledger, json_t *order)
{
	size_t place = json_array_size(ledger->orders);
	while (place && member_number(json_array_get(ledger->orders, place - 1), "issued") >
				member_number(order, "issued"))
		place--;
	json_array_insert(ledger->orders, place, order);
	json_object_set(ledger->by_id, member_text(order, "id"), order);
}

struct ledger *ledger_open(struct cabinet *cabinet, const struct roster *roster,
			   struct error *error)
{
	struct ledger *ledger = g_new(struct ledger, 1);
	*ledger = (struct ledger){cabinet, roster, json_array(), json_object(), json_object()};
	/* Either file of a record is enough. */
	g_auto(GStrv) names = cabinet_list(cabinet, "order-*.json*");
	for (char **name = names; *name; name++) {
		strstr(*name, ".json")[strlen(".json")] = '\0';
		json_auto_t *order = NULL;
		if (!cabinet_load(cabinet, *name, &order, error)) {
			json_decref(ledger->orders);
			json_decref(ledger->by_id);
			json_decref(ledger->unsaved);
			g_free(ledger);
			return NULL;
		}
		g_autofree char *file = file_of(order);
		if (g_str_equal(file, *name) && !ledger_find(ledger, member_text(order, "id")))
			insert(ledger, order);
	}
	return ledger;
}

json_t *ledger_orders(struct ledger *ledger)
{
	return ledger->orders;
}

json_t *ledger_find(const struct ledger *ledger, const char *id)
{
	return json_object_get(ledger->by_id, id);
}

void ledger_touch(struct ledger *ledger, const json_t *order)
{
	json_object_set(ledger->unsaved, member_text(order, "id"), json_true());
}

bool ledger_add(struct ledger *ledger, json_t *order, const json_t *names, struct error *error)
{
	json_t *results = json_object(), *name;
	size_t i;
	json_array_foreach (names, i, name)
		json_object_set_new(results, json_string_value(name), json_object());
	json_object_set_new(order, "results", results);
	g_autofree char *file = file_of(order);
	if (!cabinet_save(ledger->cabinet, file, order, error)) {
		cabinet_remove(ledger->cabinet, file);
		return false;
	}
	insert(ledger, order);
	return true;
}

static void drop_oldest(struct ledger *ledger)
{
	for (size_t i = 0; i + MOST_ORDERS < json_array_size(ledger->orders); i++) {
		const json_t *order = json_array_get(ledger->orders, i);
		if (json_object_get(order, "zip") && ledger_is_open(ledger, order))
			continue;
		g_autofree char *file = file_of(order);
		cabinet_remove(ledger->cabinet, file);
		json_object_del(ledger->unsaved, member_text(order, "id"));
		json_object_del(ledger->by_id, member_text(order, "id"));
		json_array_remove(ledger->orders, i--);
	}
}

void ledger_save(struct ledger *ledger)
{
	drop_oldest(ledger);
	const char *id;
	json_t *mark;
	void *rest;
	json_object_foreach_safe (ledger->unsaved, rest, id, mark) {
		json_t *order = ledger_find(ledger, id);
		g_autofree char *file = file_of(order);
		if (cabinet_save(ledger->cabinet, file, order, &(struct error){0}))
			json_object_del(ledger->unsaved, id);
	}
}

static json_t *result_of(const json_t *order, const char *name)
{
	return json_object_get(json_object_get(order, "results"), name);
}

static enum state stored_state(const json_t *result)
{
	enum state state = STATE_COUNT - 1;
	while (state > WAITING && !g_str_equal(member_text(result, "state"), state_names[state]))
		state--;
	return state;
}

/* The unit's own last word; not what was only presumed. */
static bool is_final(const json_t *result)
{
	return stored_state(result) >= DONE && !member_is_true(result, "presumed");
}

/* Takes the reference to `cause`, which may be NULL. */
static void set_result(struct ledger *ledger, json_t *order, const char *name, enum state state,
		       json_t *cause)
{
	json_auto_t *result = json_pack("{ss so*}", "state", state_names[state], "cause", cause);
	json_t *results = json_object_get(order, "results"), *old = result_of(order, name);
	if (json_equal(old, result) || (!old && json_object_size(results) >= MOST_UNITS))
		return;
	json_object_set(results, name, result);
	ledger_touch(ledger, order);
}

static json_t *first_of(const json_t *reply, const char *key)
{
	return bounded_text(json_array_get(json_object_get(reply, key), 0), MOST_CAUSE_BYTES);
}

/* A `repeated` reply lacks its result, and may be older than what is known. */
static void take_reply(struct ledger *ledger, const char *name, const json_t *reply, bool repeated)
{
	json_t *order = ledger_find(ledger, member_text(reply, "id"));
	const json_t *old = result_of(order, name);
	if (!order || is_final(old) || !json_is_boolean(json_object_get(reply, "ok")))
		return;
	if (!old && audience_name(member_text(order, "to"), "unit/"))
		return; /* the same unit, under its new name */
	bool on_trial = reply_is_ok(reply) && member_is_true(order, "wifi") &&
			(repeated || json_object_get(reply, "result"));
	enum state state = on_trial || member_is_true(reply, "pending") ? PENDING
			   : reply_is_ok(reply)                         ? DONE
			   : member_is_true(reply, "superseded")        ? SUPERSEDED
			   /* A player that did not answer in time may still do it. */
			   : member_is_true(reply, "unreachable") ? UNANSWERED
								  : REFUSED;
	if (state == PENDING && stored_state(old) != WAITING &&
	    (repeated || stored_state(old) != PENDING))
		return;
	set_result(ledger, order, name, state,
		   on_trial ? json_string("the new Wi-Fi settings are on trial")
			    : first_of(reply, reply_is_ok(reply) ? "warnings" : "errors"));
}

void ledger_hear_reply(struct ledger *ledger, const char *name, const json_t *reply)
{
	take_reply(ledger, name, reply, false);
}

/* A unit answers only its first try, and lists what stopped the latest among its problems. */
const char *ledger_pending_cause(const json_t *order, const json_t *status)
{
	g_autofree char *start =
		g_strdup_printf("MQTT install: \"%s\" is pending, and will be tried again: ",
				member_text(order, "id"));
	size_t i;
	json_t *problem;
	json_array_foreach (json_object_get(status, "problems"), i, problem) {
		const char *text = json_string_value(problem) ?: "";
		if (g_str_has_prefix(text, start))
			return text + strlen(start);
	}
	return NULL;
}

static void follow_install(struct ledger *ledger, json_t *order, const char *name,
			   const json_t *status)
{
	json_auto_t *cause = json_string(ledger_pending_cause(order, status));
	if (cause)
		set_result(ledger, order, name, PENDING, bounded_text(cause, MOST_CAUSE_BYTES));
}

/* Until the trial is known to be this order's, the outcome may be that of an earlier one. */
static void follow_wifi(struct ledger *ledger, json_t *order, const char *name,
			const json_t *status, bool live)
{
	const json_t *change = json_object_get(status, "wifi_change");
	const char *state = member_text(change, "state");
	json_t *result = result_of(order, name);
	bool is_its_own = !live || member_is_true(result, "begun") ||
			  g_str_equal(member_text(json_object_get(status, "last_command"), "id"),
				      member_text(order, "id"));
	if (g_str_equal(state, "kept") && is_its_own)
		set_result(ledger, order, name, DONE, NULL);
	else if (g_str_equal(state, "undone") && is_its_own)
		set_result(ledger, order, name, REFUSED,
			   bounded_text(json_object_get(change, "cause"), MOST_CAUSE_BYTES));
	else if (g_str_equal(state, "trying"))
		json_object_set(result, "begun", json_true());
}

void ledger_hear_status(struct ledger *ledger, const char *name, const json_t *status, bool live)
{
	take_reply(ledger, name, json_object_get(status, "last_command"), true);
	take_reply(ledger, name, json_object_get(status, "last_install"), true);
	size_t i;
	json_t *order;
	json_array_foreach (ledger->orders, i, order) {
		const json_t *result = result_of(order, name);
		if (result && stored_state(result) <= PENDING && json_object_get(order, "zip"))
			follow_install(ledger, order, name, status);
		else if (stored_state(result) == PENDING && member_is_true(order, "wifi"))
			follow_wifi(ledger, order, name, status, live);
	}
}

void ledger_supersede(struct ledger *ledger, const json_t *install)
{
	size_t i;
	json_t *order, *result;
	const char *name;
	json_array_foreach (ledger->orders, i, order) {
		if (order == install)
			break;
		json_t *results =
			json_object_get(order, "zip") ? json_object_get(order, "results") : NULL;
		json_object_foreach (results, name, result) {
			if (stored_state(result) >= DONE || !result_of(install, name))
				continue;
			json_object_clear(result);
			json_object_update_new(result, json_pack("{ss sb}", "state",
								 state_names[SUPERSEDED],
								 "presumed", true));
			ledger_touch(ledger, order);
		}
	}
}

void ledger_rename(struct ledger *ledger, const char *name, const char *new_name)
{
	size_t i;
	json_t *order;
	json_array_foreach (ledger->orders, i, order) {
		if (!result_of(order, name) || result_of(order, new_name))
			continue;
		json_t *results = json_object_get(order, "results");
		json_object_set(results, new_name, result_of(order, name));
		json_object_del(results, name);
		ledger_touch(ledger, order);
	}
}

void ledger_forget(struct ledger *ledger, const char *name)
{
	size_t i;
	json_t *order;
	json_array_foreach (ledger->orders, i, order)
		if (result_of(order, name) && stored_state(result_of(order, name)) < UNANSWERED)
			set_result(ledger, order, name, UNANSWERED,
				   json_string("it has left the list of screens"));
}

static enum state state_of(const struct ledger *ledger, const json_t *order, const char *name,
			   const json_t *result)
{
	enum state state = stored_state(result);
	if (state >= UNANSWERED)
		return state;
	if (json_object_get(order, "failure") && state == WAITING)
		return REFUSED;
	if (state == WAITING && !member_is_true(order, "standing") &&
	    (double)g_get_real_time() / G_USEC_PER_SEC > member_number(order, "until"))
		return UNANSWERED;
	return roster_is_away(ledger->roster, name) ? AWAY : state;
}

bool ledger_is_open(const struct ledger *ledger, const json_t *order)
{
	if (member_is_true(order, "standing"))
		return true;
	const char *name;
	json_t *result;
	json_object_foreach (json_object_get(order, "results"), name, result)
		if (state_of(ledger, order, name, result) < UNANSWERED)
			return true;
	return false;
}

bool ledger_is_behind(const struct ledger *ledger, const char *name)
{
	for (size_t i = json_array_size(ledger->orders); i--;) {
		const json_t *order = json_array_get(ledger->orders, i);
		const json_t *result = result_of(order, name);
		if (!result || json_object_get(order, "failure"))
			continue;
		if (g_str_equal(member_text(order, "verb"), verbs[VERB_ROLLBACK].name))
			break;
		if (json_object_get(order, "zip"))
			return stored_state(result) != DONE && stored_state(result) != SUPERSEDED;
	}
	return false;
}

int ledger_count_awaited(const struct ledger *ledger)
{
	json_auto_t *names = json_object();
	size_t i;
	const char *name;
	json_t *order, *result;
	json_array_foreach (ledger->orders, i, order)
		json_object_foreach (json_object_get(order, "results"), name, result)
			if (json_object_get(order, "zip") &&
			    state_of(ledger, order, name, result) < UNANSWERED)
				json_object_set(names, name, json_true());
	return (int)json_object_size(names);
}

static json_t *summarise(const struct ledger *ledger, const json_t *order)
{
	int counts[STATE_COUNT] = {0};
	unsigned edition = 0;
	const char *name;
	json_t *result;
	json_object_foreach (json_object_get(order, "results"), name, result) {
		enum state state = state_of(ledger, order, name, result);
		counts[state]++;
		edition = edition * 31 + g_str_hash(name) +
			  g_str_hash(member_text(result, "cause")) + state;
	}
	json_t *by_state = json_object();
	for (enum state state = 0; state < STATE_COUNT; state++)
		if (counts[state])
			json_object_set_new(by_state, state_names[state],
					    json_integer(counts[state]));
	json_t *summary = json_pack("{so sI}", "counts", by_state, "edition", (json_int_t)edition);
	static const char *const keys[] = {"id",    "to",       "verb",    "what",   "issued",
					   "until", "standing", "failure", "secret", NULL};
	for (const char *const *key = keys; *key; key++)
		json_object_set(summary, *key, json_object_get(order, *key));
	return summary;
}

json_t *ledger_summary(const struct ledger *ledger)
{
	json_t *list = json_array();
	for (size_t i = json_array_size(ledger->orders); i--;)
		json_array_append_new(list, summarise(ledger, json_array_get(ledger->orders, i)));
	return list;
}

json_t *ledger_results(const struct ledger *ledger, const json_t *order)
{
	json_t *list = json_array(), *result;
	const char *name;
	json_object_foreach (json_object_get(order, "results"), name, result)
		json_array_append_new(list,
				      json_pack("{ss ss sO*}", "name", name, "state",
						state_names[state_of(ledger, order, name, result)],
						"cause", json_object_get(result, "cause")));
	return list;
}
