#include "programs/vitrine-fleet/fleet.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/member.h"
#include "control/verbs.h"
#include "programs/vitrine-fleet/bounded.h"
#include "web/access.h"

/* {"format": 1, "session": its name at the broker, "units": {NAME: {"groups", "heard"}}} */
#define RECORD "fleet.json"
#define COMPLAINT_LASTS (120 * SECOND)

enum {
	KEEPALIVE_SECONDS = 10,
	SESSION_SECONDS = 30 * 24 * 3600, /* how long the broker holds results for a closed desk */
	MOST_PACKET_BYTES = 8 << 20,
	MOST_STATUS_BYTES = 256 << 10,
	SECONDS_BETWEEN_SAVES = 600, /* of when each unit was last heard */
};

static void save(struct fleet *fleet, bool in_any_case)
{
	ledger_save(fleet->ledger);
	if (!in_any_case && !fleet->unsaved && !roster_is_unsaved(fleet->roster))
		return;
	json_auto_t *record = json_pack("{ss so}", "session", fleet->session, "units",
					roster_to_save(fleet->roster));
	fleet->unsaved = !cabinet_save(fleet->cabinet, RECORD, record, &(struct error){0});
}

static void *tend(void *data)
{
	struct fleet *fleet = data;
	for (unsigned second = 1;; second++) {
		g_usleep(G_USEC_PER_SEC);
		WITH_FLEET(fleet);
		pictures_sweep(fleet->pictures);
		inquiries_sweep(fleet->inquiries);
		if (fleet->linked)
			dispatch_tend(fleet->dispatch);
		save(fleet, second % SECONDS_BETWEEN_SAVES == 0);
	}
	return NULL;
}

static void subscribe(struct fleet *fleet, const char *pattern, bool assured)
{
	g_autofree char *topic =
		g_strconcat(host_text(fleet->host, REMOTE_MQTT_PREFIX), "/", pattern, NULL);
	broker_subscribe(fleet->broker, topic, assured);
}

/* Only results and new names are worth the room in the broker's queue while this is away. */
static void on_connected(void *data)
{
	struct fleet *fleet = data;
	WITH_FLEET(fleet);
	roster_set_linked(fleet->roster, true);
	dispatch_connected(fleet->dispatch);
	subscribe(fleet, "unit/+/result", true);
	subscribe(fleet, "unit/+/renamed", true);
	subscribe(fleet, "unit/+/status", false);
	subscribe(fleet, "unit/+/picture", false);
	subscribe(fleet, "all/command", false);
	subscribe(fleet, "+/+/command", false);
}

static void on_caught_up(void *data)
{
	struct fleet *fleet = data;
	WITH_FLEET(fleet);
	if (*fleet->link_trouble.text)
		log_info("MQTT: connected");
	fleet->linked = true;
	fleet->link_trouble = (struct error){0};
	g_autofree char *topic = broker_topic(fleet->host, "", "all", "roll-call");
	broker_send(fleet->broker, topic, "{}", 2, (struct delivery){0});
	dispatch_tend(fleet->dispatch);
}

static void on_lost(void *data, const char *cause)
{
	struct fleet *fleet = data;
	WITH_FLEET(fleet);
	if (!g_str_equal(cause, fleet->link_trouble.text))
		log_problem("MQTT: %s", cause);
	fleet->linked = false;
	error_set(&fleet->link_trouble, "%s", cause);
	roster_set_linked(fleet->roster, false);
	pictures_sweep(fleet->pictures);
}

static void pass_over(struct fleet *fleet, const char *topic, const char *cause)
{
	json_auto_t *whole = message_string(topic), *shown = bounded_text(whole, 100);
	error_set(&fleet->passed_over, "the status at %s is left out, as %s",
		  json_string_value(shown), cause);
	fleet->passed_over_at = clock_now();
}

static json_t *parse(const struct mosquitto_message *message, int most_bytes)
{
	return message->payloadlen && message->payloadlen <= most_bytes
		       ? json_loadb(message->payload, message->payloadlen, 0, NULL)
		       : NULL;
}

static void remove_unit(struct fleet *fleet, const char *name)
{
	g_autofree char *audience = g_strconcat("unit/", name, NULL);
	dispatch_withdraw(fleet->dispatch, audience);
	ledger_forget(fleet->ledger, name);
	roster_remove(fleet->roster, name);
}

static void hear_status(struct fleet *fleet, const char *name,
			const struct mosquitto_message *message)
{
	json_auto_t *status = parse(message, MOST_STATUS_BYTES);
	/* The retained ones all come before the link has caught up. */
	if (name && !message->payloadlen)
		remove_unit(fleet, name);
	else if (name && roster_hear(fleet->roster, name, status, fleet->linked))
		ledger_hear_status(fleet->ledger, name, status, fleet->linked);
	else if (message->payloadlen)
		pass_over(fleet, message->topic,
			  name ? "5,000 screens are listed already" : "no unit can have that name");
	if (name)
		dispatch_hear_status(fleet->dispatch, name, status);
	pictures_sweep(fleet->pictures); /* a unit that has restarted must be asked again */
}

static void hear_new_name(struct fleet *fleet, const char *name, const json_t *notice)
{
	const char *new_name = member_text(notice, "name");
	if (!*new_name || strlen(new_name) > MOST_NAME_BYTES || g_str_equal(name, new_name))
		return;
	ledger_rename(fleet->ledger, name, new_name);
	remove_unit(fleet, name);
}

