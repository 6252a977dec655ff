#include "web/broker.h"

#include <errno.h>
#include <stdatomic.h>

#include "base/backoff.h"
#include "base/clock.h"

#define FIRST_PAUSE (SECOND / 4)
#define LONGEST_PAUSE (15 * SECOND)

struct broker {
	const struct host *host;
	struct broker_spec spec;
	struct mosquitto *client;
	int refusal; /* the broker's reason, for the last attempt */
	struct backoff backoff;
	GThread *thread;
	atomic_int pings; /* with no answer yet */
	atomic_bool leaving;
	bool catching_up, has_left, reserving;
};

/* A name stays one level of a topic, and never becomes a wildcard. */
char *broker_topic(const struct host *host, const char *kind, const char *name, const char *leaf)
{
	g_autofree char *escaped = g_uri_escape_string(name, " !\"&'()*,:;<=>?@[]", true);
	return g_strdup_printf("%s/%s%s/%s", host_text(host, REMOTE_MQTT_PREFIX), kind, escaped,
			       leaf);
}

char *broker_name_in(const struct host *host, const char *topic, const char *kind, const char *leaf)
{
	size_t before = strlen(host_text(host, REMOTE_MQTT_PREFIX)) + 1 + strlen(kind);
	size_t after = 1 + strlen(leaf), length = strlen(topic);
	if (length <= before + after || !g_str_has_suffix(topic, leaf))
		return NULL;
	g_autofree char *name =
		g_uri_unescape_segment(topic + before, topic + length - after, NULL);
	if (!name || !g_utf8_validate(name, -1, NULL))
		return NULL;
	g_autofree char *again = broker_topic(host, kind, name, leaf);
	return g_str_equal(again, topic) ? g_steal_pointer(&name) : NULL;
}

void broker_subscribe(struct broker *broker, const char *topic, bool assured)
{
	mosquitto_subscribe_v5(broker->client, NULL, topic, assured,
			       MQTT_SUB_OPT_RETAIN_AS_PUBLISHED, NULL);
}

int broker_send(struct broker *broker, const char *topic, const void *bytes, size_t size,
		struct delivery delivery)
{
	mosquitto_property *properties = NULL;
	if (delivery.expiry_seconds)
		mosquitto_property_add_int32(&properties, MQTT_PROP_MESSAGE_EXPIRY_INTERVAL,
					     delivery.expiry_seconds);
	int sent = 0;
	int result = mosquitto_publish_v5(broker->client, &sent, topic, size, bytes,
					  delivery.assured, delivery.retained, properties);
	mosquitto_property_free_all(&properties);
	/* The library holds an assured message for the next connection. */
	return !result || (result == MOSQ_ERR_NO_CONN && delivery.assured) ? sent : 0;
}

int broker_send_json(struct broker *broker, const char *topic, const json_t *message,
		     struct delivery delivery)
{
	g_autofree char *text = json_dumps(message, JSON_COMPACT | JSON_REAL_PRECISION(15));
	return broker_send(broker, topic, text, strlen(text), delivery);
}

int broker_socket(struct broker *broker)
{
	return mosquitto_socket(broker->client);
}

/* This changes nothing, but its answer follows all that came before it. */
void broker_ping(struct broker *broker)
{
	broker->pings++;
	mosquitto_unsubscribe(broker->client, NULL, host_text(broker->host, REMOTE_MQTT_PREFIX));
}

static void say_goodbye(struct broker *broker)
{
	mosquitto_property *properties = NULL;
	mosquitto_property_add_int32(&properties, MQTT_PROP_SESSION_EXPIRY_INTERVAL,
				     broker->reserving ? broker->spec.session_seconds : 0);
	broker->has_left = !mosquitto_disconnect_v5(broker->client, 0, properties);
	mosquitto_property_free_all(&properties);
}

static void on_connect(struct mosquitto *client G_GNUC_UNUSED, void *data, int reason,
		       int flags G_GNUC_UNUSED, const mosquitto_property *properties G_GNUC_UNUSED)
{
	struct broker *broker = data;
	broker->refusal = reason;
	if (reason)
		return;
	broker->spec.subscribe(broker->spec.data);
	broker->catching_up = true;
	broker->pings = 0;
	broker_ping(broker);
}

static void on_unsubscribed(struct mosquitto *client G_GNUC_UNUSED, void *data,
			    int sent G_GNUC_UNUSED)
{
	struct broker *broker = data;
	backoff_recover(&broker->backoff, clock_now());
	if (--broker->pings <= 0 && broker->leaving)
		say_goodbye(broker);
	else if (broker->catching_up)
		broker->spec.caught_up(broker->spec.data);
	else if (broker->spec.answered)
		broker->spec.answered(broker->spec.data);
	broker->catching_up = false;
}

static void on_message(struct mosquitto *client G_GNUC_UNUSED, void *data,
		       const struct mosquitto_message *message)
{
	const struct broker *broker = data;
	if (!broker->reserving)
		broker->spec.message(broker->spec.data, message);
}

