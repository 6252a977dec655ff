#include "programs/vitrine-fleet/depot.h"

#include <gio/gio.h>
#include <gnutls/abstract.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdatomic.h>
#include <unistd.h>

#include "base/descriptor.h"
#include "programs/vitrine-fleet/parcel.h"
#include "web/certificate.h"
#include "web/exchange.h"

enum {
	USUAL_PORT = 8444,
	/* Each takes two descriptors, and the MQTT library cannot use one beyond 1,023. The others
	 * wait their turn in the kernel's queue. */
	MOST_AT_ONCE = 256,
	MOST_QUEUED = 4096,
	GREETING_SECONDS = 10,
	STALL_SECONDS = 300,
	/* With a full buffer of megabytes, a slow download would look like a stalled one. */
	MOST_UNSENT_BYTES = 128 << 10,
	TLS_HANDSHAKE = 0x16,
};

struct depot {
	const struct host *host;
	const struct cabinet *cabinet;
	char *certificate, *key, *pin, *url;
	struct MHD_Daemon *plain, *secure;
	atomic_int connections;

	GSocket *listener;
	char *address;
	GThread *porter;
	atomic_bool closing;
};

static enum MHD_Result on_request(void *data, struct MHD_Connection *connection, const char *path,
				  const char *method, const char *version G_GNUC_UNUSED,
				  const char *bytes G_GNUC_UNUSED, size_t *size G_GNUC_UNUSED,
				  void **state G_GNUC_UNUSED)
{
	const struct depot *depot = data;
	int file = g_str_equal(method, "GET") && *path == '/'
			   ? parcel_open(depot->cabinet, path + 1)
			   : -1;
	if (file >= 0)
		MHD_set_connection_option(connection, MHD_CONNECTION_OPTION_TIMEOUT, STALL_SECONDS);
	struct answer answer =
		file >= 0 ? answer_file("application/zip", file)
			  : answer_refusal(MHD_HTTP_NOT_FOUND, "there is nothing at this address");
	MHD_add_response_header(answer.response, "Connection", "close");
	enum MHD_Result result = MHD_queue_response(connection, answer.status, answer.response);
	MHD_destroy_response(answer.response);
	return result;
}

static void on_connection(void *data, struct MHD_Connection *connection G_GNUC_UNUSED,
			  void **state G_GNUC_UNUSED, enum MHD_ConnectionNotificationCode what)
{
	((struct depot *)data)->connections -= what == MHD_CONNECTION_NOTIFY_CLOSED;
}

static struct MHD_Daemon *start_server(struct depot *depot, bool secure)
{
	struct MHD_OptionItem options[] = {
		{MHD_OPTION_CONNECTION_LIMIT, 2 * MOST_AT_ONCE},
		{MHD_OPTION_CONNECTION_TIMEOUT, GREETING_SECONDS},
		{secure ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, depot->certificate},
		{MHD_OPTION_HTTPS_MEM_KEY, 0, depot->key},
		{MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
		{MHD_OPTION_END},
	};
	unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_NO_LISTEN_SOCKET | MHD_USE_ITC |
			 (secure ? MHD_USE_TLS : 0);
	return MHD_start_daemon(flags, 0, NULL, NULL, on_request, depot,
				MHD_OPTION_NOTIFY_CONNECTION, on_connection, depot,
				MHD_OPTION_ARRAY, options, MHD_OPTION_END);
}

static char *pin_of(char *certificate)
{
	gnutls_pubkey_t key;
	gnutls_pubkey_init(&key);
	gnutls_datum_t der = {0};
	if (!gnutls_pubkey_import_x509_raw(
		    key, &(gnutls_datum_t){(guchar *)certificate, strlen(certificate)},
		    GNUTLS_X509_FMT_PEM, 0))
		gnutls_pubkey_export2(key, GNUTLS_X509_FMT_DER, &der);
	guchar sum[32];
	g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
	g_checksum_update(checksum, der.data, der.size);
	g_checksum_get_digest(checksum, sum, &(gsize){sizeof sum});
	gnutls_free(der.data);
	gnutls_pubkey_deinit(key);
	g_autofree char *text = g_base64_encode(sum, sizeof sum);
	return g_strconcat("sha256//", text, NULL);
}

static bool start_servers(struct depot *depot, const char *address, struct error *error)
{
	if (!depot->pin) {
		g_clear_pointer(&depot->certificate, g_free);
		g_clear_pointer(&depot->key, g_free);
		if (!certificate_load(depot->host, address, &depot->certificate, &depot->key,
				      error))
			return false;
		depot->pin = pin_of(depot->certificate);
	}
	depot->plain = depot->plain ? depot->plain : start_server(depot, false);
	depot->secure = depot->secure ? depot->secure : start_server(depot, true);
	return (depot->plain && depot->secure) || error_set(error, "its server does not start");
}

/* The kernel gives a connection once its first byte is there, and that tells which it speaks. */
static void *let_in(void *data)
{
	struct depot *depot = data;
	while (!depot->closing) {
		struct sockaddr_storage peer;
		socklen_t size = sizeof peer;
		struct pollfd door = {g_socket_get_fd(depot->listener), POLLIN};
		auto_close int client =
			depot->connections < MOST_AT_ONCE && poll(&door, 1, -1) == 1
				? accept4(door.fd, (struct sockaddr *)&peer, &size, SOCK_CLOEXEC)
				: -1;
		uint8_t first;
		if (client < 0)
			g_usleep(10000);
		if (client < 0 || recv(client, &first, 1, MSG_PEEK | MSG_DONTWAIT) != 1)
			continue;
		setsockopt(client, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){MOST_UNSENT_BYTES},
			   sizeof(int));
		depot->connections +=
			MHD_add_connection(first == TLS_HANDSHAKE ? depot->secure : depot->plain,
					   g_steal_fd(&client), (struct sockaddr *)&peer,
					   size) == MHD_YES;
	}
	return NULL;
}

