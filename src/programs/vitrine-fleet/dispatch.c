#include "programs/vitrine-fleet/dispatch.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "base/member.h"
#include "control/verbs.h"
#include "programs/vitrine-fleet/address.h"
#include "programs/vitrine-fleet/audience.h"
#include "programs/vitrine-fleet/bounded.h"
#include "programs/vitrine-fleet/depot.h"
#include "programs/vitrine-fleet/parcel.h"
#include "programs/vitrine-fleet/setting.h"

enum {
	SWITCH_SECONDS = 600, /* a screen that comes back tomorrow must not go dark for it */
	SECRET_SECONDS = 60,
	UNSENT_ZIP_SECONDS = 3600,
};

struct dispatch {
	struct dispatch_parts parts;
	struct depot *depot;
	struct error trouble; /* of the depot */
	json_t *in_flight;    /* ids, by the number under which they were sent */
	json_t *retained;     /* by id: the message that the broker has, or is being sent */
};

struct dispatch *dispatch_create(struct dispatch_parts parts)
{
	struct dispatch dispatch = {parts, depot_create(parts.host, parts.cabinet),
				    .in_flight = json_object(), .retained = json_object()};
	return g_memdup2(&dispatch, sizeof dispatch);
}

static bool has_verb(const json_t *order, enum verb verb)
{
	return g_str_equal(member_text(order, "verb"), verbs[verb].name);
}

static json_t *seconds_from_now(int seconds)
{
	return json_integer(g_get_real_time() / G_USEC_PER_SEC + seconds);
}

static void stand_down(struct dispatch *dispatch, json_t *order)
{
	json_object_del(order, "standing");
	json_object_set_new(order, "until", seconds_from_now(HELD_SECONDS));
	json_object_del(dispatch->retained, member_text(order, "id"));
	ledger_touch(dispatch->parts.ledger, order);
}

static void clear_topic(struct dispatch *dispatch, const char *topic)
{
	broker_send(dispatch->parts.broker, topic, "", 0,
		    (struct delivery){.assured = true, .retained = true});
}

static void clear(struct dispatch *dispatch, json_t *order)
{
	g_autofree char *topic = audience_topic(dispatch->parts.host, member_text(order, "to"));
	if (topic)
		clear_topic(dispatch, topic);
	stand_down(dispatch, order);
}

void dispatch_withdraw(struct dispatch *dispatch, const char *audience)
{
	size_t i;
	json_t *order;
	json_array_foreach (ledger_orders(dispatch->parts.ledger), i, order)
		if (member_is_true(order, "standing") &&
		    g_str_equal(member_text(order, "to"), audience))
			clear(dispatch, order);
}

/* Always under the same id, so that a unit answers only once, even one that does not know the verb.
 */
static void send_recall(struct dispatch *dispatch, const json_t *order, const char *audience)
{
	const char *id = member_text(order, "id");
	g_autofree char *topic = audience_topic(dispatch->parts.host, audience);
	json_auto_t *message = json_pack("{ss+ ss ss}", "id", id, ".recall", "verb",
					 BROKER_WITHDRAW, "argument", id);
	if (topic)
		broker_send_json(
			dispatch->parts.broker, topic, message,
			(struct delivery){.assured = true, .expiry_seconds = HELD_SECONDS});
}

void dispatch_recall(struct dispatch *dispatch, json_t *order)
{
	json_object_set(order, "recalled", json_true());
	dispatch_withdraw(dispatch, member_text(order, "to"));
	send_recall(dispatch, order, member_text(order, "to"));
}

void dispatch_hear_status(struct dispatch *dispatch, const char *name, const json_t *status)
{
	g_autofree char *audience = g_strconcat("unit/", name, NULL);
	size_t i;
	json_t *order;
	json_array_foreach (ledger_orders(dispatch->parts.ledger), i, order)
		if (member_is_true(order, "recalled") && ledger_pending_cause(order, status))
			send_recall(dispatch, order, audience);
}

/* Whether every unit that `narrow` can ever reach is reached by `wide`. */
static bool covers(const json_t *wide, const json_t *narrow)
{
	const char *to = member_text(wide, "to"), *other = member_text(narrow, "to");
	const char *unit = audience_name(other, "unit/");
	return g_str_equal(to, "all") || g_str_equal(to, other) ||
	       (unit && json_object_get(json_object_get(wide, "results"), unit));
}

/* After a rollback, a unit that comes later must not be given the show that was taken back. */
static void accept_order(struct dispatch *dispatch, json_t *order)
{
	if (member_is_true(order, "accepted"))
		return;
	json_object_set(order, "accepted", json_true());
	ledger_touch(dispatch->parts.ledger, order);
	bool is_install = has_verb(order, VERB_INSTALL);
	if (is_install)
		ledger_supersede(dispatch->parts.ledger, order);
	size_t i;
	json_t *older;
	json_array_foreach (ledger_orders(dispatch->parts.ledger), i, older) {
		if (older == order || !(is_install || has_verb(order, VERB_ROLLBACK)))
			break;
		if (!member_is_true(older, "standing") || !covers(order, older))
			continue;
		bool replaced = is_install &&
				g_str_equal(member_text(older, "to"), member_text(order, "to"));
		(replaced ? stand_down : clear)(dispatch, older);
	}
}