static void on_published(struct mosquitto *client G_GNUC_UNUSED, void *data, int sent, int reason,
			 const mosquitto_property *properties G_GNUC_UNUSED)
{
	const struct broker *broker = data;
	if (broker->spec.delivered)
		broker->spec.delivered(
			broker->spec.data, sent,
			reason >= MQTT_RC_UNSPECIFIED ? mosquitto_reason_string(reason) : NULL);
}

/* Returns, with the cause, once the connection has failed or ended. */
static void converse(struct broker *broker, struct error *error)
{
	struct endpoint at;
	if (!remote_parse_broker(host_text(broker->host, REMOTE_MQTT), &at, error))
		return;
	g_autofree char *authority = host_path(broker->host, REMOTE_AUTHORITY);
	if (at.secure && !authority)
		mosquitto_int_option(broker->client, MOSQ_OPT_TLS_USE_OS_CERTS, true);
	if (at.secure && authority &&
	    mosquitto_tls_set(broker->client, authority, NULL, NULL, NULL, NULL)) {
		error_set(error, "cannot read %s", authority);
		return;
	}
	const struct broker_spec *spec = &broker->spec;
	mosquitto_property *properties = NULL;
	mosquitto_property_add_int32(&properties, MQTT_PROP_SESSION_EXPIRY_INTERVAL,
				     spec->session_seconds);
	mosquitto_property_add_int32(&properties, MQTT_PROP_MAXIMUM_PACKET_SIZE,
				     spec->most_packet_bytes);
	/* Or a broker would queue a burst, and drop what its queue cannot hold. */
	mosquitto_property_add_int16(&properties, MQTT_PROP_RECEIVE_MAXIMUM, UINT16_MAX);
	broker->refusal = 0;
	int result = mosquitto_connect_bind_v5(broker->client, at.host, at.port,
					       spec->keepalive_seconds, NULL, properties);
	while (!result)
		result = mosquitto_loop(broker->client, spec->keepalive_seconds * 1000 / 6, 1);
	bool is_tls = result == MOSQ_ERR_TLS || (result == MOSQ_ERR_ERRNO && errno == EPROTO);
	error_set(error, "no connection to port %d of %s: %s", at.port, at.host,
		  broker->refusal ? mosquitto_reason_string(broker->refusal)
		  : is_tls ? "TLS failed; is the broker's certificate trusted, and the clock right?"
		  : result == MOSQ_ERR_KEEPALIVE ? "the broker has fallen silent"
						 : mosquitto_strerror(result));
	mosquitto_property_free_all(&properties);
}

/* The library's own loop gives up for good on some errors, a failed handshake among them. */
static void *stay_connected(void *data)
{
	struct broker *broker = data;
	while (!broker->leaving) {
		struct error error;
		converse(broker, &error);
		if (broker->leaving)
			break;
		broker->spec.lost(broker->spec.data, error.text);
		/* Spread out, so that a fleet does not knock all at once. */
		int pause_ms = (int)(backoff_fail(&broker->backoff, clock_now()) / MILLISECOND);
		g_usleep(1000 * g_random_int_range(pause_ms, 2 * pause_ms));
	}
	return NULL;
}

struct broker *broker_create(const struct host *host, struct broker_spec spec)
{
	mosquitto_lib_init();
	struct broker *broker = g_new(struct broker, 1);
	struct mosquitto *client = mosquitto_new(spec.id, false, broker);
	if (!client) {
		g_free(broker);
		return NULL;
	}
	*broker = (struct broker){host, spec, client, .backoff = {FIRST_PAUSE, LONGEST_PAUSE}};
	mosquitto_threaded_set(client, true);
	mosquitto_int_option(client, MOSQ_OPT_PROTOCOL_VERSION, MQTT_PROTOCOL_V5);
	mosquitto_username_pw_set(client, host_text(host, REMOTE_MQTT_USER),
				  host_text(host, REMOTE_MQTT_PASSWORD));
	mosquitto_connect_v5_callback_set(client, on_connect);
	mosquitto_message_callback_set(client, on_message);
	mosquitto_unsubscribe_callback_set(client, on_unsubscribed);
	mosquitto_publish_v5_callback_set(client, on_published);
	return broker;
}

void broker_set_will(struct broker *broker, const char *topic, const json_t *message)
{
	g_autofree char *text = json_dumps(message, JSON_COMPACT);
	mosquitto_will_set(broker->client, topic, strlen(text), text, 1, true);
}

void broker_start(struct broker *broker)
{
	broker->thread = g_thread_new("mqtt", stay_connected, broker);
}

bool broker_leave(struct broker *broker)
{
	broker->leaving = true;
	broker_ping(broker);
	g_thread_join(broker->thread);
	return broker->has_left;
}

void broker_reserve(struct broker *broker)
{
	broker->leaving = broker->reserving = true;
	converse(broker, &(struct error){0});
}

void broker_destroy(struct broker *broker)
{
	if (broker)
		mosquitto_destroy(broker->client);
	g_free(broker);
}
