#include "programs/vitrine-admin/mqtt.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "base/member.h"
#include "control/verbs.h"
#include "programs/vitrine-admin/former-name.h"
#include "programs/vitrine-admin/orders.h"
#include "programs/vitrine-admin/thumbnail.h"
#include "web/broker.h"

enum {
	KEEPALIVE_SECONDS = 30,
	HEARTBEAT_SECONDS = 30,
	SESSION_SECONDS = 24 * 3600, /* how long the broker holds commands for an absent unit */
	LOOK_MICROSECONDS = 2000000,
	MOVING_MICROSECONDS = 50000,
	MOST_PACKET_BYTES = 16384,
};

struct mqtt {
	const struct host *host;
	struct host self; /* as the broker knows it */
	char *former_name;
	int64_t former_until;
	GMutex moving; /* guards the broker and its topics against on_answer() */
	struct broker *broker;
	GMutex reserving;
	char *reserved; /* the id of the next session, once the broker has it */
	char *status_topic, *result_topic, *picture_topic;
	atomic_bool connected;
	struct orders *orders;
	/* Of JSON. An object is added to the status, which then goes out at once; a string asks for
	 * thumbnails. */
	GAsyncQueue *news;
};

/* What every status says, the last one too. */
static json_t *describe_self(const struct host *host, bool online)
{
	json_t *groups = json_array();
	g_auto(GStrv) names = host_list(host, REMOTE_GROUPS);
	for (char **name = names; *name; name++)
		json_array_append_new(groups, message_string(*name));
	return json_pack("{ss sb so si}", "name", host->name, "online", online, "groups", groups,
			 "heartbeat_seconds", HEARTBEAT_SECONDS);
}

static json_t *read_status(const struct host *host)
{
	json_auto_t *reply = host_ask(host, "status");
	json_t *status = json_incref(json_object_get(reply, "result"));
	if (!status)
		status = json_pack("{ss sO}", "state", "frozen", "problems",
				   json_object_get(reply, "errors"));
	json_object_update_new(status, describe_self(host, true));
	return status;
}

/* Counters change all the time, and wait for the heartbeat. */
static bool has_changed(json_t *status, const json_t *published)
{
	const char *key;
	json_t *value;
	json_object_foreach (status, key, value)
		if (!json_is_number(value) && !json_equal(value, json_object_get(published, key)))
			return true;
	return false;
}

static bool has_moved(const struct mqtt *mqtt)
{
	return !g_str_equal(mqtt->host->name, mqtt->self.name) ||
	       g_strcmp0(host_text(mqtt->host, REMOTE_GROUPS),
			 host_text(&mqtt->self, REMOTE_GROUPS)) != 0;
}

static void set_former_name(struct mqtt *mqtt, const char *name)
{
	if (!g_strcmp0(name, mqtt->former_name))
		return;
	former_name_keep(name);
	g_free(mqtt->former_name);
	mqtt->former_name = g_strdup(name);
	mqtt->former_until = 0;
}

/* The broker holds this for a fleet page that is closed, which never sees a status being cleared.
 */
static void announce_name(struct mqtt *mqtt)
{
	g_autofree char *topic = broker_topic(mqtt->host, "unit/", mqtt->former_name, "renamed");
	json_auto_t *notice = json_pack("{ss}", "name", mqtt->host->name);
	broker_send_json(mqtt->broker, topic, notice, (struct delivery){.assured = true});
}

/* A session that was cut off may yet leave its will, so this goes on for as long as that takes. */
static void clear_former_status(struct mqtt *mqtt)
{
	if (!mqtt->former_name || g_str_equal(mqtt->former_name, mqtt->host->name))
		return;
	if (!mqtt->former_until)
		announce_name(mqtt);
	g_autofree char *topic = broker_topic(mqtt->host, "unit/", mqtt->former_name, "status");
	broker_send(mqtt->broker, topic, NULL, 0,
		    (struct delivery){.assured = true, .retained = true});
	if (!mqtt->former_until)
		mqtt->former_until = clock_now() + 2 * KEEPALIVE_SECONDS * SECOND;
	else if (clock_now() > mqtt->former_until)
		set_former_name(mqtt, NULL);
}

/* Only commands are held for a unit that is away. */
static void subscribe(struct broker *broker, const struct host *host, const char *kind,
		      const char *name, const char *leaf)
{
	g_autofree char *topic = broker_topic(host, kind, name, leaf);
	broker_subscribe(broker, topic, g_str_equal(leaf, "command"));
}

static void subscribe_all(struct broker *broker, const struct host *self)
{
	g_auto(GStrv) groups = host_list(self, REMOTE_GROUPS);
	subscribe(broker, self, "", "all", "command");
	for (char **group = groups; *group; group++)
		subscribe(broker, self, "group/", *group, "command");
	subscribe(broker, self, "unit/", self->name, "command");
	subscribe(broker, self, "unit/", self->name, "look");
	subscribe(broker, self, "", "all", "roll-call");
}

