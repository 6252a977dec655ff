#include "show/unit-remote.h"

#include <arpa/inet.h>
#include <glib.h>
#include <string.h>

bool remote_parse_listen(const char *text, struct endpoint *endpoint, struct error *error)
{
	bool bare_port = !text[strspn(text, "0123456789")];
	g_autofree char *uri = g_strconcat("http://", bare_port ? "localhost:" : "", text, NULL);
	g_autofree char *host = NULL;
	if (strpbrk(text, "/@?#") ||
	    !g_uri_split_network(uri, G_URI_FLAGS_NONE, NULL, &host, &endpoint->port, NULL) ||
	    endpoint->port < 1)
		return error_set(error, "expected an address and a port, such as 0.0.0.0:8443");
	g_strlcpy(endpoint->host, g_ascii_strcasecmp(host, "localhost") ? host : "127.0.0.1",
		  sizeof endpoint->host);

	struct in_addr v4;
	struct in6_addr v6;
	if (inet_pton(AF_INET, endpoint->host, &v4) == 1)
		endpoint->secure = ntohl(v4.s_addr) >> 24 != IN_LOOPBACKNET;
	else if (inet_pton(AF_INET6, endpoint->host, &v6) == 1)
		endpoint->secure = !IN6_IS_ADDR_LOOPBACK(&v6);
	else
		return error_set(error,
				 "expected an address in numbers; 0.0.0.0 means every network");
	return true;
}

bool remote_parse_broker(const char *text, struct endpoint *endpoint, struct error *error)
{
	if (strchr(text, '@'))
		return error_set(error,
				 "the name and password belong in mqtt-user and mqtt-password");
	g_autofree char *scheme = NULL, *host = NULL;
	if (!g_uri_split_network(text, G_URI_FLAGS_NONE, &scheme, &host, &endpoint->port, NULL) ||
	    !*host || (!g_str_equal(scheme, "mqtt") && !g_str_equal(scheme, "mqtts")))
		return error_set(error,
				 "expected mqtts://HOST or mqtt://HOST, with an optional :PORT");
	g_strlcpy(endpoint->host, host, sizeof endpoint->host);
	endpoint->secure = g_str_equal(scheme, "mqtts");
	if (endpoint->port < 1)
		endpoint->port = endpoint->secure ? 8883 : 1883;
	return true;
}

bool remote_parse_address(const char *text, struct endpoint *endpoint, struct error *error)
{
	g_autofree char *uri = g_strconcat("http://", text, NULL), *host = NULL;
	if (strpbrk(text, "/@?#% ") || !text[strspn(text, "0123456789")] ||
	    !g_uri_split_network(uri, G_URI_FLAGS_NONE, NULL, &host, &endpoint->port, NULL) ||
	    !*host || g_str_equal(host, "0.0.0.0") || g_str_equal(host, "::"))
		return error_set(
			error,
			"expected a name or an address that units can reach, and perhaps a port, such as desk.example:8444");
	g_strlcpy(endpoint->host, g_ascii_strcasecmp(host, "localhost") ? host : "127.0.0.1",
		  sizeof endpoint->host);
	endpoint->port = MAX(endpoint->port, 0);
	return true;
}

static bool check_address(const char *text, struct error *error)
{
	return !*text || remote_parse_address(text, &(struct endpoint){0}, error);
}

static bool check_listen(const char *text, struct error *error)
{
	return !*text || remote_parse_listen(text, &(struct endpoint){0}, error);
}

static bool check_broker(const char *text, struct error *error)
{
	return !*text || remote_parse_broker(text, &(struct endpoint){0}, error);
}

static bool check_prefix(const char *text, struct error *error)
{
	if (!*text || *text == '$' || strpbrk(text, "+#") || g_str_has_suffix(text, "/"))
		return error_set(error, "expected the start of a topic, such as museum/screens");
	return true;
}

const struct param remote_params[] = {
	[REMOTE_LISTEN] =
		{"listen", PARAM_TEXT, NULL,
		 "The admin page's address and port, such as 0.0.0.0:8443; off when left out.",
		 .check = check_listen, .label = "Address and port"},
	[REMOTE_PASSWORD] =
		{"password", PARAM_TEXT, NULL,
		 "Opens the admin page, which does not start without one; beyond loopback, one that is hard to guess.",
		 PARAM_SECRET},
	[REMOTE_CERTIFICATE] =
		{"certificate", PARAM_TEXT, NULL,
		 "A PEM file with the admin page's certificate; left out, the unit makes its own."},
	[REMOTE_PRIVATE_KEY] = {"private-key", PARAM_TEXT, NULL,
				"A PEM file with that certificate's key, if it is kept apart."},
	[REMOTE_HOSTNAMES] =
		{"hostnames", PARAM_TEXT, NULL,
		 "Further DNS names that the admin page answers to, separated by commas.",
		 .label = "Other host names"},
	/* Secret because people write passwords into URLs. */
	[REMOTE_MQTT] = {"mqtt", PARAM_TEXT, NULL,
			 "The broker, as mqtts://HOST or mqtt://HOST:PORT; off when left out.",
			 PARAM_SECRET, .check = check_broker, .label = "MQTT broker"},
	[REMOTE_MQTT_USER] = {"mqtt-user", PARAM_TEXT, NULL, "The unit's user name at the broker.",
			      .label = "MQTT user"},
	[REMOTE_MQTT_PASSWORD] = {"mqtt-password", PARAM_TEXT, NULL,
				  "The unit's password at the broker.", PARAM_SECRET,
				  .label = "MQTT password"},
	[REMOTE_MQTT_PREFIX] = {"mqtt-prefix", PARAM_TEXT, "vitrine",
				"What every MQTT topic starts with.", .check = check_prefix,
				.label = "MQTT topic prefix"},
	[REMOTE_GROUPS] = {"groups", PARAM_TEXT, NULL,
			   "The groups whose MQTT commands this unit obeys, separated by commas."},
	[REMOTE_AUTHORITY] =
		{"authority", PARAM_TEXT, NULL,
		 "A PEM file of the authorities trusted for the broker and for downloads, in place of the system's.",
		 .label = "Trusted authorities"},
	[REMOTE_FLEET_ADDRESS] =
		{"fleet-address", PARAM_TEXT, NULL,
		 "For `vitrine fleet`: where units fetch shows from it, as HOST or HOST:PORT; left out, it finds its own address.",
		 .check = check_address, .label = "Address for downloads"},
	{0},
};