static void on_message(void *data, const struct mosquitto_message *message)
{
	struct fleet *fleet = data;
	const char *leaf = strrchr(message->topic, '/');
	leaf = leaf ? leaf + 1 : "";
	g_autofree char *name = broker_name_in(fleet->host, message->topic, "unit/", leaf);
	if (name && strlen(name) > MOST_NAME_BYTES)
		g_clear_pointer(&name, g_free);
	WITH_FLEET(fleet);
	if (g_str_equal(leaf, "status")) {
		hear_status(fleet, name, message);
	} else if (g_str_equal(leaf, "command") && message->retain) {
		json_auto_t *command = parse(message, MOST_STATUS_BYTES);
		dispatch_hear_retained(fleet->dispatch, message->topic, command);
	} else if (name && g_str_equal(leaf, "picture") && !message->retain) {
		pictures_take(fleet->pictures, name, message->payload, message->payloadlen);
	} else if (name && g_str_equal(leaf, "renamed") && !message->retain) {
		json_auto_t *notice = parse(message, MOST_STATUS_BYTES);
		hear_new_name(fleet, name, notice);
	} else if (name && g_str_equal(leaf, "result")) {
		json_auto_t *reply = parse(message, MOST_PACKET_BYTES);
		ledger_hear_reply(fleet->ledger, name, reply);
		inquiries_hear(fleet->inquiries, name, reply);
	}
}

static void on_delivered(void *data, int sent, const char *refusal)
{
	struct fleet *fleet = data;
	WITH_FLEET(fleet);
	dispatch_delivered(fleet->dispatch, sent, refusal);
}

static struct broker *make_link(struct fleet *fleet)
{
	g_autofree char *id = g_strconcat("vitrine-fleet-", fleet->session, NULL);
	return broker_create(fleet->host, (struct broker_spec){
						  .id = id,
						  .session_seconds = SESSION_SECONDS,
						  .keepalive_seconds = KEEPALIVE_SECONDS,
						  .most_packet_bytes = MOST_PACKET_BYTES,
						  .subscribe = on_connected,
						  .caught_up = on_caught_up,
						  .message = on_message,
						  .lost = on_lost,
						  .delivered = on_delivered,
						  .data = fleet,
					  });
}

bool fleet_open(struct fleet *fleet, const struct host *host, struct error *error)
{
	if (!host_text(host, REMOTE_MQTT))
		return error_set(
			error,
			"name the broker with mqtt under [remote], in the file that --unit gives");
	json_auto_t *record = NULL;
	*fleet = (struct fleet){host, .cabinet = cabinet_open(host, error)};
	if (!fleet->cabinet || !cabinet_load(fleet->cabinet, RECORD, &record, error))
		return false;
	fleet->session = g_strdup(member_text_or_null(record, "session")) ?: access_make_secret();
	fleet->unsaved = !record;
	fleet->roster = roster_create(json_object_get(record, "units"));
	if (!(fleet->ledger = ledger_open(fleet->cabinet, fleet->roster, error)))
		return false;
	if (!(fleet->broker = make_link(fleet)))
		return error_set(error, "the session's name in %s cannot be used", RECORD);
	fleet->pictures = pictures_create(host, fleet->broker, fleet->roster);
	fleet->inquiries = inquiries_create(host, fleet->broker, fleet->roster);
	fleet->dispatch = dispatch_create((struct dispatch_parts){
		host, fleet->broker, fleet->cabinet, fleet->roster, fleet->ledger});
	return true;
}

void fleet_start(struct fleet *fleet)
{
	broker_start(fleet->broker);
	g_thread_unref(g_thread_new("fleet", tend, fleet));
}

void fleet_stop(struct fleet *fleet)
{
	g_mutex_lock(&fleet->mutex);
	save(fleet, true);
	int awaited = ledger_count_awaited(fleet->ledger);
	if (awaited)
		log_problem(
			"fleet: %d %s yet to install a show, which can be fetched only while `vitrine fleet` runs",
			awaited, awaited == 1 ? "screen has" : "screens have");
}

bool fleet_forget(struct fleet *fleet, const char *name, struct error *error)
{
	enum health health = roster_health(fleet->roster, name);
	if (!roster_has(fleet->roster, name))
		return true;
	if (health != OFFLINE && health != SILENT && health != UNKNOWN)
		return error_set(error, "it is online, and would come straight back");
	g_autofree char *topic = broker_topic(fleet->host, "unit/", name, "status");
	broker_send(fleet->broker, topic, "", 0,
		    (struct delivery){.assured = true, .retained = true});
	remove_unit(fleet, name);
	return true;
}

void fleet_describe(const struct fleet *fleet, json_t *page)
{
	struct endpoint broker = {0};
	remote_parse_broker(host_text(fleet->host, REMOTE_MQTT), &broker, &(struct error){0});
	json_t *problems = json_array();
	json_object_update_new(
		page, json_pack("{so sb so so}", "broker", message_string(broker.host), "linked",
				fleet->linked, "link_trouble",
				message_string(fleet->link_trouble.text), "problems", problems));
	if (*fleet->passed_over.text && clock_now() - fleet->passed_over_at < COMPLAINT_LASTS)
		json_array_append_new(problems, message_string(fleet->passed_over.text));
	cabinet_list_problems(fleet->cabinet, problems);
	dispatch_describe(fleet->dispatch, page);
}
