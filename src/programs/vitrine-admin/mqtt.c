#include "programs/vitrine-admin/mqtt.h"

#include <errno.h>
#include <mosquitto.h>
#include <mqtt_protocol.h>
#include <stdatomic.h>

#include "base/backoff.h"
#include "base/clock.h"
#include "programs/vitrine-admin/orders.h"

enum {
	AT_LEAST_ONCE = 1,
	KEEPALIVE_SECONDS = 30,
	SESSION_SECONDS = 24 * 3600, /* how long the broker holds commands for an absent unit */
	LOOK_MICROSECONDS = 2000000,
	MOST_PACKET_BYTES = 16384,
};
#define HEARTBEAT (30 * SECOND)
#define FIRST_PAUSE (SECOND / 4)
#define LONGEST_PAUSE (15 * SECOND)

struct mqtt {
	const struct host *host;
	struct mosquitto *client;
	char *status_topic, *result_topic;
	atomic_bool connected;
	int refusal; /* the broker's reason, for the last attempt */
	struct backoff backoff;
	struct orders *orders;
	GAsyncQueue *news; /* of JSON objects to add to the status, which then goes out at once */
};

/* A name stays one level of a topic, and never becomes a wildcard. */
static char *topic_of(const struct host *host, const char *kind, const char *name, const char *leaf)
{
	g_autofree char *escaped = g_uri_escape_string(name, " !\"&'()*,:;<=>?@[]", true);
	return g_strdup_printf("%s/%s%s/%s", host_text(host, REMOTE_MQTT_PREFIX), kind, escaped,
			       leaf);
}

static void publish(struct mqtt *mqtt, const char *topic, const json_t *message, bool retain)
{
	g_autofree char *text = json_dumps(message, JSON_COMPACT | JSON_REAL_PRECISION(15));
	mosquitto_publish(mqtt->client, NULL, topic, strlen(text), text, AT_LEAST_ONCE, retain);
}

static json_t *read_status(const struct host *host)
{
	json_auto_t *reply = host_ask(host, "status");
	json_t *status = json_incref(json_object_get(reply, "result"));
	if (!status)
		status = json_pack("{ss sO}", "state", "frozen", "problems",
				   json_object_get(reply, "errors"));
	json_object_update_new(status, json_pack("{ss sb}", "name", host->name, "online", true));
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
	for (int64_t due = 0;;) {
		json_t *news = g_async_queue_timeout_pop(mqtt->news, LOOK_MICROSECONDS);
		for (; news; news = g_async_queue_try_pop(mqtt->news)) {
			json_object_update_new(additions, news);
			due = 0;
		}
		if (!mqtt->connected)
			continue;
		json_auto_t *status = read_status(mqtt->host);
		json_object_update(status, additions);
		if (clock_now() < due && !has_changed(status, published))
			continue;
		publish(mqtt, mqtt->status_topic, status, true);
		json_decref(published);
		published = json_incref(status);
		due = clock_now() + HEARTBEAT;
	}
	return NULL;
}

static void on_answer(void *data, json_t *reply)
{
	struct mqtt *mqtt = data;
	publish(mqtt, mqtt->result_topic, reply, false);
	json_object_del(reply, "result");
	g_async_queue_push(mqtt->news, json_pack("{so}", "last_command", reply));
}

/* The broker is told that the message came only after this, so a kill cannot lose an install. */
static void on_message(struct mosquitto *client, void *data,
		       const struct mosquitto_message *message)
{
	(void)client;
	struct mqtt *mqtt = data;
	if (!message->payloadlen)
		return; /* someone has cleared a retained command */
	const char *kind = message->topic + strlen(host_text(mqtt->host, REMOTE_MQTT_PREFIX));
	int narrowness = g_str_has_prefix(kind, "/unit/") ? 2 : g_str_has_prefix(kind, "/group/");
	orders_take(mqtt->orders, message->payload, message->payloadlen,
		    message->retain ? message->topic : NULL, narrowness);
}

static void subscribe(struct mqtt *mqtt, const char *kind, const char *name)
{
	g_autofree char *topic = topic_of(mqtt->host, kind, name, "command");
	mosquitto_subscribe_v5(mqtt->client, NULL, topic, AT_LEAST_ONCE,
			       MQTT_SUB_OPT_RETAIN_AS_PUBLISHED, NULL);
}

static void on_connect(struct mosquitto *client, void *data, int reason, int flags,
		       const mosquitto_property *properties)
{
	(void)flags, (void)properties;
	struct mqtt *mqtt = data;
	mqtt->refusal = reason;
	if (reason)
		return;
	orders_gather(mqtt->orders, true);
	g_auto(GStrv) groups = host_list(mqtt->host, REMOTE_GROUPS);
	subscribe(mqtt, "", "all");
	for (char **group = groups; *group; group++)
		subscribe(mqtt, "group/", *group);
	subscribe(mqtt, "unit/", mqtt->host->name);
	/* This changes nothing, but its answer follows the retained commands. */
	mosquitto_unsubscribe(client, NULL, mqtt->result_topic);
}

