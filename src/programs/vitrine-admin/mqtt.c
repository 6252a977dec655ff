#include "programs/vitrine-admin/mqtt.h"

#include <stdatomic.h>

#include "base/clock.h"
#include "base/member.h"
#include "control/verbs.h"
#include "programs/vitrine-admin/orders.h"
#include "programs/vitrine-admin/thumbnail.h"
#include "web/broker.h"

enum {
	KEEPALIVE_SECONDS = 30,
	HEARTBEAT_SECONDS = 30,
	SESSION_SECONDS = 24 * 3600, /* how long the broker holds commands for an absent unit */
	LOOK_MICROSECONDS = 2000000,
	MOST_PACKET_BYTES = 16384,
};

struct mqtt {
	const struct host *host;
	struct broker *broker;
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

static void *publish_status(void *data)
{
	struct mqtt *mqtt = data;
	json_t *published = NULL, *additions = json_object();
	struct thumbnail thumbnail = {0};
	for (int64_t due = 0;;) {
		json_t *news = g_async_queue_timeout_pop(mqtt->news, LOOK_MICROSECONDS);
		for (; news; news = g_async_queue_try_pop(mqtt->news)) {
			if (json_is_string(news))
				thumbnail_want(&thumbnail, json_string_value(news));
			else if (!json_object_update(additions, news))
				due = 0;
			json_decref(news);
		}
		if (!mqtt->connected)
			continue;
		json_auto_t *status = read_status(mqtt->host);
		json_object_update(status, additions);
		if (clock_now() >= due || has_changed(status, published)) {
			broker_send_json(mqtt->broker, mqtt->status_topic, status,
					 (struct delivery){.assured = true, .retained = true});
			json_decref(published);
			published = json_incref(status);
			due = clock_now() + HEARTBEAT_SECONDS * SECOND;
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

/* Only commands are held for a unit that is away. */
static void subscribe(struct mqtt *mqtt, const char *kind, const char *name, const char *leaf)
{
	g_autofree char *topic = broker_topic(mqtt->host, kind, name, leaf);
	broker_subscribe(mqtt->broker, topic, g_str_equal(leaf, "command"));
}

static void on_connected(void *data)
{
	struct mqtt *mqtt = data;
	orders_gather(mqtt->orders, true);
	g_auto(GStrv) groups = host_list(mqtt->host, REMOTE_GROUPS);
	subscribe(mqtt, "", "all", "command");
	for (char **group = groups; *group; group++)
		subscribe(mqtt, "group/", *group, "command");
	subscribe(mqtt, "unit/", mqtt->host->name, "command");
	subscribe(mqtt, "unit/", mqtt->host->name, "look");
	subscribe(mqtt, "", "all", "roll-call");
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

void mqtt_start(const struct host *host)
{
	struct mqtt *mqtt = g_new(struct mqtt, 1);
	/* The broker keeps a session's subscriptions, so a change of groups must begin a new one.
	 */
	const char *groups = host_text(host, REMOTE_GROUPS);
	g_autofree char *edition = g_strdup_printf("%08x", g_str_hash(groups ? groups : ""));
	g_autofree char *id = broker_topic(host, "", host->name, edition);
	struct broker_spec spec = {
		.id = id,
		.session_seconds = SESSION_SECONDS,
		.keepalive_seconds = KEEPALIVE_SECONDS,
		.most_packet_bytes = MOST_PACKET_BYTES,
		.subscribe = on_connected,
		.caught_up = on_caught_up,
		.message = on_message,
		.lost = on_lost,
		.data = mqtt,
	};
	*mqtt = (struct mqtt){
		.host = host,
		.broker = broker_create(host, spec),
		.status_topic = broker_topic(host, "unit/", host->name, "status"),
		.result_topic = broker_topic(host, "unit/", host->name, "result"),
		.picture_topic = broker_topic(host, "unit/", host->name, "picture"),
		.news = g_async_queue_new(),
	};
	if (!mqtt->broker) {
		host_report("MQTT", "the unit's name or mqtt-prefix cannot be used in a topic");
		return;
	}
	json_auto_t *will = describe_self(host, false);
	json_object_set_new(will, "state", json_string("offline"));
	broker_set_will(mqtt->broker, mqtt->status_topic, will);
	mqtt->orders = orders_start(host, (struct order_listener){on_answer, mqtt});
	broker_start(mqtt->broker);
	g_thread_unref(g_thread_new("mqtt-status", publish_status, mqtt));
}
