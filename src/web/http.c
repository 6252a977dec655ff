#include "web/http.h"

#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>

#include "base/descriptor.h"
#include "base/embedded.h"
#include "base/log.h"
#include "base/password.h"
#include "base/path.h"
#include "control/verbs.h"
#include "web/access.h"
#include "web/certificate.h"
#include "web/jobs.h"

#define SCRIPT_TYPE "text/javascript; charset=utf-8"
#define SORTABLE "/usr/share/javascript/sortable/Sortable.min.js"

enum {
	MOST_CONNECTIONS = 96,
	MOST_CONNECTIONS_EACH = 24, /* a browser opens six */
	IDLE_SECONDS = 20,
	MOST_SMALL_BYTES = 32 << 10,
	MOST_TEXT_BYTES = 8 << 20,
};

struct service {
	struct site site;
	struct access *access;
};

static const char *const safety_headers[][2] = {
	{"Content-Security-Policy",
	 "default-src 'self'; img-src 'self' blob:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
	{"X-Content-Type-Options", "nosniff"},
	{"Cross-Origin-Resource-Policy", "same-origin"},
	{"Referrer-Policy", "same-origin"},
	{"Cache-Control", "no-store"},
};

static enum MHD_Result send_answer(struct MHD_Connection *connection, struct answer answer)
{
	for (size_t i = 0; i < G_N_ELEMENTS(safety_headers); i++)
		MHD_add_response_header(answer.response, safety_headers[i][0],
					safety_headers[i][1]);
	enum MHD_Result result = MHD_queue_response(connection, answer.status, answer.response);
	MHD_destroy_response(answer.response);
	return result;
}

/* The page's own files are the same on every unit, and need no password. */
static struct answer serve_file(const struct service *service, const char *path)
{
	int library = g_str_equal(path, "/sortable.js") ? open(SORTABLE, O_RDONLY | O_CLOEXEC) : -1;
	if (library >= 0)
		return answer_file(SCRIPT_TYPE, library);
	const struct embedded_file *file =
		*path == '/'
			? embedded_find(embedded_admin, path[1] ? path + 1 : service->site.page)
			: NULL;
	if (!file)
		return answer_refusal(MHD_HTTP_NOT_FOUND, "there is nothing at this address");
	const char *type = path_has_extension(path, "js")     ? SCRIPT_TYPE
			   : path_has_extension(path, "css")  ? "text/css; charset=utf-8"
			   : path_has_extension(path, "svg")  ? "image/svg+xml"
			   : path_has_extension(path, "webp") ? "image/webp"
							      : "text/html; charset=utf-8";
	return answer_bytes(type, file->bytes, file->size);
}

static struct answer serve_login(struct exchange *exchange)
{
	g_autofree char *token = access_open_session(exchange->data);
	return answer_reply(reply_success(json_string(token)));
}

static struct answer serve_logout(struct exchange *exchange)
{
	access_close_session(exchange->data, exchange_header(exchange, "Authorization"));
	return answer_reply(reply_success(NULL));
}

static struct answer serve_abandon(struct exchange *exchange)
{
	access_abandon_session(exchange->data, exchange->body->str);
	return answer_reply(reply_success(NULL));
}

static struct answer serve_ticket(struct exchange *exchange)
{
	g_autofree char *ticket = access_issue_ticket(exchange->data, exchange->body->str);
	return answer_reply(reply_success(json_string(ticket)));
}

static const struct route porch[] = {
	{"POST", "/api/abandon", serve_abandon},
	{0},
};

static const struct route door[] = {
	{"POST", "/api/login", serve_login},
	{"POST", "/api/logout", serve_logout},
	{"POST", "/api/ticket", serve_ticket},
	{0},
};

/* Leaves the route in the exchange; one of another method, if there is no better. */
static bool find_route(struct exchange *exchange, const struct wing *wings, const char *method,
		       const char *path)
{
	for (; wings && wings->routes; wings++) {
		for (const struct route *route = wings->routes; route->path; route++) {
			if (!g_str_equal(path, route->path) ||
			    (exchange->route && !g_str_equal(method, route->method)))
				continue;
			exchange->route = route;
			exchange->data = wings->data;
		}
	}
	return exchange->route;
}

/* These give an answer with no status to let the request through. */
static struct answer guard_entry(const struct service *service, struct exchange *exchange)
{
	if (access_is_cross_site(exchange_header(exchange, "Host"),
				 exchange_header(exchange, "Origin"),
				 exchange_header(exchange, "Sec-Fetch-Site")))
		return answer_refusal(MHD_HTTP_FORBIDDEN, "requests from other sites are refused");
	const struct sockaddr *peer =
		MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CLIENT_ADDRESS)
			->client_addr;
	switch (access_admit(service->access, peer, exchange_header(exchange, "Authorization"))) {
	case ADMITTED:
		if (service->site.admitted)
			service->site.admitted();
		return (struct answer){0};
	case TOO_MANY_GUESSES:
		return answer_refusal(MHD_HTTP_TOO_MANY_REQUESTS,
				      "Too many wrong passwords. Wait a moment.");
	default:
		break;
	}
	struct answer answer =
		answer_refusal(MHD_HTTP_UNAUTHORIZED, "The password is wrong or missing.");
	/* For the page, a challenge would bring up the browser's own dialogue. */
	if (!exchange_header(exchange, "Vitrine-Page"))
		MHD_add_response_header(answer.response, "WWW-Authenticate",
					"Basic realm=\"Vitrine\", charset=\"UTF-8\"");
	return answer;
}

