/* The [remote] section of unit.ini: the admin page and MQTT. */
#pragma once

#include "base/param.h"

enum {
	REMOTE_LISTEN,
	REMOTE_PASSWORD,
	REMOTE_CERTIFICATE,
	REMOTE_PRIVATE_KEY,
	REMOTE_HOSTNAMES,
	REMOTE_MQTT,
	REMOTE_MQTT_USER,
	REMOTE_MQTT_PASSWORD,
	REMOTE_MQTT_PREFIX,
	REMOTE_GROUPS,
	REMOTE_AUTHORITY,
	REMOTE_FLEET_ADDRESS,
};

extern const struct param remote_params[];

struct endpoint {
	char host[256]; /* with no brackets */
	int port;
	bool secure;
};

/* "8080", "ADDRESS:8080" or "[ADDRESS]:8080". It is `secure` beyond loopback. */
bool remote_parse_listen(const char *text, struct endpoint *endpoint, struct error *error);
/* "mqtt://HOST[:PORT]" or "mqtts://HOST[:PORT]" */
bool remote_parse_broker(const char *text, struct endpoint *endpoint, struct error *error);
/* "HOST" or "HOST:PORT"; with none, the port is 0. */
bool remote_parse_address(const char *text, struct endpoint *endpoint, struct error *error);