static void fail(struct dispatch *dispatch, json_t *order, const char *cause)
{
	json_object_set_new(order, "failure",
			    json_sprintf("The broker did not take it: %s", cause));
	stand_down(dispatch, order);
}

void dispatch_delivered(struct dispatch *dispatch, int sent, const char *refusal)
{
	g_autofree char *number = g_strdup_printf("%d", sent);
	json_t *order =
		ledger_find(dispatch->parts.ledger, member_text(dispatch->in_flight, number));
	json_object_del(dispatch->in_flight, number);
	if (order && refusal)
		fail(dispatch, order, refusal);
	else if (order)
		accept_order(dispatch, order);
}

static void publish(struct dispatch *dispatch, json_t *order, const json_t *message,
		    struct delivery delivery)
{
	g_autofree char *topic = audience_topic(dispatch->parts.host, member_text(order, "to"));
	int sent = topic ? broker_send_json(dispatch->parts.broker, topic, message, delivery) : 0;
	g_autofree char *number = g_strdup_printf("%d", sent);
	if (!sent)
		fail(dispatch, order, "it could not be sent");
	else if (delivery.assured)
		json_object_set(dispatch->in_flight, number, json_object_get(order, "id"));
}

/* Units that have carried it out pass over a repeat, and the others try the new address at once. */
static void keep_retained(struct dispatch *dispatch, json_t *order)
{
	json_int_t issued = member_whole(order, "issued");
	g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(issued / 1000);
	g_autofree char *second = time ? g_date_time_format(time, "%FT%T") : g_strdup("");
	const char *id = member_text(order, "id");
	json_auto_t *message =
		json_pack("{ss ss ss+ ss ss so}", "id", id, "verb", verbs[VERB_INSTALL].name, "url",
			  depot_url(dispatch->depot), member_text(order, "zip"), "pin",
			  depot_pin(dispatch->depot), "sha256", member_text(order, "sha256"),
			  "issued", json_sprintf("%s.%03dZ", second, (int)(issued % 1000)));
	if (json_equal(message, json_object_get(dispatch->retained, id)))
		return;
	json_object_set(dispatch->retained, id, message);
	publish(dispatch, order, message, (struct delivery){.assured = true, .retained = true});
}

void dispatch_connected(struct dispatch *dispatch)
{
	json_object_clear(dispatch->retained); /* the broker may have lost them */
}

void dispatch_hear_retained(struct dispatch *dispatch, const char *topic, const json_t *message)
{
	json_t *heard = ledger_find(dispatch->parts.ledger, member_text(message, "id")), *order;
	bool should_be_clear = json_object_get(heard, "zip") &&
			       !member_is_true(heard, "standing") &&
			       !json_object_get(heard, "failure");
	size_t i;
	json_array_foreach (ledger_orders(dispatch->parts.ledger), i, order) {
		if (!member_is_true(order, "standing"))
			continue;
		g_autofree char *own =
			audience_topic(dispatch->parts.host, member_text(order, "to"));
		if (g_strcmp0(own, topic) != 0)
			continue;
		should_be_clear = false;
		if (order == heard) {
			json_object_set_new(dispatch->retained, member_text(order, "id"),
					    json_deep_copy(message));
			accept_order(dispatch, order);
		} else if (!heard && member_is_true(order, "accepted")) {
			stand_down(dispatch, order); /* somebody else has replaced or cleared it */
		}
	}
	/* The broker never heard that it was withdrawn, or has gone back to an older state. */
	if (should_be_clear)
		clear_topic(dispatch, topic);
}

static bool open_depot(struct dispatch *dispatch)
{
	json_auto_t *theirs = roster_addresses(dispatch->parts.roster);
	g_autofree char *address = address_for_units(theirs, broker_socket(dispatch->parts.broker));
	bool opened = depot_open(dispatch->depot, address, &dispatch->trouble);
	if (opened)
		dispatch->trouble = (struct error){0};
	return opened;
}

/* `zips` says of each that was sent whether it is still needed. */
static void prune(struct dispatch *dispatch, const json_t *zips)
{
	g_auto(GStrv) names = cabinet_list(dispatch->parts.cabinet, "*.zip");
	for (char **name = names; *name; name++) {
		g_autofree char *path = cabinet_path(dispatch->parts.cabinet, *name);
		struct stat file;
		if (json_object_get(zips, *name)
			    ? !member_is_true(zips, *name)
			    : !stat(path, &file) && time(NULL) - file.st_mtime > UNSENT_ZIP_SECONDS)
			unlink(path);
	}
}

