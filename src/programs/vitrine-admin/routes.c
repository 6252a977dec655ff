#include "programs/vitrine-admin/routes.h"

#include "control/verbs.h"
#include "programs/vitrine-admin/metrics.h"
#include "web/screen.h"

struct routes {
	const struct host *host;
	struct screen screen;
};

static const struct host *host_of(const struct exchange *exchange)
{
	return ((const struct routes *)exchange->data)->host;
}

/* The path ends with the verb. */
static struct answer serve_question(struct exchange *exchange)
{
	json_auto_t *reply = host_ask(host_of(exchange), strrchr(exchange->route->path, '/') + 1);
	json_t *result = json_object_get(reply, "result");
	return result ? answer_json(json_incref(result)) : answer_reply(json_incref(reply));
}

static struct answer serve_command(struct exchange *exchange)
{
	json_auto_t *request = exchange_json(exchange);
	return answer_reply(host_command(host_of(exchange), request));
}

static struct answer serve_install(struct exchange *exchange)
{
	json_t *reply = spool_install(exchange->spool, host_of(exchange));
	g_clear_pointer(&exchange->spool, spool_destroy);
	return answer_reply(reply);
}

static struct answer serve_screen(struct exchange *exchange)
{
	struct routes *routes = exchange->data;
	return screen_serve(&routes->screen, routes->host->socket, exchange);
}

static struct answer serve_metrics(struct exchange *exchange)
{
	const struct host *host = host_of(exchange);
	json_auto_t *reply = host_ask(host, "status");
	g_autofree char *text = metrics_format(host->name, json_object_get(reply, "result"));
	return answer_bytes("text/plain; version=0.0.4; charset=utf-8", text, strlen(text));
}

static const struct route table[] = {
	{"GET", "/api/status", serve_question},
	{"GET", "/api/scenes", serve_question},
	{"GET", "/api/screen.jpg", serve_screen},
	{"GET", "/metrics", serve_metrics},
	{"POST", "/api/command", serve_command},
	{"POST", "/api/install", serve_install, BODY_FILE},
	{0},
};

struct wing routes_create(const struct host *host)
{
	return (struct wing){table, g_memdup2(&(struct routes){host}, sizeof(struct routes))};
}