static bool is_own(GInetAddress *address)
{
	g_autoptr(GSocketAddress) any_port = g_inet_socket_address_new(address, 0);
	g_autoptr(GSocket) probe =
		g_socket_new(g_inet_address_get_family(address), G_SOCKET_TYPE_STREAM, 0, NULL);
	return probe && g_socket_bind(probe, any_port, false, NULL);
}

/* On that address alone if it is this machine's; else everywhere, since a name or a router may lead
 * to any of them. */
static GSocket *listen_for(const char *name, int port, struct error *error)
{
	g_autoptr(GInetAddress) given = g_inet_address_new_from_string(name);
	GSocketFamily family = given ? g_inet_address_get_family(given) : G_SOCKET_FAMILY_IPV4;
	g_autoptr(GInetAddress) own =
		given && is_own(given) ? g_object_ref(given) : g_inet_address_new_any(family);
	g_autoptr(GSocketAddress) address = g_inet_socket_address_new(own, port);
	g_autoptr(GError) failure = NULL;
	g_autoptr(GSocket) listener = g_socket_new(family, G_SOCKET_TYPE_STREAM, 0, &failure);
	if (listener) {
		g_socket_set_listen_backlog(listener, MOST_QUEUED);
		g_socket_set_option(listener, IPPROTO_TCP, TCP_DEFER_ACCEPT, GREETING_SECONDS,
				    NULL);
		if (g_socket_bind(listener, address, true, &failure) &&
		    g_socket_listen(listener, &failure))
			return g_steal_pointer(&listener);
	}
	error_set(error, "%s", failure->message);
	return NULL;
}

struct depot *depot_create(const struct host *host, const struct cabinet *cabinet)
{
	return g_memdup2(&(struct depot){host, cabinet}, sizeof(struct depot));
}

bool depot_open(struct depot *depot, const char *address, struct error *error)
{
	struct endpoint at = {0};
	const char *given = host_text(depot->host, REMOTE_FLEET_ADDRESS);
	if (!given || !remote_parse_address(given, &at, error))
		g_strlcpy(at.host, address, sizeof at.host);
	if (!g_strcmp0(at.host, depot->address))
		return true;
	depot_close(depot);
	if (start_servers(depot, at.host, error)) {
		depot->listener = listen_for(at.host, at.port ? at.port : USUAL_PORT, error);
		if (!depot->listener && !at.port)
			depot->listener = listen_for(at.host, 0, error);
	}
	if (!depot->listener)
		return error_prefix(error, "shows cannot be offered to the screens: ");
	g_autoptr(GSocketAddress) bound = g_socket_get_local_address(depot->listener, NULL);
	depot->url = g_uri_join(G_URI_FLAGS_NONE, "http", NULL, at.host,
				g_inet_socket_address_get_port(G_INET_SOCKET_ADDRESS(bound)), "/",
				NULL, NULL);
	depot->address = g_strdup(at.host);
	depot->closing = false;
	depot->porter = g_thread_new("depot", let_in, depot);
	return true;
}

/* Downloads that have begun go on. */
void depot_close(struct depot *depot)
{
	if (!depot->listener)
		return;
	depot->closing = true;
	shutdown(g_socket_get_fd(depot->listener), SHUT_RDWR);
	g_thread_join(depot->porter);
	g_clear_object(&depot->listener);
	g_clear_pointer(&depot->address, g_free);
	g_clear_pointer(&depot->url, g_free);
}

const char *depot_url(const struct depot *depot)
{
	return depot->url;
}

const char *depot_pin(const struct depot *depot)
{
	return depot->pin;
}