static struct answer guard_size(struct exchange *exchange)
{
	if (exchange_header(exchange, "Transfer-Encoding"))
		return answer_refusal(MHD_HTTP_LENGTH_REQUIRED, "the request must give its length");
	const char *length = exchange_header(exchange, "Content-Length");
	uint64_t size = length ? g_ascii_strtoull(length, NULL, 10) : 0;
	struct error error;
	if (exchange->route->body == BODY_FILE && !(exchange->spool = spool_create(size, &error))) {
		jobs_refuse(exchange, error.text);
		return answer_refusal(MHD_HTTP_CONTENT_TOO_LARGE, error.text);
	}
	bool is_text = exchange->route->body == BODY_TEXT;
	if (!exchange->spool && size > (is_text ? MOST_TEXT_BYTES : MOST_SMALL_BYTES))
		return answer_refusal(MHD_HTTP_CONTENT_TOO_LARGE,
				      is_text ? "the request is longer than 8 MiB"
					      : "the request is longer than 32 KiB");
	return (struct answer){0};
}

/* Decides from the headers alone, so that a stranger's body is never read. */
static struct answer begin(const struct service *service, struct exchange *exchange,
			   const char *method, const char *path)
{
	if (!access_knows_host(service->access, exchange_header(exchange, "Host")))
		return answer_refusal(
			MHD_HTTP_FORBIDDEN,
			"this unit does not go by that name; use its address in numbers, or add the name to hostnames in unit.ini");
	const struct wing own[] = {{door, service->access}, {0}};
	const struct wing own_open[] = {{porch, service->access}, {0}};
	bool is_open = find_route(exchange, own_open, method, path);
	bool found = is_open || find_route(exchange, own, method, path) ||
		     find_route(exchange, service->site.wings, method, path);
	if (!found && !g_str_has_prefix(path, "/api/"))
		return serve_file(service, path);
	is_open |= g_str_equal(method, "GET") &&
		   access_take_ticket(service->access, exchange_query(exchange, "ticket"), path);
	struct answer refusal = is_open ? (struct answer){0} : guard_entry(service, exchange);
	if (refusal.status)
		return refusal;
	if (!found)
		return serve_file(service, path);
	if (!g_str_equal(method, exchange->route->method))
		return answer_refusal(MHD_HTTP_METHOD_NOT_ALLOWED, "not with this method");
	return guard_size(exchange);
}