/* The broker keeps a session's subscriptions, so a change of groups must begin a new one. */
static char *session_id(const struct host *host)
{
	const char *groups = host_text(host, REMOTE_GROUPS);
	g_autofree char *edition = g_strdup_printf("%08x", g_str_hash(groups ? groups : ""));
	return broker_topic(host, "", host->name, edition);
}

static struct broker_spec session_spec(const char *id, void *data)
{
	return (struct broker_spec){id, SESSION_SECONDS, KEEPALIVE_SECONDS, MOST_PACKET_BYTES,
				    .data = data};
}

struct reservation {
	struct host self;
	struct broker *broker;
};

static void on_reserving(void *data)
{
	const struct reservation *reservation = data;
	subscribe_all(reservation->broker, &reservation->self);
}

/* The next session begins before this one ends, so that no command falls between them. One that
 * both get is run once, as any repeat is. Retained ones come again when it is taken up. */
static void reserve_next_session(struct mqtt *mqtt)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&mqtt->reserving);
	struct reservation next = {*mqtt->host};
	g_autofree char *id = session_id(&next.self), *present = session_id(&mqtt->self);
	if (!mqtt->connected || g_str_equal(id, present) || !g_strcmp0(id, mqtt->reserved))
		return;
	struct broker_spec spec = session_spec(id, &next);
	spec.subscribe = on_reserving;
	if ((next.broker = broker_create(&next.self, spec)))
		broker_reserve(next.broker);
	broker_destroy(next.broker);
	g_free(mqtt->reserved);
	mqtt->reserved = g_steal_pointer(&id);
}

static bool prepare_session(struct mqtt *mqtt);

/* A new name or group needs a new session. The old one first answers the commands that it took. */
static bool move(struct mqtt *mqtt)
{
	if (!g_str_equal(mqtt->host->name, mqtt->self.name))
		set_former_name(mqtt, mqtt->self.name);
	reserve_next_session(mqtt);
	if (!mqtt->connected || !orders_are_answered(mqtt->orders))
		return false;
	clear_former_status(mqtt);
	if (broker_leave(mqtt->broker) && !g_strcmp0(mqtt->former_name, mqtt->self.name))
		set_former_name(mqtt, NULL);
	mqtt->connected = false;
	if (prepare_session(mqtt))
		broker_start(mqtt->broker);
	return true;
}

static void on_ping_answered(void *data G_GNUC_UNUSED)
{
	host_contact("broker");
}

/* While Wi-Fi is on trial, a connection that only seems alive must not count. */
static void report_contact(struct mqtt *mqtt, const json_t *status)
{
	if (json_object_get(json_object_get(status, "wifi_change"), "awaits"))
		broker_ping(mqtt->broker);
	else
		host_contact("broker");
}

static void *publish_status(void *data)
{
	struct mqtt *mqtt = data;
	json_t *published = NULL, *additions = json_object();
	struct thumbnail thumbnail = {0};
	for (int64_t due = 0;;) {
		json_t *news = g_async_queue_timeout_pop(
			mqtt->news, mqtt->connected && has_moved(mqtt) ? MOVING_MICROSECONDS
								       : LOOK_MICROSECONDS);
		for (; news; news = g_async_queue_try_pop(mqtt->news)) {
			if (json_is_string(news))
				thumbnail_want(&thumbnail, json_string_value(news));
			else if (!json_object_update(additions, news))
				due = 0;
			json_decref(news);
		}
		if ((has_moved(mqtt) && (move(mqtt) || clock_now() < due)) || !mqtt->connected)
			continue;
		json_auto_t *status = read_status(&mqtt->self);
		json_object_update(status, additions);
		json_object_set_new(status, "last_install", orders_last_install(mqtt->orders));
		if (clock_now() >= due || has_changed(status, published)) {
			broker_send_json(mqtt->broker, mqtt->status_topic, status,
					 (struct delivery){.assured = true, .retained = true});
			json_decref(published);
			published = json_incref(status);
			due = clock_now() + HEARTBEAT_SECONDS * SECOND;
			report_contact(mqtt, status);
			if (!has_moved(mqtt))
				clear_former_status(mqtt);
		}
		/* It may show what a visitor drew, so the broker is to keep nothing. */
		GBytes *jpeg = thumbnail_step(&thumbnail, mqtt->host, status);
		if (jpeg)
			broker_send(mqtt->broker, mqtt->picture_topic, g_bytes_get_data(jpeg, NULL),
				    g_bytes_get_size(jpeg), (struct delivery){0});
	}
	return NULL;
}

