#include "programs/vitrine-admin/routes.h"

#include "base/member.h"
#include "control/verbs.h"
#include "programs/vitrine-admin/last-job.h"
#include "programs/vitrine-admin/metrics.h"
#include "web/jobs.h"
#include "web/screen.h"
#include "web/zip.h"

enum { ASK_AGAIN_MICROSECONDS = 250000 };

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

/* An install, or with no spool a rollback. */
struct change {
	const struct host *host;
	struct spool *spool;
	json_t *job; /* NULL for a script's, which waits for the answer */
};

static json_t *run_change(void *data)
{
	const struct change *change = data;
	return last_job_run(change->host, change->spool, change->job);
}

/* One that the player had taken on when this process's forerunner ended. */
static json_t *await_change(void *data)
{
	const struct change *change = data;
	for (;; g_usleep(ASK_AGAIN_MICROSECONDS)) {
		json_auto_t *answer = host_ask(change->host, "job");
		json_t *job = json_object_get(answer, "result");
		if (job && g_strcmp0(member_text_or_null(job, "id"),
				     member_text_or_null(change->job, "id")) != 0)
			return reply_flag(reply_failure("another change has followed it"),
					  "unreachable");
		if (json_object_get(job, "reply"))
			return json_incref(json_object_get(job, "reply"));
	}
}

static void release_change(void *data)
{
	struct change *change = data;
	spool_destroy(change->spool);
	json_decref(change->job);
	g_free(change);
}

static struct job_work work_of(struct change change, const char *kind, json_t *(*run)(void *))
{
	return (struct job_work){kind, member_text_or_null(change.job, "name"), run, release_change,
				 g_memdup2(&change, sizeof change)};
}

static struct answer serve_change(struct exchange *exchange)
{
	const char *kind = exchange->spool ? "install" : "rollback";
	struct change change = {host_of(exchange), g_steal_pointer(&exchange->spool),
				jobs_ticket(exchange, kind)};
	return jobs_serve(exchange, work_of(change, kind, run_change));
}

static void resume_change(const struct host *host)
{
	json_auto_t *answer = host_ask(host, "job");
	json_t *job = json_object_get(answer, "result");
	if (member_text_or_null(job, "kind"))
		jobs_resume(member_text_or_null(job, "id"), member_whole(job, "ended"),
			    work_of((struct change){host, NULL, json_incref(job)},
				    member_text_or_null(job, "kind"), await_change));
	else
		last_job_resume(host);
}

static struct answer serve_screen(struct exchange *exchange)
{
	struct routes *routes = exchange->data;
	return screen_serve(&routes->screen, routes->host->socket, exchange);
}

static struct answer serve_zip(struct exchange *exchange)
{
	return answer_players_zip(host_of(exchange)->socket,
				  g_str_has_suffix(exchange->route->path, "saved.zip"));
}

static struct answer serve_metrics(struct exchange *exchange)
{
	const struct host *host = host_of(exchange);
	json_auto_t *reply = host_ask(host, "status");
	json_auto_t *tally = reply_is_ok(reply) ? host_ask(host, "tally") : NULL;
	g_autofree char *text = metrics_format(host->name, json_object_get(reply, "result"),
					       json_object_get(tally, "result"));
	return answer_bytes("text/plain; version=0.0.4; charset=utf-8", text, strlen(text));
}

static const struct route table[] = {
	{"GET", "/api/status", serve_question},   {"GET", "/api/scenes", serve_question},
	{"GET", "/api/show.zip", serve_zip},      {"GET", "/api/saved.zip", serve_zip},
	{"GET", "/api/screen.jpg", serve_screen}, {"GET", "/metrics", serve_metrics},
	{"POST", "/api/command", serve_command},  {"POST", "/api/install", serve_change, BODY_FILE},
	{"POST", "/api/rollback", serve_change},  {0},
};

struct wing routes_create(const struct host *host)
{
	if (host_text(host, REMOTE_LISTEN))
		resume_change(host);
	return (struct wing){table, g_memdup2(&(struct routes){host}, sizeof(struct routes))};
}
