#include "programs/vitrine-admin/routes.h"

#include "control/verbs.h"
#include "programs/vitrine-admin/metrics.h"

const char *exchange_header(const struct exchange *exchange, const char *name)
{
	return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

struct answer answer_bytes(const char *type, const void *bytes, size_t size)
{
	struct MHD_Response *response =
		MHD_create_response_from_buffer(size, (void *)bytes, MHD_RESPMEM_MUST_COPY);
	MHD_add_response_header(response, "Content-Type", type);
	return (struct answer){size ? MHD_HTTP_OK : MHD_HTTP_NO_CONTENT, response};
}

/* Takes the reference. */
static struct answer answer_json(unsigned status, json_t *value)
{
	g_autofree char *text = json_dumps(value, JSON_REAL_PRECISION(15));
	struct answer answer = answer_bytes("application/json", text, strlen(text));
	json_decref(value);
	answer.status = status;
	return answer;
}

struct answer answer_refusal(unsigned status, const char *cause)
{
	return answer_json(status, reply_failure(cause));
}

static struct answer answer_reply(json_t *reply)
{
	return answer_json(reply_is_ok(reply)                      ? MHD_HTTP_OK
			   : json_object_get(reply, "unreachable") ? MHD_HTTP_SERVICE_UNAVAILABLE
								   : MHD_HTTP_BAD_REQUEST,
			   reply);
}

/* The path ends with the verb. */
static struct answer serve_question(struct exchange *exchange)
{
	json_auto_t *reply =
		host_ask(exchange->service->host, strrchr(exchange->route->path, '/') + 1);
	json_t *result = json_object_get(reply, "result");
	return result ? answer_json(MHD_HTTP_OK, json_incref(result))
		      : answer_reply(json_incref(reply));
}

static struct answer serve_command(struct exchange *exchange)
{
	json_auto_t *request = json_loadb(exchange->body->str, exchange->body->len, 0, NULL);
	return answer_reply(host_command(exchange->service->host, request));
}

static struct answer serve_install(struct exchange *exchange)
{
	json_t *reply = spool_install(exchange->spool, exchange->service->host);
	g_clear_pointer(&exchange->spool, spool_destroy);
	return answer_reply(reply);
}

static struct answer serve_screen(struct exchange *exchange)
{
	const char *after =
		MHD_lookup_connection_value(exchange->connection, MHD_GET_ARGUMENT_KIND, "after");
	int64_t frame = after ? g_ascii_strtoll(after, NULL, 10) : -1;
	g_autoptr(GBytes) jpeg =
		screen_await(&exchange->service->screen, exchange->service->host, &frame);
	size_t size = 0;
	const void *bytes = jpeg ? g_bytes_get_data(jpeg, &size) : "";
	struct answer answer = answer_bytes("image/jpeg", bytes, size);
	g_autofree char *number = g_strdup_printf("%" G_GINT64_FORMAT, frame);
	MHD_add_response_header(answer.response, "Vitrine-Frame", number);
	return answer;
}

static struct answer serve_metrics(struct exchange *exchange)
{
	const struct host *host = exchange->service->host;
	json_auto_t *reply = host_ask(host, "status");
	g_autofree char *text = metrics_format(host->name, json_object_get(reply, "result"));
	return answer_bytes("text/plain; version=0.0.4; charset=utf-8", text, strlen(text));
}

static struct answer serve_login(struct exchange *exchange)
{
	g_autofree char *token = access_open_session(exchange->service->access);
	return answer_reply(reply_success(json_string(token)));
}

static struct answer serve_logout(struct exchange *exchange)
{
	access_close_session(exchange->service->access, exchange_header(exchange, "Authorization"));
	return answer_reply(reply_success(NULL));
}

const struct route routes[] = {
	{"GET", "/api/status", serve_question},
	{"GET", "/api/scenes", serve_question},
	{"GET", "/api/screen.jpg", serve_screen},
	{"GET", "/metrics", serve_metrics},
	{"POST", "/api/command", serve_command},
	{"POST", "/api/install", serve_install, .takes_show = true},
	{"POST", "/api/login", serve_login},
	{"POST", "/api/logout", serve_logout},
	{0},
};