static void on_caught_up(struct mosquitto *client, void *data, int message_id)
{
	(void)client, (void)message_id;
	struct mqtt *mqtt = data;
	orders_gather(mqtt->orders, false);
	backoff_recover(&mqtt->backoff, clock_now());
	host_report("MQTT", NULL);
	mqtt->connected = true;
	g_async_queue_push(mqtt->news, json_object());
}

/* Returns, with the cause, once the connection has failed or ended. */
static void converse(struct mqtt *mqtt, struct error *error)
{
	struct endpoint broker;
	if (!remote_parse_broker(host_text(mqtt->host, REMOTE_MQTT), &broker, error))
		return;
	g_autofree char *authority = host_path(mqtt->host, REMOTE_AUTHORITY);
	if (broker.secure && !authority)
		mosquitto_int_option(mqtt->client, MOSQ_OPT_TLS_USE_OS_CERTS, true);
	if (broker.secure && authority &&
	    mosquitto_tls_set(mqtt->client, authority, NULL, NULL, NULL, NULL)) {
		error_set(error, "cannot read %s", authority);
		return;
	}
	mosquitto_property *properties = NULL;
	mosquitto_property_add_int32(&properties, MQTT_PROP_SESSION_EXPIRY_INTERVAL,
				     SESSION_SECONDS);
	mosquitto_property_add_int32(&properties, MQTT_PROP_MAXIMUM_PACKET_SIZE, MOST_PACKET_BYTES);
	mqtt->refusal = 0;
	int result = mosquitto_connect_bind_v5(mqtt->client, broker.host, broker.port,
					       KEEPALIVE_SECONDS, NULL, properties);
	while (!result)
		result = mosquitto_loop(mqtt->client, KEEPALIVE_SECONDS * 1000 / 6, 1);
	bool is_tls = result == MOSQ_ERR_TLS || (result == MOSQ_ERR_ERRNO && errno == EPROTO);
	error_set(error, "no connection to port %d of %s: %s", broker.port, broker.host,
		  mqtt->refusal ? mosquitto_reason_string(mqtt->refusal)
		  : is_tls ? "TLS failed; is the broker's certificate trusted, and the clock right?"
			   : mosquitto_strerror(result));
	mosquitto_property_free_all(&properties);
}

/* The library's own loop gives up for good on some errors, a failed handshake among them. */
static void *stay_connected(void *data)
{
	struct mqtt *mqtt = data;
	for (;;) {
		struct error error;
		converse(mqtt, &error);
		mqtt->connected = false;
		orders_gather(mqtt->orders, false);
		host_report("MQTT", error.text);
		/* Spread out, so that a fleet does not knock all at once. */
		int pause_ms = (int)(backoff_fail(&mqtt->backoff, clock_now()) / MILLISECOND);
		g_usleep(1000 * g_random_int_range(pause_ms, 2 * pause_ms));
	}
	return NULL;
}

static void set_will(struct mqtt *mqtt)
{
	json_auto_t *will = json_pack("{ss sb ss}", "name", mqtt->host->name, "online", false,
				      "state", "offline");
	g_autofree char *text = json_dumps(will, JSON_COMPACT);
	mosquitto_will_set(mqtt->client, mqtt->status_topic, strlen(text), text, AT_LEAST_ONCE,
			   true);
}

void mqtt_start(const struct host *host)
{
	mosquitto_lib_init();
	struct mqtt *mqtt = g_new(struct mqtt, 1);
	/* The broker keeps a session's subscriptions, so a change of groups must begin a new one.
	 */
	const char *groups = host_text(host, REMOTE_GROUPS);
	g_autofree char *edition = g_strdup_printf("%08x", g_str_hash(groups ? groups : ""));
	g_autofree char *id = topic_of(host, "", host->name, edition);
	*mqtt = (struct mqtt){
		.host = host,
		.client = mosquitto_new(id, false, mqtt),
		.status_topic = topic_of(host, "unit/", host->name, "status"),
		.result_topic = topic_of(host, "unit/", host->name, "result"),
		.backoff = {FIRST_PAUSE, LONGEST_PAUSE},
		.news = g_async_queue_new(),
	};
	if (!mqtt->client) {
		host_report("MQTT", "the unit's name or mqtt-prefix cannot be used in a topic");
		return;
	}
	mosquitto_threaded_set(mqtt->client, true);
	mosquitto_int_option(mqtt->client, MOSQ_OPT_PROTOCOL_VERSION, MQTT_PROTOCOL_V5);
	mosquitto_username_pw_set(mqtt->client, host_text(host, REMOTE_MQTT_USER),
				  host_text(host, REMOTE_MQTT_PASSWORD));
	mosquitto_connect_v5_callback_set(mqtt->client, on_connect);
	mosquitto_message_callback_set(mqtt->client, on_message);
	mosquitto_unsubscribe_callback_set(mqtt->client, on_caught_up);
	set_will(mqtt);
	mqtt->orders = orders_start(host, (struct order_listener){on_answer, mqtt});
	g_thread_unref(g_thread_new("mqtt", stay_connected, mqtt));
	g_thread_unref(g_thread_new("mqtt-status", publish_status, mqtt));
}