static enum MHD_Result on_request(void *service, struct MHD_Connection *connection,
				  const char *path, const char *method, const char *version,
				  const char *bytes, size_t *size, void **state)
{
	(void)version;
	struct exchange *exchange = *state;
	if (!exchange) {
		*state = exchange = g_new(struct exchange, 1);
		*exchange = (struct exchange){connection, .body = g_string_new(NULL)};
		struct answer early = begin(service, exchange, method, path);
		return early.status ? send_answer(connection, early) : MHD_YES;
	}
	bool troubled = *exchange->trouble.text;
	if (!*size)
		return send_answer(connection,
				   troubled ? answer_refusal(MHD_HTTP_INSUFFICIENT_STORAGE,
							     exchange->trouble.text)
					    : exchange->route->serve(exchange));
	if (!exchange->spool)
		g_string_append_len(exchange->body, bytes, *size);
	else if (!troubled)
		spool_write(exchange->spool, bytes, *size, &exchange->trouble);
	*size = 0;
	return MHD_YES;
}

static void on_finished(void *data, struct MHD_Connection *connection, void **state,
			enum MHD_RequestTerminationCode reason)
{
	(void)data, (void)connection, (void)reason;
	g_autofree struct exchange *exchange = g_steal_pointer(state);
	if (!exchange)
		return;
	spool_destroy(exchange->spool);
	g_string_free(exchange->body, true);
}

static int open_port(const struct endpoint *at, struct error *error)
{
	g_autofree char *port = g_strdup_printf("%d", at->port);
	struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM}, *address;
	if (getaddrinfo(at->host, port, &hints, &address)) {
		error_set(error, "%s is not an address", at->host);
		return -1;
	}
	int listener = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
	setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
	if (bind(listener, address->ai_addr, address->ai_addrlen) ||
	    listen(listener, MOST_CONNECTIONS)) {
		error_set(error, "cannot listen on port %d of %s: %m", at->port, at->host);
		close_file(&listener);
	}
	freeaddrinfo(address);
	return listener;
}

bool http_start(const struct host *host, struct site site, struct error *error)
{
	struct endpoint at;
	if (!host_text(host, REMOTE_PASSWORD))
		return error_set(error, "it stays off until [remote] in unit.ini gives a password");
	if (!remote_parse_listen(host_text(host, REMOTE_LISTEN), &at, error))
		return false;
	const char *weakness =
		at.secure ? password_weakness(host_text(host, REMOTE_PASSWORD), host->name) : NULL;
	if (weakness)
		return error_set(
			error,
			"it stays off, as the password in unit.ini %s and could be guessed; choose a few unrelated words of your own",
			weakness);
	at.secure |= host_text(host, REMOTE_CERTIFICATE) != NULL;
	auto_close int listener = open_port(&at, error);
	/* The library keeps pointers to these. */
	static char *certificate, *key;
	static struct service service;
	g_clear_pointer(&certificate, g_free);
	g_clear_pointer(&key, g_free);
	if (listener < 0 ||
	    (at.secure && !certificate_load(host, at.host, &certificate, &key, error)))
		return false;
	if (!service.access)
		service = (struct service){site, access_create(host)};

	struct MHD_OptionItem options[] = {
		{MHD_OPTION_LISTEN_SOCKET, g_steal_fd(&listener)},
		{MHD_OPTION_CONNECTION_LIMIT, MOST_CONNECTIONS},
		{MHD_OPTION_PER_IP_CONNECTION_LIMIT, MOST_CONNECTIONS_EACH},
		{MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS},
		{at.secure ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, certificate},
		{MHD_OPTION_HTTPS_MEM_KEY, 0, key},
		{MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
		{MHD_OPTION_END},
	};
	/* A thread for each connection, so that a request may simply wait for the player. */
	unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION |
			 MHD_USE_ITC | (at.secure ? MHD_USE_TLS : 0);
	if (!MHD_start_daemon(flags, 0, NULL, NULL, on_request, &service,
			      MHD_OPTION_NOTIFY_COMPLETED, on_finished, NULL, MHD_OPTION_ARRAY,
			      options, MHD_OPTION_END))
		return error_set(error, "cannot start its server");
	g_autofree char *address = g_uri_join(G_URI_FLAGS_NONE, at.secure ? "https" : "http", NULL,
					      at.host, at.port, "/", NULL, NULL);
	log_info("%s: at %s", site.title, address);
	return true;
}