static void on_answer(void *data, json_t *reply)
{
	struct mqtt *mqtt = data;
	/* Whoever hears of a new name or group may use it at once. */
	if (g_str_equal(member_text(reply, "verb"), verbs[VERB_CONFIGURE].name)) {
		host_catch_up();
		reserve_next_session(mqtt);
	}
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&mqtt->moving);
	struct delivery assured = {.assured = true};
	bool sent = broker_send_json(mqtt->broker, mqtt->result_topic, reply, assured);
	bool had_result = json_object_del(reply, "result") == 0;
	json_object_del(reply, "totals");
	json_object_del(reply, "months");
	if (!sent && had_result) {
		json_object_update_new(
			reply, reply_failure("the answer is larger than the broker allows"));
		broker_send_json(mqtt->broker, mqtt->result_topic, reply, assured);
	}
	g_async_queue_push(mqtt->news, json_pack("{so}", "last_command", reply));
}

/* The broker is told that the message came only after this, so a kill cannot lose an install. */
static void on_message(void *data, const struct mosquitto_message *message)
{
	struct mqtt *mqtt = data;
	if (!message->payloadlen)
		return; /* someone has cleared a retained command */
	if (g_str_has_suffix(message->topic, "/command")) {
		const char *kind =
			message->topic + strlen(host_text(mqtt->host, REMOTE_MQTT_PREFIX));
		int narrowness =
			g_str_has_prefix(kind, "/unit/") ? 2 : g_str_has_prefix(kind, "/group/");
		orders_take(mqtt->orders, message->payload, message->payloadlen,
			    message->retain ? message->topic : NULL, narrowness);
	} else if (g_str_has_suffix(message->topic, "/look")) {
		json_auto_t *look = json_loadb(message->payload, message->payloadlen, 0, NULL);
		g_async_queue_push(mqtt->news, json_string(member_text(look, "have")));
	} else {
		g_async_queue_push(mqtt->news, json_object());
	}
}

static void on_connected(void *data)
{
	struct mqtt *mqtt = data;
	orders_gather(mqtt->orders, true);
	subscribe_all(mqtt->broker, &mqtt->self);
}

static void on_caught_up(void *data)
{
	struct mqtt *mqtt = data;
	orders_gather(mqtt->orders, false);
	host_report("MQTT", NULL);
	mqtt->connected = true;
	g_async_queue_push(mqtt->news, json_object());
}

static void on_lost(void *data, const char *cause)
{
	struct mqtt *mqtt = data;
	mqtt->connected = false;
	orders_gather(mqtt->orders, false);
	host_report("MQTT", cause);
}

static void set_topic(char **topic, const struct host *host, const char *leaf)
{
	g_free(*topic);
	*topic = broker_topic(host, "unit/", host->name, leaf);
}

static bool prepare_session(struct mqtt *mqtt)
{
	G_GNUC_UNUSED g_autoptr(GMutexLocker) held = g_mutex_locker_new(&mqtt->moving);
	const struct host self = *mqtt->host, *host = &self;
	G_GNUC_UNUSED g_autoptr(GMutexLocker) alone = g_mutex_locker_new(&mqtt->reserving);
	g_clear_pointer(&mqtt->reserved, g_free);
	g_autofree char *id = session_id(host);
	struct broker_spec spec = session_spec(id, mqtt);
	spec.subscribe = on_connected;
	spec.caught_up = on_caught_up;
	spec.message = on_message;
	spec.lost = on_lost;
	spec.answered = on_ping_answered;
	struct broker *broker = broker_create(mqtt->host, spec);
	mqtt->self = self;
	if (!broker) {
		host_report("MQTT", "the unit's name or mqtt-prefix cannot be used in a topic");
		return false;
	}
	broker_destroy(mqtt->broker);
	mqtt->broker = broker;
	set_topic(&mqtt->status_topic, host, "status");
	set_topic(&mqtt->result_topic, host, "result");
	set_topic(&mqtt->picture_topic, host, "picture");
	json_auto_t *will = describe_self(host, false);
	json_object_set_new(will, "state", json_string("offline"));
	broker_set_will(broker, mqtt->status_topic, will);
	return true;
}

struct mqtt *mqtt_start(const struct host *host)
{
	struct mqtt *mqtt = g_new(struct mqtt, 1);
	*mqtt = (struct mqtt){
		.host = host, .former_name = former_name_recall(), .news = g_async_queue_new()};
	if (!prepare_session(mqtt))
		return mqtt;
	mqtt->orders = orders_start(host, (struct order_listener){on_answer, mqtt});
	broker_start(mqtt->broker);
	g_thread_unref(g_thread_new("mqtt-status", publish_status, mqtt));
	return mqtt;
}

void mqtt_follow_host(struct mqtt *mqtt)
{
	if (mqtt)
		g_async_queue_push(mqtt->news, json_object());
}