void dispatch_tend(struct dispatch *dispatch)
{
	json_auto_t *zips = json_object();
	bool needed = false;
	size_t i;
	json_t *order, *orders = ledger_orders(dispatch->parts.ledger);
	json_array_foreach (orders, i, order) {
		const char *zip = member_text_or_null(order, "zip");
		if (!zip || member_is_true(zips, zip))
			continue;
		bool is_open = ledger_is_open(dispatch->parts.ledger, order);
		json_object_set(zips, zip, json_boolean(is_open));
		needed |= is_open;
	}
	prune(dispatch, zips);
	if (!needed) {
		depot_close(dispatch->depot);
		dispatch->trouble = (struct error){0};
	} else if (open_depot(dispatch)) {
		json_array_foreach (orders, i, order)
			if (member_is_true(order, "standing"))
				keep_retained(dispatch, order);
	}
}

void dispatch_describe(const struct dispatch *dispatch, json_t *page)
{
	json_object_set_new(page, "depot", json_string(depot_url(dispatch->depot)));
	if (*dispatch->trouble.text)
		json_array_append_new(json_object_get(page, "problems"),
				      message_string(dispatch->trouble.text));
}

/* Each of these three adds to the order what it is to keep of the request. */
static bool draft_install(struct dispatch *dispatch, const json_t *request, json_t *order,
			  struct error *error)
{
	const json_t *show = json_object_get(request, "show");
	auto_close int zip = parcel_open(dispatch->parts.cabinet, member_text(show, "zip"));
	if (zip < 0)
		return error_set(error, "that show is no longer here; choose it again");
	if (!open_depot(dispatch))
		return error_set(error, "%s", dispatch->trouble.text);
	json_object_update_new(
		order, json_pack("{ss ss so* sb}", "zip", member_text(show, "zip"), "sha256",
				 member_text(show, "sha256"), "what",
				 bounded_text(json_object_get(show, "name"), MOST_NAME_BYTES),
				 "standing", true));
	return true;
}

static bool draft_setting(const json_t *request, json_t *order, struct error *error)
{
	json_auto_t *what = setting_read(request, error);
	return what && !json_object_update(order, what);
}

static bool draft(struct dispatch *dispatch, const json_t *request, json_t *order,
		  struct error *error)
{
	const char *argument = member_text(request, "argument");
	if (has_verb(request, VERB_INSTALL))
		return draft_install(dispatch, request, order, error);
	if (has_verb(request, VERB_CONFIGURE))
		return draft_setting(request, order, error);
	if (has_verb(request, VERB_SCREEN) &&
	    (g_str_equal(argument, "on") || g_str_equal(argument, "off")))
		return !json_object_set_new(order, "what", json_string(argument));
	return (has_verb(request, VERB_ROLLBACK) && !json_object_get(request, "argument")) ||
	       error_set(error,
			 "an order is an install, a rollback, configure, or screen on or off");
}

/* Later than every earlier order, even if the clock has been set back. */
static json_int_t next_issued(struct ledger *ledger)
{
	const json_t *orders = ledger_orders(ledger);
	const json_t *last = json_array_get(orders, json_array_size(orders) - 1);
	return MAX(g_get_real_time() / 1000, (json_int_t)member_number(last, "issued") + 1);
}

bool dispatch_send(struct dispatch *dispatch, const json_t *request, struct error *error)
{
	struct ledger *ledger = dispatch->parts.ledger;
	const char *id = member_text(request, "id"), *to = member_text(request, "to");
	if (!g_regex_match_simple("^[A-Za-z0-9-]{1,64}\\z", id, 0, 0))
		return error_set(error, "an order needs an \"id\" of letters, digits and dashes");
	json_auto_t *order = json_pack("{ss ss ss sI}", "id", id, "to", to, "verb",
				       member_text(request, "verb"), "issued", next_issued(ledger));
	if (!draft(dispatch, request, order, error))
		return false;
	/* A broker stores what it holds for an absent unit, so a secret goes only to those there.
	 */
	bool is_secret = member_is_true(order, "secret"),
	     is_install = has_verb(order, VERB_INSTALL);
	struct delivery delivery = {.assured = !is_secret,
				    .expiry_seconds = is_secret ? SECRET_SECONDS
						      : has_verb(order, VERB_SCREEN)
							      ? SWITCH_SECONDS
							      : HELD_SECONDS};
	if (!is_install)
		json_object_set_new(order, "until", seconds_from_now(delivery.expiry_seconds));
	json_auto_t *names = roster_reach(dispatch->parts.roster, to);
	if (!ledger_add(ledger, order, names, error))
		return error_prefix(error, "nothing was sent, as the order cannot be stored: ");
	json_auto_t *message =
		json_pack("{ss ss ss*}", "id", id, "verb", member_text(order, "verb"), "argument",
			  member_text_or_null(request, "argument"));
	if (is_install)
		keep_retained(dispatch, order);
	else
		publish(dispatch, order, message, delivery);
	return true;
}
